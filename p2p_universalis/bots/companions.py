"""Mira and Otto. They look only at the game as it stands, so no detour leaves them stuck."""

from collections.abc import Iterator
from typing import NamedTuple

from p2p_universalis import rules
from p2p_universalis.bots.course import LEARNER, MIRA, OTTO, Course
from p2p_universalis.bots.steady import roll_real_dice
from p2p_universalis.rules import Kind, Phase
from p2p_universalis.words.i18n import _

_FIRST_BIDS = {MIRA: 2, OTTO: 1}
_GIFT = 10
_DEAREST_LESSON = 3  # a card with a role, a name and a trait
_DRAWS = 2
_UNWELCOME = (rules.Excuse, rules.Remove, rules.Seat, rules.Reseat, rules.CallFine)


class _Wish(NamedTuple):
    action: rules.Action
    line: str = ""
    """A wish with a line is played only once."""


def play(course: Course) -> bool:
    """Make one move for a companion. False if the game waits for the learner."""
    table = course.table
    course.follow()
    if table.state.players[LEARNER].excused:
        return False
    for seat in (MIRA, OTTO):
        for action, line in _wishes(course, seat):
            if line not in course.said and course.views[seat].submit(action) is None:
                if line:
                    course.said[line] = table.state.moves
                course.follow()
                return True
    return False


def _wishes(course: Course, seat: int) -> Iterator[_Wish]:
    """What a companion would like to do, best first. The rules decide what is possible."""
    state = course.table.state
    if state.phase in (Phase.TENETS, Phase.FRAMING, Phase.SCENE) and not course.finished:
        yield from _gifts(state)
    if seat not in course.table.awaited:
        return
    match state.phase:
        case Phase.TENETS:
            tenet = _("Animals never talk.") if seat == MIRA else _("Everyone here loves pie.")
            yield _Wish(rules.Tenet(tenet), f"tenet {seat}")
        case Phase.BIDDING:
            if not state.scene:
                yield _Wish(rules.Bid(_FIRST_BIDS[seat]))
            yield _Wish(rules.Bid(0))
        case Phase.VOTE:
            yield _Wish(rules.Vote(not isinstance(state.rounds[-1].motion, _UNWELCOME)))
        case Phase.CHALLENGE:
            yield from _dispute(course, seat)
        case Phase.FRAMING | Phase.SCENE if rules.acting_framer(state) == seat:
            yield from _prologue(state)
        case Phase.SCENE if rules.acting_framer(state) == LEARNER and not course.finished:
            yield from _seagull(state) if seat == MIRA else _mischief(course)
            if seat == OTTO and _awaits_lesson(course):
                return
        case Phase.COMPLICATION:
            yield from _draws(state, seat)
        case Phase.ROLLING:
            if roll := roll_real_dice(state, seat, course.chance):
                yield _Wish(roll)
        case Phase.OUTCOME:
            yield from _outcome(state, seat)
    yield _Wish(rules.Pass())


def _gifts(state: rules.State) -> Iterator[_Wish]:
    """Nobody may run so short that the lesson cannot go on."""
    for seat in state.order:
        if rules.funds(state, seat) < _DEAREST_LESSON:
            why = _("nobody learns with empty pockets")
            yield _Wish(rules.Propose(rules.AdjustCoins(seat, _GIFT, why=why)))


def _prologue(state: rules.State) -> Iterator[_Wish]:
    """A companion who wins the bid tells a very short scene, so that the learner can bid again."""
    missing = rules.missing_frame(state)
    if "place" in missing:
        yield _Wish(rules.Create(Kind.PLACE, _("island bakery")))
    if "time" in missing:
        yield _Wish(rules.SetTime(rules.When.NOW))
    if "cast" in missing:
        yield _Wish(rules.Create(Kind.CHARACTER, _("sleepy baker")))
    text = _("The baker looks at the empty flour sack and sighs. There will be no more pies.")
    yield _Wish(rules.Colour(text), "prologue")
    yield _Wish(rules.EndScene())


def rival(state: rules.State) -> rules.Component | None:
    """What the learner can start a complication against."""
    stage = (state.components[id] for id in reversed(state.stage))
    return next((each for each in stage if each.controller != LEARNER), None)


def _seagull(state: rules.State) -> Iterator[_Wish]:
    if (gull := rival(state)) is None:
        for id in rules.by_role(state, _("seagull")):
            yield _Wish(rules.Enter(id))
        yield _Wish(rules.Create(Kind.CHARACTER, _("seagull")))
    else:
        yield _Wish(rules.AddTrait(gull.id, _("shameless thief")), "thief")
        text = _("A seagull lands nearby. In its beak is the last pie on the island, still warm.")
        yield _Wish(rules.Colour(text), "pie")


def _mischief(course: Course) -> Iterator[_Wish]:
    if course.wants_challenge:
        if not course.stands("speech"):
            course.said.pop("speech", None)
        speech = _("The seagull puts down the pie and makes a speech in excellent French.")
        yield _Wish(rules.AddEvent(speech), "speech")
    elif course.wants_interrupt:
        text = _("Fine. Then let me describe the clouds. There are forty. The first is grey…")
        yield _Wish(rules.Colour(text), "clouds")


def _awaits_lesson(course: Course) -> bool:
    return course.stands("speech") if course.wants_challenge else course.wants_interrupt


def _dispute(course: Course, seat: int) -> Iterator[_Wish]:
    dispute = course.table.state.challenge
    assert dispute
    if not dispute.escalated:
        stubborn = dispute.move == course.said.get("speech")
        yield _Wish(rules.Escalate() if stubborn else rules.Concede())
    elif seat == dispute.author:
        yield _Wish(rules.Stake(rules.Party.AUTHOR, 1))
    else:
        yield _Wish(rules.Stake(rules.Party.CHALLENGER, 2))


def gathering(state: rules.State) -> bool:
    """Whether a companion still has traits to draw on."""
    return any(wish for seat in (MIRA, OTTO) for wish in _draws(state, seat))


def _draws(state: rules.State, seat: int) -> Iterator[_Wish]:
    pool = state.complication.pool(seat) if state.complication else None
    if pool and sum(source.by == seat for source in pool.sources) < _DRAWS:
        for component, trait in rules.unused_traits(state):
            if component.controller == seat:
                yield _Wish(rules.Draw(component.id, trait.id))


def _outcome(state: rules.State, seat: int) -> Iterator[_Wish]:
    complication = state.complication
    assert complication
    if (pool := complication.pool(seat)) and pool.side is complication.winner:
        text = _("The seagull escapes with the pie, but drops one perfect slice.")
    else:
        text = _("The seagull loses the pie, and keeps only a crumb and its dignity.")
    yield _Wish(rules.AddEvent(text), f"outcome {complication.opened}")
