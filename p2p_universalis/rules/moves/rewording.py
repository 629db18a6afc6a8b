"""Rewording one's own statement: a typo mended, or a challenge settled by talking (A1)."""

import re
from collections.abc import Iterator
from heapq import merge
from itertools import groupby, islice, takewhile

from msgspec.structs import replace

from p2p_universalis.rules.actions import Action, Telling
from p2p_universalis.rules.area import Area, MenuView
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.limits import IDS_PER_MOVE, MAX_COLOUR, MAX_LABEL, MAX_TEXT
from p2p_universalis.rules.lookup import link_text
from p2p_universalis.rules.moves.coins import Spend
from p2p_universalis.rules.moves.complications import Aim
from p2p_universalis.rules.moves.components import change_fact
from p2p_universalis.rules.moves.narration import Colour, Dialogue, Sentence
from p2p_universalis.rules.moves.scenes import Title
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import NARRATION, Phase, State, Statement
from p2p_universalis.rules.text import check_text
from p2p_universalis.rules.world import TRAIT_KINDS, Fact, FactKind

AREA = Area(since=2)

_PROSE: dict[type, int] = {
    Colour: MAX_COLOUR, Sentence: MAX_COLOUR, Dialogue: MAX_COLOUR,
    Spend: MAX_TEXT, Aim: MAX_TEXT, Title: MAX_LABEL,
}  # fmt: skip
_NOT_WRITTEN = (FactKind.RULE, FactKind.TIME, FactKind.OWNS, FactKind.MEMBER, FactKind.SECRET)
# Two letters in a row. They are named outright, to be alike on every Python.
_IN_A_WORD = re.compile("[0-9A-Za-z\xc0-\u024f\u0370-\u052f]{2}")
_FORMER_WORDINGS = 10  # kept of one fact
_FACTS_IN_THE_MENU = 200  # a typed command reaches the older ones too


class Reword(Telling, frozen=True, tag="reword"):
    """Put `new` for `old` in the prose and the facts of one's own move."""

    move: int
    old: str
    new: str
    inside: bool = False  # also where `old` is only a part of a word


class Reworded(Event, frozen=True):
    by: Who
    change: Reword


def places_of(change: Reword, text: str) -> list[tuple[int, int]]:
    """(start, end) of each stretch of the text that gives way."""
    old, places = change.old, []
    start = text.find(old) if old else -1
    while start >= 0:
        end = start + len(old)
        edges = (edge for edge in (start, end) if edge and _IN_A_WORD.match(text, edge - 1))
        if change.inside or not any(edges):
            places.append((start, end))
        else:
            end = start + 1
        start = text.find(old, end)
    return places


def reworded(change: Reword, text: str) -> str:
    """The text afterwards. One that grows too long for any statement is cut just past the limit."""
    done, position = "", 0
    for start, end in places_of(change, text):
        done += text[position:start] + change.new
        position = end
        if len(done) > MAX_COLOUR:
            break
    return (done + text[position:])[: MAX_COLOUR + 1]


def present_text(state: State, statement: Statement) -> str:
    """The text of a statement, with the rewordings that stand."""
    text = statement.text
    for later in state.statements:
        if isinstance(later.action, Reword) and later.action.move == statement.move:
            text = reworded(later.action, text)
    return text


def _facts_of(state: State, seat: int, move: int) -> list[Fact]:
    # The founding, which is move 0, is nobody's statement.
    ids = range(move * IDS_PER_MOVE, (move + 1) * IDS_PER_MOVE) if move > 0 else ()
    facts = (state.facts[id] for id in takewhile(state.facts.__contains__, ids))
    return [each for each in facts if _written_by(seat, each)]


def _written_by(seat: int, fact: Fact) -> bool:
    return fact.author == seat and fact.removed is None and fact.kind not in _NOT_WRITTEN


def _prose_of(state: State, seat: int) -> Iterator[Statement]:
    return (s for s in reversed(state.statements) if s.seat == seat and type(s.action) in _PROSE)


