"""Statements: making them, and taking them back with all that stood on them (T4, T5, D5).

Each statement keeps what it overwrote. To strike one, the story is wound back to before it and
the later statements are played again, without turns or payment; those now refused fall too.
Coins are never wound back: the payments of what fell are reversed one by one.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import complications, components, framing, tenets
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_COLOUR, MAX_PARTS, MAX_STATEMENTS
from p2p_universalis.rules.lookup import acting_framer, quotes_rule, seats_from
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.state import Before, Phase, Statement, Upkeep
from p2p_universalis.rules.text import check_count, check_text

NARRATION = (Phase.FRAMING, Phase.SCENE, Phase.COMPLICATION, Phase.OUTCOME)


def _colour(d: Draft, seat: int, action: do.Colour) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    d.emit(ev.Narrated(d.who(seat), action.text))
    return action.text


def _dialogue(d: Draft, seat: int, action: do.Dialogue) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    speaker = components.on_stage(d, action.component, "T4")
    if speaker.kind is not do.Kind.CHARACTER:
        raise d.refuse(Reason.NOT_A_CHARACTER, "T4", speaker)
    if speaker.controller != seat:
        raise d.refuse(Reason.NOT_YOURS, "C9", speaker, speaker.controller)
    d.emit(ev.Spoke(d.who(seat), d.thing(speaker), action.text))
    return action.text


def _sentence(d: Draft, seat: int, action: do.Sentence) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    check_count(len(action.parts), MAX_PARTS, "T4")
    spans = tuple([(part.start, part.end) for part in action.parts])
    inside = all(0 <= start <= end <= len(action.text) for start, end in spans)
    marked = sorted(span for span in spans if span[0] != span[1])
    if not inside or any(one[1] > other[0] for one, other in pairwise(marked)):
        raise Refused(Reason.BAD_SPAN, "T4")
    d.emit(ev.Narrated(d.who(seat), action.text, spans))
    for index, part in enumerate(action.parts):
        first_id = d.next_id
        try:
            HANDLERS[type(part.purchase)][0](d, seat, part.purchase)
        except Refused as refused:
            refused.refusal = replace(refused.refusal, part=index)
            raise
        if isinstance(part.purchase, do.Create | do.Instantiate):
            d.made[do.made_by(index)] = first_id
        framing.notice_framed(d)
    d.charge(0, ev.Why.SENTENCE, "T4")
    return action.text


HANDLERS: dict[type, tuple[Callable[[Draft, int, Any], str], str]] = {
    do.Colour: (_colour, "T4"),
    do.Dialogue: (_dialogue, "T4"),
    do.Sentence: (_sentence, "T4"),
    do.Tenet: (tenets.buy, "T3"),
    do.SetRule: (tenets.set_rule, "H1"),
    do.Repeal: (tenets.repeal, "T5"),
    do.SetTime: (framing.set_time, "S3"),
    do.Continue: (framing.continue_scene, "S4"),
    do.Resume: (framing.resume, "S5"),
    do.EndScene: (framing.end_scene, "S6"),
    do.Create: (components.create, "C1"),
    do.Instantiate: (components.instantiate, "P2"),
    do.Name: (components.name, "C2"),
    do.AddTrait: (components.add_trait, "C2"),
    do.RemoveTrait: (components.remove_trait, "C2"),
    do.AddEvent: (components.add_event, "C3"),
    do.AddFact: (components.add_fact, "C3"),
    do.Eliminate: (components.eliminate, "C5"),
    do.Restore: (components.restore, "C6"),
    do.Enter: (components.enter, "C7"),
    do.Exit: (components.exit_stage, "C7"),
    do.Take: (components.take, "C10"),
    do.Claim: (components.claim, "H1"),
    do.Conflict: (complications.conflict, "X1"),
    do.Obstacle: (complications.obstacle, "X1"),
    do.JoinSide: (complications.join, "X2"),
    do.Draw: (complications.draw, "X4"),
    do.DrawFact: (complications.draw_fact, "X5"),
    do.BuyDice: (complications.buy_dice, "X7"),
}
_OUT_OF_TURN = (do.Dialogue, do.Take, do.Claim, do.Obstacle, do.JoinSide)
_TENETS = (do.Tenet, do.SetRule, do.Repeal)


def tell(d: Draft, seat: int, action: do.Telling) -> None:
    """Make a statement, if this player may speak now."""
    phase, rule = d.state.phase, HANDLERS[type(action)][1]
    if phase is Phase.TENETS and isinstance(action, _TENETS):
        d.check_turn(seat, "T2")
    elif phase not in NARRATION:
        raise d.wrong_phase(rule)
    elif seat == d.state.interrupted and isinstance(action, do.Colour):
        d.set(interrupted=None)
    elif not isinstance(action, _OUT_OF_TURN):
        d.check_turn(seat, "X12" if phase is Phase.OUTCOME else rule)
    record(d, seat, action)


def record(d: Draft, seat: int | None, action: do.Telling | Upkeep) -> None:
    """Change the story, and remember how to change it back."""
    old, paid_from = d.state, len(d.transfers)
    d.old_components, d.old_facts, d.cost = {}, {}, 0
    if seat is None:
        text = ""
        _keep_up(d, action)
    else:
        text = HANDLERS[type(action)][0](d, seat, action)
        d.pay(seat)
        framing.notice_framed(d)
    overwritten = tuple(d.old_components.items()), tuple(d.old_facts.items())
    before = Before(old.rules, old.tenets, old.claims, old.scene, old.complication, *overwritten)
    made = Statement(d.move, seat, action, text, d.cost, tuple(d.transfers[paid_from:]), before)
    # Nothing may slide out from under an open challenge, or a strike that can be overturned.
    kept = old.statements if old.challenge or d.replaying else old.statements[1 - MAX_STATEMENTS :]
    d.set(statements=(*kept, made), ruling=None)


def _keep_up(d: Draft, action: do.Telling | Upkeep) -> None:
    if isinstance(action, do.AdjustControl):
        component = components.on_stage(d, action.component, "H2")
        components.hand_over(d, action.seat, component, adjusted=True)
    elif isinstance(action, do.Remove):
        _forget(d, action.seat)
    else:
        _end_complication(d)


def _end_complication(d: Draft) -> None:
    if d.state.complication:
        d.emit(ev.ComplicationEnded(lapsed=d.state.complication.winner is None))
        d.set(complication=None)


def _forget(d: Draft, seat: int) -> None:
    """A player has left: their claim and their pool go, and the next seat gets their components."""
    heir = seats_from(d.state, seat)[0]
    for key in d.state.stage:
        if (component := d.state.components[key]).controller == seat:
            components.hand_over(d, heir, component, adjusted=True)
    d.set(claims=tuple(claim for claim in d.state.claims if claim[0] != seat))
    if complication := d.state.complication:
        pools = tuple(pool for pool in complication.pools if pool.seat != seat)
        d.set(complication=replace(complication, pools=pools))
        if not complication.winner and len({pool.side for pool in pools}) < 2:
            _end_complication(d)


def undo(d: Draft, seat: int, action: do.Undo) -> None:
    state = d.state
    if state.phase not in NARRATION and state.phase is not Phase.TENETS:
        raise d.wrong_phase("T5")
    last = state.statements[-1] if state.statements else None
    if not (last and last.seat == seat and last.open_to_challenge and last.move > state.undo_floor):
        raise Refused(Reason.NOTHING_TO_UNDO, "T5")
    strike(d, last.move, undone_by=seat)
    if state.phase is Phase.TENETS:
        d.set(narrator=seat)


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
        d.set(
            rules=before.rules,
            tenets=before.tenets,
            claims=before.claims,
            scene=before.scene,
            complication=before.complication,
        )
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
            replace(each, paid=(*each.paid, loss)) if isinstance(each.action, do.EndScene) else each
            for each in d.state.statements
        )
        d.set(statements=statements)
