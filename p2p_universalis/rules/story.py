"""Statements: making them, and taking them back with all that stood on them (T4, T5, D5).

Each statement keeps what it overwrote. To strike one, the story is wound back to before it and
the later statements are played again, without turns or payment; those now refused fall too.
Coins are never wound back: the payments of what fell are reversed one by one.
"""

from operator import attrgetter

from msgspec.structs import asdict, replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Motion, Telling
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import MAX_STATEMENTS
from p2p_universalis.rules.lookup import acting_framer, missing_frame, quotes_rule
from p2p_universalis.rules.refusals import Refused
from p2p_universalis.rules.state import NARRATION, Before, Phase, Statement, StoryFields

_story_fields = attrgetter(*StoryFields.__struct_fields__)


def tell(d: Draft, seat: int, action: Telling) -> None:
    """Make a statement, if this player may speak now."""
    phase, move = d.state.phase, d.rule_for(action)
    if move.timing:
        move.timing(d, action)
    elif phase is Phase.TENETS and move.in_tenet_round:
        d.check_turn(seat, "T2")
    elif phase is Phase.TENETS and move.builds_world and move.builds_world(action):
        if not d.state.rules.world_building:
            raise d.unless(RuleKey.WORLD_BUILDING, d.wrong_phase(move.rule))
        d.check_turn(seat, "T2")
    elif phase not in NARRATION:
        raise d.wrong_phase(move.rule)
    elif seat == d.state.interrupted and move.finishes_sentence:
        d.set(interrupted=None)
    elif not move.out_of_turn:
        d.check_turn(seat, "X12" if phase is Phase.OUTCOME else move.rule)
    record(d, seat, action)


def record(d: Draft, seat: int | None, action: Action | Motion) -> None:
    """Change the story, and remember how to change it back. No seat means upkeep."""
    old, paid_from, move = d.state, len(d.transfers), d.rule_for(action)
    d.old_components, d.old_facts, d.cost = {}, {}, 0
    if seat is None:
        assert move.upkeep
        text = ""
        move.upkeep(d, action)
    else:
        text = move.play(d, seat, action)
        d.pay(seat)
        notice_framed(d)
    overwritten = tuple(d.old_components.items()), tuple(d.old_facts.items())
    before = Before(StoryFields(*_story_fields(old)), *overwritten)
    paid, challengeable = tuple(d.transfers[paid_from:]), seat is not None and move.challengeable
    made = Statement(d.move, seat, action, text, d.cost, paid, before, challengeable)
    # Nothing may slide out from under an open challenge, or a strike that can be overturned.
    kept = old.statements if old.challenge or d.replaying else old.statements[1 - MAX_STATEMENTS :]
    d.set(statements=(*kept, made), ruling=None)


def notice_framed(d: Draft) -> None:
    scene = d.state.scene
    if scene and not scene.framed and not scene.ended and not missing_frame(d.state):
        d.set_scene(framed=True)
        d.emit(ev.Framed(scene.number))


def strike(d: Draft, move: int, *, undone_by: int | None = None) -> tuple[Statement, ...]:
    """Strike a statement. Returns it and all after it as they stood, for `reinstate`."""
    was_framed = d.state.scene is not None and d.state.scene.framed
    before = d.state
    tail = _wind_back(d, move)
    fallen = [tail[0], *_play_again(d, tail[1:])]
    if was_framed:
        _stay_framed(d)
    struck = d.state.struck
    for statement in fallen:
        struck = struck.insert(statement.move)
    d.set(struck=struck)
    moves, texts = tuple(each.move for each in fallen), tuple(each.text for each in fallen)
    rules = tuple(each.move for each in fallen if quotes_rule(before, each))
    d.emit(ev.Struck(moves, texts, None if undone_by is None else d.who(undone_by), rules))
    for statement in reversed(fallen):
        d.reverse(statement.paid, ev.Why.REFUND)
    _lose_late_refunds(d)
    return tail


def reinstate(d: Draft, tail: tuple[Statement, ...]) -> None:
    """Reverse the latest `strike`, coins aside. Nothing may have been stated since."""
    was_framed = d.state.scene is not None and d.state.scene.framed
    _wind_back(d, tail[0].move)
    fallen = {each.move for each in _play_again(d, tail)}
    if was_framed:
        _stay_framed(d)
    struck = d.state.struck
    back = tuple(s.move for s in tail if s.move in struck and s.move not in fallen)
    for move in back:
        struck = struck.discard(move)
    d.set(struck=struck)
    d.emit(ev.Reinstated(back))


def _wind_back(d: Draft, move: int) -> tuple[Statement, ...]:
    kept = tuple([each for each in d.state.statements if each.move < move])
    tail = d.state.statements[len(kept) :]
    for statement in reversed(tail):
        before = statement.before
        for key, component in before.components:
            d.put_component(key, component)
        for key, fact in before.facts:
            d.put_fact(key, fact)
        d.set(**asdict(before.story))
    d.set(statements=kept)
    return tail


def _play_again(d: Draft, statements: tuple[Statement, ...]) -> list[Statement]:
    """Returns the players' statements that are now illegal, or dearer than was paid."""
    fallen = []
    for statement in statements:
        again = Draft(d.state, statement.move, replaying=True)
        try:
            record(again, statement.seat, statement.action)
            stands = again.cost <= statement.cost
        except Refused:
            stands = False
        if stands:
            *earlier, made = again.state.statements
            again.set(statements=(*earlier, replace(statement, before=made.before)))
            d.state = again.state
        elif statement.seat is not None:
            fallen.append(statement)
    return fallen


def _stay_framed(d: Draft) -> None:
    """Striking a part of the frame reopens it only while play has not moved on (S3)."""
    if not d.scene.ended and (d.state.complication or d.state.narrator != acting_framer(d.state)):
        d.set_scene(framed=True)


def _lose_late_refunds(d: Draft) -> None:
    """What returns to the budget of an ended scene is lost as part of that ending."""
    if d.state.budget and d.scene.ended:
        d.lose_budget()
        loss = d.transfers[-1]
        statements = tuple(
            replace(each, paid=(*each.paid, loss)) if d.rule_for(each.action).ends_scene else each
            for each in d.state.statements
        )
        d.set(statements=statements)
