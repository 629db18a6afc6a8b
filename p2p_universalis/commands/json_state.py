"""STATE: the game as JSON, for scripts and bots. It never holds a sealed bid."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from p2p_universalis import rules
from p2p_universalis.rules import Component, RoundKind, State

Json = dict[str, Any]


def state_json(state: State, *, components: bool = True) -> Json:
    """The keys are a public interface, described in docs/commands.md.

    Without `components`, its cost does not grow with the world.
    """
    names = [player.name for player in state.players]
    keys = _keys(state, state.components if components else state.stage)
    complication = state.complication
    pools = complication.pools if complication else ()
    decided = complication is not None and complication.winner is not None
    described: Json = {
        "phase": state.phase.value,
        "turn": None if state.turn is None else names[state.turn],
        "coins": {names[seat]: state.players[seat].coins for seat in state.order},
        "budget": state.budget,
        "pools": {names[pool.seat]: pool.size for pool in pools},
        "winnings": {
            names[pool.seat]: state.players[pool.seat].winnings for pool in pools if decided
        },
        "components": {
            key: _component(state, state.components[each])
            for each, key in keys.items()
            if components
        },
        "title": state.setup.title,
        "moves": state.moves,
        "players": [names[seat] for seat in state.order],
        "excused": [names[seat] for seat in state.order if state.players[seat].excused],
        "awaited": [names[seat] for seat in rules.awaited(state)],
        "sides": {names[pool.seat]: pool.side.value for pool in pools},
        "tenets": [state.facts[each].text for each in state.tenets],
        "rules": to_builtins(asdict(state.rules)),
        "scene": _scene(state, keys),
        "aim": complication.aim if complication else "",
        "challenge": _challenge(state),
        "vote": _vote(state),
        "rules_version": state.ruleset.version,
    }
    if not components:
        del described["components"]
    return described


def _keys(state: State, ids: Iterable[int]) -> dict[int, str]:
    """`guard`, `guard#2`…; a role that itself reads so yields to the older holder of the key."""
    taken: dict[str, int] = {}
    for each in sorted(ids):
        key = rules.role_label(state, state.components[each])
        while key in taken:
            key += "#1"
        taken[key] = each
    return {each: key for key, each in taken.items()}


def _name(state: State, seat: int | None) -> str | None:
    return None if seat is None else state.players[seat].name


def _component(state: State, component: Component) -> Json:
    return {
        "name": component.name,
        "importance": rules.importance(state, component),
        "controller": _name(state, component.controller),
        "eliminated": component.eliminated,
        "kind": component.kind.value,
        "template": component.is_template,
        "traits": [trait.text for trait in component.traits],
        "secrets": sum(trait.kind is rules.FactKind.SECRET for trait in component.traits),
    }


def _scene(state: State, keys: dict[int, str]) -> Json | None:
    scene = state.scene
    if scene is None or scene.ended:
        return None
    return {
        "number": scene.number,
        "title": scene.title,
        "framer": _name(state, rules.acting_framer(state)),
        "place": None if scene.place is None else keys[scene.place],
        "time": scene.when.value if scene.when else None,
        "cast": [keys[each] for each in scene.cast],
        "missing": list(rules.missing_frame(state)),
    }


def _challenge(state: State) -> Json | None:
    dispute = state.challenge
    if dispute is None:
        return None
    return {
        "challenger": _name(state, dispute.challenger),
        "author": _name(state, dispute.author),
        "move": dispute.move,
        "reason": dispute.reason,
        "escalated": dispute.escalated,
        "weights": {party.value: dispute.weight(party) for party in rules.Party},
    }


def _vote(state: State) -> Json | None:
    vote = state.rounds[-1] if state.rounds else None
    if vote is None or vote.kind is not RoundKind.VOTE or vote.motion is None:
        return None
    yes, no = rules.tally(state, vote)
    return {
        "motion": vote.motion.__struct_config__.tag,
        "proposer": _name(state, vote.proposer),
        "yes": [_name(state, seat) for seat in yes],
        "no": [_name(state, seat) for seat in no],
    }
