"""Words for the result of checking a game."""

from p2p_universalis.table.audit import FirstFlaw, Report
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def verdict(subject: str, report: Report) -> str:
    if report.bad:
        return _first_flaw(subject, report.bad)
    sound = _(
        "“{subject}” is in order: it is whole, nothing in it is forged, and every move, bid and "
        "roll follows the rules."
    )
    moves = _("Moves so far: {moves}.").format(moves=report.moves)
    if (unsettled := report.moves - report.settled) > 0:
        moves += " " + _("Not yet confirmed by most players: {count}.").format(count=unsettled)
    if any(report.coins.values()):
        coins = ", ".join(f"{name} {coins}" for name, coins in report.coins.items())
        moves += " " + _("Coins: {coins}.").format(coins=coins)
    mark = _("The story's check code is {code}. A copy with the same code has the same story.")
    lines = [sound.format(subject=subject), moves, mark.format(code=report.tip.hex()[:12])]
    if report.signed_both:
        both = _(
            "These players have each confirmed two stories that contradict each other: {names}. "
            "That can happen by accident, when one seat is open on two computers."
        )
        lines.append(both.format(names=", ".join(report.signed_both)))
    return "\n".join(lines)


def _first_flaw(subject: str, bad: FirstFlaw) -> str:
    sentences = [
        _("“{subject}” did not pass the check: something saved in it is wrong.").format(
            subject=subject
        ),
        *(explain(why) for why in (bad.flaw, bad.refusal) if why),
        _("All before it is in order. Another player's copy can replace this one."),
    ]
    details = ", ".join(filter(None, (bad.id.hex()[:12], bad.kind, bad.author))) or "?"
    which = _("If you ask for help, quote this: entry number {number} ({details}).")
    return f"{' '.join(sentences)}\n{which.format(number=bad.number, details=details)}"
