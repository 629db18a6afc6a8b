"""Words for starting a complication, gathering its dice and rolling them."""

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind, Side
from p2p_universalis.rules import events as ev
from p2p_universalis.words import dice, terms
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span, one_line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, detail, line, noted, said

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.CONFLICT: OfferWords(NP_("offer", "Start a complication"),
        N_("Start a complication against another player's component.")),
    OfferKind.OBSTACLE: OfferWords(NP_("offer", "Obstacle"),
        N_("Start a complication by buying dice, even out of turn."),
        NP_("price", "{price} a die")),
    OfferKind.AIM: OfferWords(NP_("offer", "State the aim"),
        N_("Say what the complication that you started is for.")),
    OfferKind.SIDE: OfferWords(NP_("offer", "Join a side"),
        N_("Join a side of the complication, for good.")),
    OfferKind.DRAW: OfferWords(NP_("offer", "Use a trait"),
        N_("Turn a trait into a die, once in a complication.")),
    OfferKind.DRAW_FACT: OfferWords(NP_("offer", "Use a fact"),
        N_("Draw on a fact: a die for you, or one less for an opponent.")),
    OfferKind.DICE: OfferWords(NP_("offer", "Buy dice"),
        N_("Buy dice for your pool, or remove them from an opponent's."),
        NP_("price", "{price} a die")),
    OfferKind.RESOLVE: OfferWords(NP_("offer", "Propose to roll"), N_("Propose to roll the dice.")),
    OfferKind.CALL_OFF: OfferWords(NP_("offer", "Call off"),
        N_("Propose to drop the complication unrolled.")),
    OfferKind.ROLL: OfferWords(NP_("offer", "Enter dice"),
        N_("Type the faces of real dice: yours, or an excused player's.")),
}
# fmt: on


def _started(event: ev.ComplicationStarted) -> Line:
    if event.obstacle:
        return said(event, _("{who} raises an obstacle against {targets}."))
    if event.source:
        return said(event, _("{who} starts a complication: {source} against {targets}."))
    return said(event, _("{who} starts a complication against {targets}."))


def _side_joined(event: ev.SideJoined) -> Line:
    if event.side is Side.INITIATORS:
        return said(event, _("{who} sides with the initiators."))
    return said(event, _("{who} sides with the targets."))


def _pool_changed(event: ev.PoolChanged) -> Line:
    label = event.thing.label if event.thing else ""
    cause = dice.cause(event.origin, worded(event.text, event.is_rule), label, event.why)
    change = ("+" if event.count > 0 else "-") + terms.dice(abs(event.count))
    template = _("{change} for {owner}, who has {size}: {cause}")
    prefix = "{by}: " if event.by and event.by != event.owner else ""
    return said(event, prefix + template, change=change, cause=cause)


def _roll_opened(event: ev.RollOpened) -> Line:
    if event.sealed:
        return detail(event, _("The dice are being rolled."))
    return said(event, _("Roll your ten-sided dice and type the faces."))


def _faces_entered(event: ev.FacesEntered) -> Line:
    faces = " ".join(map(str, event.faces))
    return detail(event, _("{who} enters the dice of {owner}: {faces}."), faces=faces)


def _doubted(event: ev.RollDoubted) -> Line:
    template = _(
        "The roll is in doubt: it lacks the sealed part of {withheld}, so it could have been "
        "picked from two. If nobody cheated, the table can vote to pay what is held back."
    )
    return said(event, template)


def _throw(event: ev.DiceRolled) -> list[Line]:
    lines = []
    for hand in event.hands:
        head = Span(f"{one_line(hand.who.name)} ({terms.side_name(hand.side)}): ", Role.MECHANICS)
        tail = Span(f" — {dice.successes(hand.successes)}", Role.MECHANICS)
        lines.append(Line((head, *dice.faces(hand.faces), tail), Layer.MECHANICS))
    return [*lines, line(dice.verdict(event))]


def _ended(event: ev.ComplicationEnded) -> Line:
    if event.lapsed:
        return said(event, _("The complication lapses: no roll, no coins."))
    return said(event, _("The complication is over."))


WORDING = Wording(
    _OFFERS,
    events={
        ev.ComplicationStarted: _started,
        ev.Aimed: lambda event: noted(event.by, _("The aim: {text}"), event.text),
        ev.SideJoined: _side_joined,
        ev.PoolChanged: _pool_changed,
        ev.RollOpened: _roll_opened,
        ev.FacesEntered: _faces_entered,
        ev.RollDoubted: _doubted,
        ev.DiceRolled: _throw,
        ev.OutcomeBegan: lambda event: [line(dice.payout(each)) for each in event.payouts],
        ev.ComplicationEnded: _ended,
    },
    motions={
        rules.Resolve: lambda motion: pgettext("motion", "roll the dice"),
        rules.CallOff: lambda motion: pgettext("motion", "call off the complication"),
    },
)
