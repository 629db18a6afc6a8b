"""Dice, pools and payouts in words (X4 to X11)."""

from collections.abc import Iterable
from fractions import Fraction

from p2p_universalis import rules
from p2p_universalis.rules import DiceSource, Origin, State
from p2p_universalis.rules.events import DiceRolled, Payout
from p2p_universalis.words import terms
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import _, language, ngettext, pgettext
from p2p_universalis.words.lines import Role, Span, one_line

_HIGHEST_SUCCESS = 5


def is_success(face: int) -> bool:
    return face <= _HIGHEST_SUCCESS


def faces(thrown: Iterable[int]) -> tuple[Span, ...]:
    """`[3] [2] 9`: the brackets mark a success for those who see no colour."""
    spans = []
    for face in thrown:
        success = is_success(face)
        spans.append(Span(f"[{face}]", Role.SUCCESS) if success else Span(str(face), Role.FAILURE))
        spans.append(Span(" ", Role.MECHANICS))
    return tuple(spans[:-1])


def percent(chance: Fraction) -> str:
    """To a tenth. A roll is never certain, so neither is this."""
    text = f"{float(chance) * 100:.1f}"
    text = {"0.0": "<0.1", "100.0": ">99.9"}.get(text, text)
    return (text.replace(".", ",") if language() == "ru" else text) + "%"


def successes(count: int) -> str:
    return ngettext("{count} success", "{count} successes", count).format(count=count)


def verdict(throw: DiceRolled) -> str:
    side = throw.winner or rules.Side.INITIATORS
    ours, theirs = ([hand for hand in throw.hands if hand.side is s] for s in (side, side.other))
    if throw.forfeit:
        text = _("{who} withholds the roll, so the {side} win.")
    elif throw.winner:
        text = _("The {side} win, {ours} to {theirs} in successes.")
    elif sum(hand.total for hand in ours) == sum(hand.total for hand in theirs):
        text = _(
            "A tie, {ours} to {theirs}, and equal sums. Both sides gain a die, and all roll again."
        )
    else:
        text = _(
            "A tie, {ours} to {theirs}. The higher sum of successes gains a die, and all roll "
            "again."
        )
    return text.format(
        who=one_line(throw.forfeit.name) if throw.forfeit else "",
        side=terms.side_name(side),
        ours=sum(hand.successes for hand in ours),
        theirs=sum(hand.successes for hand in theirs),
    )


def working(paid: Payout) -> str:
    """How the payout comes about, in a few words to stand beside the dice."""
    good = [str(face) for face in paid.faces if is_success(face)]
    if not paid.amount:
        return payout(paid)
    if not paid.won:
        return _("a loser earns a coin for each die")
    total = f"{' + '.join(good)} = {paid.amount}" if len(good) > 1 else good[0]
    return _("a winner earns the lit faces: {sum}").format(sum=total)


def payout(paid: Payout) -> str:
    """What a player earns, with the working: it is the faces that pay, not their number."""
    good = [str(face) for face in paid.faces if face <= _HIGHEST_SUCCESS]
    if paid.forfeited:
        text = _("{who} withheld the roll and earns nothing.")
    elif paid.unpaid:
        text = _("{who} earns nothing from a roll in doubt, which would have paid {unpaid}.")
    elif not paid.faces:
        text = _("{who} had no dice and earns nothing.")
    elif not paid.won:
        text = _("{who} loses, and earns a coin for each die: {dice}, so {coins}.")
    elif not good:
        text = _("{who} is on the winning side, but with no success earns nothing.")
    elif len(good) == 1:
        text = _("{who} wins, and earns the one successful face: {coins}.")
    else:
        text = _("{who} wins, and earns the sum of the successful faces: {sum} = {coins}.")
    return text.format(
        who=one_line(paid.who.name),
        unpaid=terms.coins(paid.unpaid),
        dice=terms.dice(len(paid.faces)),
        sum=" + ".join(good),
        coins=terms.coins(paid.amount),
    )


def cause(origin: Origin, text: str, component: str, why: str) -> str:
    """What gave or took dice."""
    said = {
        Origin.TRAIT: pgettext("dice", "“{text}” of {component}"),
        Origin.FACT: pgettext("dice", "the fact “{text}”"),
        Origin.BOUGHT: pgettext("dice", "circumstances"),
        Origin.OBSTACLE: pgettext("dice", "the obstacle"),
        Origin.TIE: pgettext("dice", "the tie"),
    }[origin].format(text=text, component=component)
    if origin is Origin.TRAIT and text == component:
        said = pgettext("dice", "the role “{text}”").format(text=text)
    return one_line(f"{said} — {why}" if why else said)


def dice_source(source: DiceSource, state: State) -> str:
    """One row of a pool, such as `+1 “strong” of Bor`."""
    component = state.components.get(source.component or 0)
    called = rules.label(state, component) if component else ""
    drawn = (each for each in reversed(state.statements) if each.move == source.move)
    is_rule = source.origin is Origin.FACT and any(rules.quotes_rule(state, each) for each in drawn)
    text = worded(source.text, is_rule)
    return f"{source.count:+} {cause(source.origin, text, called, source.why)}"
