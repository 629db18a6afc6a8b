"""The figures as a Markdown table, each beside its target."""


def report(figures, peer_ms):
    """`figures` maps a game's format and length to what was measured on it."""
    for (format, _), found in figures.items():
        shortest = figures[min(key for key in figures if key[0] == format)]
        if "move" in found:
            found["shortest"] = shortest["move"]

    def value(name):
        return lambda f: f[name]

    def ratio(name, base):
        return lambda f: f[name] / f[base]

    rows = [
        ("entries in the game", "{:,}", value("entries"), None),
        ("a move, until all 5 hold it (ms)", "{:.1f}", value("move"), peer_ms),
        ("… times that in the shortest game", "{:.2f}", ratio("move", "shortest"), 1.5),
        ("… with 0.2 s between moves (ms)", "{:.1f}", value("slow move"), None),
        ("a lone move, until all 5 show it settled (ms)", "{:.1f}", value("settled"), None),
        ("last bid, until all see the result (ms)", "{:.1f}", value("bid"), None),
        ("… times one move", "{:.1f}", ratio("bid", "move"), 6),
        ("last agreement, until all see the dice (ms)", "{:.1f}", value("roll"), None),
        ("… times one move", "{:.1f}", ratio("roll", "move"), 6),
        ("Enter until painted, p95 (ms)", "{:.0f}", value("paint"), 50),
        ("a key during a sync, p95 (ms)", "{:.0f}", value("typing"), 50),
        ("start until it takes input (s)", "{:.2f}", value("start"), None),
        ("… times a one-widget app", "{:.2f}", ratio("start", "one widget"), 2.5),
        ("catching up from nothing (s)", "{:.1f}", value("catch-up"), None),
        ("… times checking the signatures", "{:.2f}", ratio("catch-up", "signatures"), 2),
        ("peak memory in play, TUI and child (MB)", "{:.0f}", value("memory"), 200),
        ("peak memory catching up, headless (MB)", "{:.0f}", value("catch-up memory"), 200),
        ("idle TUI at a table of 5 (% of a core)", "{:.2f}", value("idle"), 1),
    ]
    lines = [
        ["measure", *(f"format {format}, {moves:,} moves" for format, moves in figures), "target"]
    ]
    lines.append(["---", *["---:"] * (len(figures) + 1)])
    for label, form, pick, target in rows:
        try:
            values = [pick(found) for found in figures.values()]
        except KeyError:  # not measured in this run
            continue
        cells = [form.format(v) + (" **miss**" if target and v > target else "") for v in values]
        lines.append([label, *cells, f"{target:g}" if target else ""])
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)
