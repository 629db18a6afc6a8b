"""A state as bytes, for checkpoints. Equal states give equal bytes."""

from collections.abc import Iterable
from functools import cache
from typing import Generic

import msgspec
from rpds import HashTrieMap, HashTrieSet

from p2p_universalis.rules.actions import A, Kind, M
from p2p_universalis.rules.id_map import IdMap
from p2p_universalis.rules.rulesets import RULESETS
from p2p_universalis.rules.state import Core, State
from p2p_universalis.rules.text import fold
from p2p_universalis.rules.world import TRAIT_KINDS, Component, Fact, FactKind, Scene


class _Versioned(msgspec.Struct, array_like=True):
    version: int


class _Snapshot(_Versioned, Generic[A, M]):
    core: Core[A, M]
    scenes: list[Scene]
    components: list[Component]
    facts: list[Fact]  # but for the traits that `components` hold
    struck: list[int]


def snapshot(state: State) -> bytes:
    core = Core(**{field: getattr(state, field) for field in Core.__struct_fields__})
    loose = (f for f in state.facts.values() if f.removed is not None or f.kind not in TRAIT_KINDS)
    saved = _Snapshot(
        state.ruleset.version,
        core,
        sorted(state.earlier_scenes.values(), key=lambda scene: scene.number),
        list(state.components.values()),
        list(loose),
        sorted(state.struck),
    )
    return msgspec.msgpack.encode(saved)


def restore(data: bytes) -> State:
    """Read one's own `snapshot`: only its shape is checked. Raises ValueError if that is wrong."""
    try:
        ruleset = RULESETS[msgspec.msgpack.decode(data, type=_Versioned).version]
        saved: _Snapshot = msgspec.msgpack.decode(data, type=ruleset.decodable(_Snapshot))
    except (msgspec.DecodeError, KeyError) as error:
        raise ValueError(f"not a snapshot: {error}") from error
    components = saved.components
    if not all(each.traits for each in components):
        raise ValueError("not a snapshot: a component has no role")
    facts = {trait.id: trait for each in components for trait in each.traits}
    facts.update({fact.id: fact for fact in saved.facts})
    return State(
        **msgspec.structs.asdict(saved.core),
        ruleset=ruleset,
        earlier_scenes=HashTrieMap({scene.number: scene for scene in saved.scenes}),
        components=IdMap({each.id: each for each in components}),
        facts=IdMap(facts),
        struck=HashTrieSet(saved.struck),
        roles=_index((each.role, each.id) for each in components),
        names=_index((each.name, each.id) for each in components),
        eliminated=HashTrieSet(each.id for each in components if each.eliminated),
        templates=HashTrieSet(each.id for each in components if each.is_template),
        places=HashTrieSet(each.id for each in components if each.kind is Kind.PLACE),
        world_facts=HashTrieSet(
            fact.id for fact in saved.facts if fact.kind is FactKind.WORLD and fact.removed is None
        ),
        secrets=HashTrieSet(
            t.id for each in components for t in each.traits if t.kind is FactKind.SECRET
        ),
    )


def _index(labels: Iterable[tuple[str | None, int]]) -> "HashTrieMap[str, tuple[int, ...]]":
    index: dict[str, list[int]] = {}
    folded = cache(fold)  # Roles repeat.
    for text, key in labels:
        if text is not None:
            index.setdefault(folded(text), []).append(key)
    return HashTrieMap({text: tuple(keys) for text, keys in index.items()})
