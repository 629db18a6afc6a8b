"""The entry points: a new game, an action, a closing, and what follows from each by itself."""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import event as ev
from p2p_universalis.rules import rounds, story
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Accepted
from p2p_universalis.rules.limits import MAX_LANGUAGE, MAX_TEXT, MAX_TITLE
from p2p_universalis.rules.moves import disputes, seats, tenets, turns, votes, worlds
from p2p_universalis.rules.moves.complications import CallOff
from p2p_universalis.rules.prices import Price
from p2p_universalis.rules.refusals import Reason, Refusal, Refused
from p2p_universalis.rules.ruleset import Ruleset
from p2p_universalis.rules.rulesets import RULESETS, VERSION
from p2p_universalis.rules.setup import Setup
from p2p_universalis.rules.state import Phase, RoundKind, State
from p2p_universalis.rules.text import check_number, check_text


def new_game(
    setup: Setup, host_name: str, host_key: bytes = b"", ruleset: Ruleset = RULESETS[VERSION]
) -> State | Refusal:
    """A lobby with the host in seat 0."""
    d = Draft(State(setup.rules, ruleset=ruleset, setup=setup, players=(), order=(), seating=()), 0)
    try:
        check_text(setup.title, MAX_TITLE, "T1")
        check_text(setup.pitch, MAX_TEXT, "T1", optional=True)
        check_text(setup.language, MAX_LANGUAGE, "T1", optional=True)
        check_number(setup.coins, 0)
        tenets.check_founding_rules(d)
        seats.add_player(d, host_name, host_key)
        if setup.world is not None:
            worlds.furnish(d, setup.world)
    except Refused as refused:
        return refused.refusal
    return d.state


def oldest_version(setup: Setup) -> int:
    """The first version of the rules that has all the house rules and the world of a setup."""
    keys = {rule.key for rule in tenets.unusual(setup.rules)}
    able = (version for version, each in RULESETS.items() if keys <= set(each.house_rules))
    return max(next(able), 1 if setup.world is None else worlds.SINCE)


def adopt_rules(state: State, version: int) -> State | Refusal:
    """The same lobby under a later version of the rules. A game that has started keeps its own."""
    if state.era is not Phase.LOBBY or version < state.ruleset.version:
        return Refusal(Reason.WRONG_PHASE, "T1", text=state.phase.value)
    return replace(state, ruleset=RULESETS[version])


def apply(state: State, seat: int, action: do.Action) -> Accepted | Refusal:
    """Play an action. A ballot is only recorded: ask `verdict` whether it decides its round."""
    try:
        d = _act(state, seat, action)
    except Refused as refused:
        return refused.refusal
    return Accepted(d.state, tuple(d.events)) if do.is_ballot(action) else _finish(d, state)


def quote(state: State, seat: int, action: do.Action) -> Price | Refusal:
    """What `apply` would charge for an action, or why it would refuse."""
    try:
        d = _act(state, seat, action)
    except Refused as refused:
        return refused.refusal
    return replace(d.price, house_rule=d.house_rule) if d.house_rule else d.price


def _act(state: State, seat: int, action: do.Action) -> Draft:
    if seat not in state.order:
        raise Refused(Reason.NOT_SEATED, "T1")
    d = Draft(state, state.moves + 1)
    move = d.rule_for(action)
    for check in state.ruleset.before_moves:
        check(d, seat, action)
    if do.is_ballot(action):
        rounds.cast(d, seat, action)
        return d
    if state.players[seat].excused:
        seats.come_back(d, seat)
    elif isinstance(action, seats.Return):
        raise Refused(Reason.NOT_EXCUSED, "T6", player=d.name(seat))
    if move.aside:
        move.play(d, seat, action)
        return d
    if state.interrupted is not None and seat == state.narrator:
        d.set(interrupted=None)
    if state.ruling and not d.rule_for(getattr(action, "motion", action)).keeps_ruling:
        d.set(ruling=None)
    if isinstance(action, do.Telling):
        story.tell(d, seat, action)
        if state.era is Phase.TENETS and not move.timing:
            turns.after_tenet(d, seat)
    else:
        move.play(d, seat, action)
        if not move.keeps_undo:
            d.set(undo_floor=d.move)
    return d


def close(state: State, closing: do.Closing) -> Accepted | Refusal:
    """Close the round that `closing` fits, whether or not its ballots are recorded."""
    d = Draft(state, state.moves + 1)
    try:
        _close(d, closing)
    except Refused as refused:
        return refused.refusal
    d.set(undo_floor=d.move)
    return _finish(d, state)


def _close(d: Draft, closing: do.Closing) -> None:
    stack = rounds.open_rounds(d.state)
    by_vote = isinstance(closing, do.Decided | do.FineVoted)
    round = stack[-1 if by_vote else 0] if stack else None
    kinds, close_round = d.state.ruleset.closings.get(type(closing), ((), None))
    if not (round and close_round and round.kind in kinds and rounds.can_close(d.state, round)):
        raise Refused(Reason.BAD_CLOSING, "T6")
    close_round(d, round, closing)


def _finish(d: Draft, start: State) -> Accepted:
    """Do all that needs nobody's decision. Nothing here refuses."""
    if d.state.rounds:
        _drop_moot_roll(d)
        votes.drop_moot(d)
        rounds.drop_stale_ballots(d)
    if d.state.challenge and not rounds.votes(d.state):
        disputes.advance_challenge(d, d.state.challenge)
    if d.state.era is Phase.TENETS or d.state.era is Phase.SCENE:
        _go_on(d)
    before, now = start.complication, d.state.complication
    if (before and before.opened) != (now and now.opened):
        d.set(passed=(), pools_at_turn=())
    for follow in start.ruleset.after_moves:
        follow(d, start)
    d.set(moves=d.move)
    if (turn := d.state.turn) is not None and turn != start.turn:
        d.emit(ev.TurnBegan(d.who(turn)))
    return Accepted(d.state, tuple(d.events))


def _drop_moot_roll(d: Draft) -> None:
    """A roll ends with its complication, or when the last dice leave with their owner."""
    if d.state.rounds[0].kind in (RoundKind.DICE, RoundKind.TABLE_DICE):
        if d.state.complication and not any(pool.size for pool in d.state.complication.pools):
            story.record(d, None, CallOff())
        if d.state.complication is None:
            d.set(rounds=d.state.rounds[1:])


def _go_on(d: Draft) -> None:
    state, scene = d.state, d.state.scene
    bidding = bool(state.rounds) and state.rounds[0].kind is RoundKind.BID
    if bidding and scene and not scene.ended:  # its end was struck
        d.set(rounds=state.rounds[1:])
        votes.drop_moot(d)
    if scene and scene.ended and scene.number >= (state.rules.scenes or scene.number + 1):
        turns.end_game(d, by_vote=False)
        return
    if not d.state.rounds and not d.state.challenge:
        turns.advance_turn(d)
    if not bidding and d.state.era is Phase.SCENE and (scene is None or scene.ended):
        rounds.open_sealed(d, RoundKind.BID, state.scene_number + 1)
        d.emit(ev.BiddingOpened(state.scene_number + 1))
    if d.state.fines and not d.state.rounds and not d.state.challenge:
        disputes.hear_fine(d)


def is_fit_name(name: str) -> bool:
    """Whether a player may be called so at any table, whoever else sits there."""
    return not isinstance(new_game(Setup("?"), name), Refusal)
