"""The commonest moves in one step. They act on the card last touched, with what is typed."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from heapq import nlargest

from p2p_universalis import rules
from p2p_universalis.commands.questions import whole_number
from p2p_universalis.present import card_writing, components
from p2p_universalis.present.answers import Answer, refused
from p2p_universalis.present.flow import MoveFlow, Reaction, Way
from p2p_universalis.present.intents import Begin, Shortcut
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role, one_line
from p2p_universalis.words.offers import offer_name, price

_FACTS_SEARCHED = 400
_LONGEST_MEND = 200  # characters; more is no typo, and comparing it is slow
_ALIKE = 0.6
_GUESSES = 5
_SINCE_VERSION_2: dict[str, rules.Action] = {
    "spend": rules.Spend(1),
    "mend": rules.Reword(0, rules.BLANK, rules.BLANK),
}
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")


def take(viewer: Viewer, flow: MoveFlow, shortcut: Shortcut, draft: str) -> Reaction:
    offers = viewer.offers
    later = _SINCE_VERSION_2.get(shortcut.move)
    if later and type(later) not in viewer.state.ruleset.moves:
        return refused(viewer.view.quote(later), viewer.state, viewer.seat)  # It says why.
    match shortcut.move:
        case "card":
            return card_writing.new_card(viewer, draft)
        case "trait":
            return _trait(viewer, draft)
        case "event" if draft:
            return _played(viewer, rules.AddEvent(draft), draft)
        case "event":
            return flow.begin(Begin(K.EVENT))
        case "spend":
            number, _space, note = draft.partition(" ")
            if K.SPEND in offers and (amount := whole_number(number.rstrip(":"))) is not None:
                return _played(viewer, rules.Spend(amount, note), draft)
            return flow.begin(Begin(K.SPEND))
        case "mend":
            return _mend(viewer, flow, draft)
        case "complication" if viewer.state.phase is rules.Phase.COMPLICATION:
            return flow.begin(Begin(K.RESOLVE))
        case "complication":
            out_of_turn = K.CONFLICT not in offers and K.OBSTACLE in offers
            return flow.begin(Begin(K.OBSTACLE if out_of_turn else K.CONFLICT))


def _played(viewer: Viewer, action: rules.Action, draft: str) -> Answer:
    answer = viewer.play(action)
    return Answer(took=draft) if answer.ok else answer


def _trait(viewer: Viewer, draft: str) -> Reaction:
    """If it cannot simply be bought, the card opens with it written in, and says why."""
    if (id := components.touched(viewer)) is None:
        return card_writing.new_card(viewer)
    form = card_writing.known_card(viewer, id, draft)
    if draft and not card_writing.preview(viewer, form.card).complaint:
        return card_writing.send(viewer, form.card)
    return form


def _mend(viewer: Viewer, flow: MoveFlow, draft: str) -> Reaction:
    """The player types the words as they should be, and picks which of theirs were meant."""
    ways = []
    if draft and K.REWORD in viewer.offers and len(draft) <= _LONGEST_MEND:
        guesses = nlargest(_GUESSES, _guesses(viewer, draft), key=lambda guess: guess[0])
        for change in dict.fromkeys(change for _likeness, change in guesses):
            if (cost := viewer.price(change)) is not None:
                label = text(one_line(change.old), Role.STRUCK) + text(f" → {draft}")
                ways.append(Way(label, partial(_played, viewer, change, draft), price(cost)))
    if not ways:
        return flow.begin(Begin(K.REWORD))
    ways.append(Way(text(_("Something else…")), lambda: flow.begin(Begin(K.REWORD))))
    return flow.menu(offer_name(K.REWORD), ways, numbered=True)


def _guesses(viewer: Viewer, new: str) -> Iterator[tuple[float, rules.Reword]]:
    assert viewer.seat is not None
    matcher, count = SequenceMatcher(b=new.casefold()), max(len(_WORD.findall(new)), 1)
    for move, texts in rules.own_texts(viewer.state, viewer.seat, _FACTS_SEARCHED):
        stretches = [each for each in texts if len(each) <= _LONGEST_MEND]
        for each in texts:
            words = list(_WORD.finditer(each))
            pairs = zip(words, words[count - 1 :], strict=False)
            stretches += [each[first.start() : last.end()] for first, last in pairs]
        for old in dict.fromkeys(stretches):
            matcher.set_seq1(old.casefold())
            close = old != new and matcher.quick_ratio() >= _ALIKE
            if close and (likeness := matcher.ratio()) >= _ALIKE:
                yield likeness, rules.Reword(move, old, new)
