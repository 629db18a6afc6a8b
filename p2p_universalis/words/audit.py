"""Words for the result of checking a game."""

from p2p_universalis.table.audit import FirstFlaw, Report
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def verdict(subject: str, report: Report) -> str:
    if report.bad:
        return _first_flaw(subject, report.bad)
    sound = _("“{subject}” is sound: every signature, sealed bid, die and coin checks out.")
    counts = _(
        "Entries: {entries}. Moves: {moves}, and {cut} in cut scenes. Auctions: {auctions}. "
        "Sealed rolls: {rolls}. Coins: {coins}. The story ends at {tip}."
    ).format(
        entries=report.entries,
        moves=report.moves,
        cut=report.cut_moves,
        auctions=report.auctions,
        rolls=report.rolls,
        coins=", ".join(f"{name} {coins}" for name, coins in report.coins.items()),
        tip=report.tip.hex()[:12],
    )
    settled = _("Format {format}. Settled up to move {settled}.")
    settled = settled.format(format=report.format, settled=report.settled)
    if report.format > 1:
        settled += " " + _("Signed confirmations: {votes}.").format(votes=report.votes)
    lines = [sound.format(subject=subject), counts, settled]
    if report.signed_both:
        both = _(
            "These players' keys have each confirmed two stories that contradict each other: "
            "{names}. A seat that was open on two computers can do that too."
        )
        lines.append(both.format(names=", ".join(report.signed_both)))
    return "\n".join(lines)


def _first_flaw(subject: str, bad: FirstFlaw) -> str:
    details = ", ".join(filter(None, (bad.id.hex()[:12], bad.kind, bad.author))) or "?"
    which = _("“{subject}” has a bad entry: number {number} ({details}).")
    return " ".join(
        [
            which.format(subject=subject, number=bad.number, details=details),
            *(explain(why) for why in (bad.flaw, bad.refusal) if why),
            _("All before it are sound. Another player's copy can replace this one."),
        ]
    )
