"""Words for taking turns, narrating and talking."""

from collections.abc import Iterable

from p2p_universalis.rules import OfferKind
from p2p_universalis.rules import events as ev
from p2p_universalis.words import purses, terms
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span, clean, fill
from p2p_universalis.words.wording import (
    NP_,
    OfferWords,
    Wording,
    bought,
    detail,
    line,
    quoted,
    said,
    told,
)

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.PASS: OfferWords(NP_("offer", "Pass"), N_("Let the next player go on.")),
    OfferKind.INTERRUPT: OfferWords(NP_("offer", "Interrupt"),
        N_("Take the turn from the narrator.")),
    OfferKind.COLOUR: OfferWords(NP_("offer", "Narrate"),
        N_("Tell the story. What is not paid for is colour, and binds nobody.")),
    OfferKind.DIALOGUE: OfferWords(NP_("offer", "Speak"),
        N_("Speak for a character that you control, even out of turn.")),
    OfferKind.UNDO: OfferWords(NP_("offer", "Take back"),
        N_("Take back your latest purchase or colour.")),
    OfferKind.REWORD: OfferWords(NP_("offer", "Mend"),
        N_("Reword what you wrote, to correct a typo or to settle a challenge.")),
    OfferKind.SPEND: OfferWords(NP_("offer", "Said aloud"),
        N_("Pay for facts that you told aloud, without typing them. They give no dice."),
        NP_("price", "{price} or more")),
    OfferKind.GIVE: OfferWords(NP_("offer", "Give coins"),
        N_("Give some of your coins to another player, even out of turn."),
        NP_("price", "{price} or more")),
}
# fmt: on


def _prose(event: ev.Narrated) -> Iterable[Span]:
    position = 0
    for start, end in [*sorted(event.paid), (len(event.text), len(event.text))]:
        if start > position:
            yield Span(clean(event.text[position:start]), Role.COLOUR)
        if end > start:
            yield Span(clean(event.text[start:end]), Role.FACT)
        position = max(position, end)


def _spoke(event: ev.Spoke) -> Line:
    speech = Span(clean(event.text), Role.DIALOGUE)
    template = pgettext("story", "{who} says, “{speech}”")
    return told(event.by, fill(template, Role.WORDS, who=event.character.label, speech=speech))


def _passed(event: ev.Passed) -> Line:
    if event.skipped:
        return said(event, _("{who} is away, and is skipped."))
    return detail(event, _("{who} passes."))


def _reworded(event: ev.Reworded) -> Line:
    old, new = event.change.old, event.change.new
    template = _("Reworded: {old} is now {new}") if new else _("Reworded: {old} is left out")
    return told(event.by, fill(template, Role.WORDS, old=quoted([old]), new=quoted([new])))


def _spent(event: ev.Spent) -> Line:
    template = _("Said aloud: {fact}") if event.text else _("Said aloud, and paid for")
    return bought(event.by, template, event.text)


def _gave(event: ev.Gave) -> Line:
    return said(event, _("{who} gives {to} {coins}."), coins=terms.coins(event.amount))


def _coins_moved(event: ev.CoinsMoved) -> Line:
    return line(f"{event.who.name}: {purses.coin_movement(event)}", Layer.DETAIL)


WORDING = Wording(
    _OFFERS,
    events={
        ev.Narrated: lambda event: told(event.by, _prose(event)),
        ev.Spoke: _spoke,
        ev.TurnBegan: lambda event: detail(event, _("The turn goes to {who}.")),
        ev.Passed: _passed,
        ev.Interrupted: N_("{who} interrupts {narrator}."),
        ev.Reworded: _reworded,
        ev.Spent: _spent,
        ev.Gave: _gave,
        ev.CoinsMoved: _coins_moved,
    },
)
