"""Founding a table on a world (A6): its cards are bought as any others, but off stage and free."""

from collections.abc import Iterator

import msgspec

from p2p_universalis.rules.actions import Action, SetRule
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_WORLD_BYTES, MAX_WORLD_FACTS
from p2p_universalis.rules.moves.components import (
    AddFact,
    AddTrait,
    Create,
    Eliminate,
    Instantiate,
    Name,
)
from p2p_universalis.rules.moves.links import AddLink, Member, Own
from p2p_universalis.rules.moves.narration import Sentence, is_card
from p2p_universalis.rules.moves.tenets import Tenet
from p2p_universalis.rules.refusals import Reason, Refusal, Refused
from p2p_universalis.rules.setup import World, WorldCard, WorldTrait
from p2p_universalis.rules.state import State
from p2p_universalis.rules.world import FactKind

SINCE = 2  # the version of the rules that worlds came with
_GIVEN = (Tenet, SetRule, AddFact, Create, Instantiate, Name, AddTrait, AddLink, Own, Member)


def furnish(d: Draft, world: World) -> None:
    if d.state.ruleset.version < SINCE:
        raise d.later_rules()
    traits = sum(1 + bool(card.name) + len(card.traits) for card in world.cast)
    if len(world.tenets) + len(world.facts) + traits > MAX_WORLD_FACTS:
        raise _too_large()
    ids: list[int] = []
    for action in _purchases(world, ids):
        if isinstance(action, Create | Instantiate):
            ids.append(d.next_id)
        d.rule_for(action).play(d, d.state.host, action)
    if len(msgspec.json.encode(world)) > MAX_WORLD_BYTES:
        raise _too_large()


def _too_large() -> Refused:
    kilobytes = MAX_WORLD_BYTES // 1000
    return Refused(Reason.WORLD_TOO_LARGE, "A6", limit=MAX_WORLD_FACTS, number=kilobytes)


def _purchases(world: World, ids: list[int]) -> Iterator[Action]:
    """`ids` grows by each component as it is made."""

    def known(place: int | None) -> int:
        if place is None or not 0 <= place < len(ids):
            raise Refused(Reason.NO_SUCH_COMPONENT, "A6")
        return ids[place]

    yield from (Tenet(each) if isinstance(each, str) else each for each in world.tenets)
    yield from map(AddFact, world.facts)
    for card in world.cast:
        if card.template is None:
            yield Create(card.kind, card.role, template=card.is_template)
        else:
            yield Instantiate(known(card.template), card.role)
    for id, card in zip(ids, world.cast, strict=True):
        if card.name:
            yield Name(id, card.name)
        for trait in card.traits:
            match trait.kind:
                case FactKind.LINK:
                    yield AddLink(id, known(trait.other), trait.text)
                case FactKind.OWNS:
                    yield Own(id, known(trait.other))
                case FactKind.MEMBER:
                    yield Member(id, known(trait.other))
                case FactKind.TRAIT | FactKind.FLAW:
                    yield AddTrait(id, trait.text, trait.kind is FactKind.FLAW)
                case _:
                    raise Refused(Reason.NOT_FOR_A_WORLD, "A6")
    yield from (Eliminate(id) for id, card in zip(ids, world.cast, strict=True) if card.eliminated)


def add_to_world(lobby: State, action: Action) -> State | Refusal:
    """Try one more purchase on a world in the making. `world_of` then gives the world."""
    d = Draft(lobby, lobby.moves + 1)
    try:
        if not (isinstance(action, _GIVEN) or (isinstance(action, Sentence) and is_card(action))):
            raise Refused(Reason.NOT_FOR_A_WORLD, "A6")
        d.rule_for(action).play(d, lobby.host, action)
        if len(d.state.facts) > MAX_WORLD_FACTS:
            raise _too_large()
    except Refused as refused:
        return refused.refusal
    d.set(moves=d.move)
    return d.state


def world_of(lobby: State) -> World:
    places = {id: place for place, id in enumerate(lobby.components)}
    cast = []
    for each in lobby.components.values():
        given = tuple(
            WorldTrait(t.words, t.kind, places[t.about[1]])
            if t.about[1:]
            else WorldTrait(t.text, t.kind)
            for t in each.traits
            if t.kind not in (FactKind.ROLE, FactKind.NAME)
        )
        template = None if each.template is None else places[each.template]
        cast.append(
            WorldCard(each.kind, each.role, each.name or "", given, each.is_template, template)
        )
    tenets = (lobby.facts[id] for id in lobby.tenets)
    facts = tuple(lobby.facts[id].text for id in sorted(lobby.world_facts))
    return World(tuple(each.rule or each.text for each in tenets), facts, tuple(cast))