def own_texts(
    state: State, seat: int, facts_searched: int | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each move that a player could reword, the latest first, with its prose and its facts."""
    prose = ((each.move, present_text(state, each)) for each in _prose_of(state, seat))
    newest = islice(state.facts.newest_first(), facts_searched)
    facts = ((f.move, f.words or f.text) for f in newest if f.move and _written_by(seat, f))
    both = merge(prose, facts, key=lambda pair: -pair[0])
    for move, pairs in groupby(both, key=lambda pair: pair[0]):
        yield move, [text for _move, text in pairs if text]


def author_of(state: State, move: int) -> int | None:
    fact = state.facts.get(move * IDS_PER_MOVE)
    return fact.author if fact else next((s.seat for s in state.statements if s.move == move), None)


def in_dispute(state: State) -> int | None:
    """The one move that can be reworded while a challenge is open."""
    if state.challenge is None:
        return None
    move = state.challenge.move
    action = next((each.action for each in state.statements if each.move == move), None)
    return action.move if isinstance(action, Reword) else move


def _in_play_or_talks(d: Draft, action: Reword) -> None:
    phase, dispute = d.state.phase, d.state.challenge
    if phase is Phase.CHALLENGE and dispute and action.move == in_dispute(d.state):
        if dispute.escalated:
            raise Refused(Reason.ALREADY_ESCALATED, "A1")
    elif phase not in (*NARRATION, Phase.TENETS, Phase.BIDDING):
        raise d.wrong_phase("A1")


@AREA.move(Reword, "A1", timing=_in_play_or_talks)
def _reword(d: Draft, seat: int, action: Reword) -> str:
    check_text(action.old, MAX_COLOUR, "A1", prose=True)
    check_text(action.new, MAX_COLOUR, "A1", prose=True, optional=True)
    own = _facts_of(d.state, seat, action.move)
    facts = [each for each in own if places_of(action, each.words or each.text)]
    told = next((each for each in _prose_of(d.state, seat) if each.move == action.move), None)
    prose = present_text(d.state, told) if told else ""
    if not facts and not places_of(action, prose):
        raise Refused(Reason.NOT_YOUR_WORDS, "A1", text=action.old)
    if told:
        _reword_prose(d, told.action, prose, reworded(action, prose))
    for fact in facts:
        _reword_fact(d, fact, reworded(action, fact.words or fact.text))
    d.emit(Reworded(d.who(seat), action))
    return f"{action.old} → {action.new}"


def _reword_prose(d: Draft, told: object, old: str, new: str) -> None:
    limit = _PROSE[type(told)]
    check_text(new, limit, "A1", prose=limit == MAX_COLOUR, optional=not old)
    complication = d.state.complication
    if isinstance(told, Title) and d.scene.title == old:
        d.set_scene(title=new)
    elif isinstance(told, Aim) and complication and complication.aim == old:
        d.set(complication=replace(complication, aim=new))


def _reword_fact(d: Draft, fact: Fact, text: str) -> None:
    is_trait, complication = fact.kind in TRAIT_KINDS, d.state.complication
    check_text(text, MAX_LABEL if is_trait else MAX_TEXT, "A1")
    if complication and is_trait and fact.about[0] in complication.committed:
        raise d.refuse(Reason.COMMITTED, "A1", d.state.components[fact.about[0]])
    if complication and any(drawn == fact.id for _component, drawn in complication.drawn):
        raise Refused(Reason.COMMITTED, "A1", text=fact.text)
    fact = replace(fact, formerly=(*fact.formerly, fact.text)[-_FORMER_WORDINGS:])
    if fact.kind is FactKind.LINK:
        other = d.state.components[fact.about[1]]
        change_fact(d, replace(fact, words=text, text=link_text(text, other)))
    else:
        change_fact(d, replace(fact, text=text))


def _rewordings(view: MenuView) -> Iterator[Action]:
    state = view.state
    if state.phase in (Phase.VOTE, Phase.ROLLING, Phase.ENDED):
        return
    disputed = in_dispute(state)
    for move, texts in own_texts(state, view.seat, _FACTS_IN_THE_MENU):
        if texts and disputed in (None, move):
            yield Reword(move, texts[0].partition("\n")[0], BLANK)


AREA.offer("reword", "A1", Moment.ANY_TIME, 55, _rewordings)
