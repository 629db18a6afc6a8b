"""The figures as a Markdown table, each beside its target. The targets are for format 2."""

from collections import ChainMap


def report(figures, yardsticks):
    """`figures` maps a game's format and length to what was measured on it."""
    columns = {}
    for (format, moves), found in figures.items():
        older = figures.get((1, moves), {}) if format > 1 else {}
        compared = {f"format 1 {name}": value for name, value in older.items()}
        columns[format, moves] = ChainMap(found, compared, yardsticks, {"moves": moves})

    def value(name):
        return lambda f: f[name]

    def ratio(name, base):
        return lambda f: f[name] / f[base]

    def beside_format_1(name, target):
        return "… times format 1's", "{:.2f}", ratio(name, f"format 1 {name}"), target

    rows = [
        ("boardgame.io's move (ms)", "{:.1f}", value("server"), None),
        ("a move, until all 5 hold it (ms)", "{:.1f}", value("move"), None),
        ("… times boardgame.io's", "{:.2f}", ratio("move", "server"), 0.5),
        ("the same with 0.2 s between moves (ms)", "{:.1f}", value("slow move"), None),
        ("a lone move, until all 5 show it settled (ms)", "{:.1f}", value("settled"), None),
        ("… times one move", "{:.1f}", ratio("settled", "move"), 4),
        ("last bid, until all see the result (ms)", "{:.1f}", value("bid"), None),
        beside_format_1("bid", 1),
        ("last agreement, until all see the dice (ms)", "{:.1f}", value("roll"), None),
        beside_format_1("roll", 1),
        ("entries kept for each move", "{:.1f}", ratio("entries", "moves"), 1.3),
        ("catching up from nothing (s)", "{:.1f}", value("catch-up"), None),
        beside_format_1("catch-up", 0.3),
        (
            "… times the first release's",
            "{:.2f}",
            ratio("catch-up", "format 1 release catch-up"),
            None,
        ),
        ("start until it takes input (s)", "{:.2f}", value("start"), None),
        ("… times a one-widget app", "{:.2f}", ratio("start", "one widget"), 2),
        ("Enter until painted, p95 (ms)", "{:.0f}", value("paint"), None),
        ("… times the first release's", "{:.2f}", ratio("paint", "release paint"), 0.7),
        ("a key during a sync, p95 (ms)", "{:.0f}", value("typing"), 50),
        ("peak memory in play, TUI and child (MB)", "{:.0f}", value("memory"), 145),
        ("peak memory catching up, headless (MB)", "{:.0f}", value("catch-up memory"), 145),
        ("idle TUI at a table of 5 (% of a core)", "{:.2f}", value("idle"), 0.5),
    ]
    heads = (f"format {format}, {moves:,} moves" for format, moves in columns)
    lines = [["measure", *heads, "target"], ["---", *["---:"] * (len(columns) + 1)]]
    for label, form, pick, target in rows:
        cells = [_cell(form, pick, f, format > 1 and target) for (format, _), f in columns.items()]
        if any(cells):
            lines.append([label, *cells, f"{target:g}" if target else ""])
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def _cell(form, pick, found, target):
    try:
        shown = form.format(pick(found))
    except KeyError:  # not measured in this run
        return ""
    return shown + (" **miss**" if target and float(shown) > target else "")
