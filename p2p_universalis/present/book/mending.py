"""A passage with its rewordings worked in (A1). The rewordings stay in the story as its history."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import asdict, replace

from p2p_universalis import rules
from p2p_universalis.commands import cards
from p2p_universalis.rules import Event, FactKind, Reword, State, events
from p2p_universalis.table.values import Passage

_PROSE = (events.Narrated, events.Spoke, events.Spent, events.Aimed, events.Titled)
_FACTS = (events.FactAdded, events.TraitAdded, events.Unveiled)


def mended(state: State, passages: Sequence[Passage]) -> Iterator[Passage]:
    """Facts read as they do now, and prose as the rewordings among these passages left it."""
    changes: dict[int, list[Reword]] = {}
    for each in passages:
        if isinstance(each.action, Reword) and each.number not in state.struck:
            changes.setdefault(each.action.move, []).append(each.action)
    for each in passages:
        if changes:
            own = [*changes.get(each.number, ()), *_heading(state, each)]
            each = replace(each, events=tuple(reworded_event(state, e, own) for e in each.events))
        yield each


def _heading(state: State, passage: Passage) -> Iterator[Reword]:
    """A card for a known component begins with what that was called."""
    made = any(isinstance(each, events.Created) for each in passage.events)
    things = [each.thing for each in passage.events if isinstance(each, events.TraitAdded)]
    if cards.is_list(passage.action) and not made:
        yield Reword(passage.number, things[0].label, _thing(state, things[0]).label)


def reworded_event(state: State, event: Event, changes: Iterable[Reword]) -> Event:
    for change in changes:
        if isinstance(event, events.Narrated):
            moved = tuple(_span(change, event.text, *span) for span in event.paid)
            event = replace(event, paid=moved)
        if isinstance(event, _PROSE):
            event = replace(event, text=rules.reworded(change, event.text))
    if isinstance(event, _FACTS) and (fact := state.facts.get(event.id)) and fact.formerly:
        event = replace(event, text=fact.text) if event.text != rules.UNSAID else event
        event = replace(event, words=fact.words) if fact.words else event
    things = {k: _thing(state, v) for k, v in asdict(event).items() if isinstance(v, events.Thing)}
    return replace(event, **things)


def _span(change: Reword, text: str, start: int, end: int) -> tuple[int, int]:
    """Where paid words stand afterwards. New words belong to the span where the old ones began."""
    places, growth = rules.places_of(change, text), len(change.new) - len(change.old)

    def moved(edge: int) -> int:
        before = [place for place in places if place[0] < edge]
        return max(edge, before[-1][1]) + growth * len(before) if before else edge

    return moved(start), moved(end)


def _thing(state: State, thing: events.Thing) -> events.Thing:
    component = state.components.get(thing.id)
    for trait in component.traits if component else ():
        called = trait.kind in (FactKind.ROLE, FactKind.NAME)
        if called and {thing.label, thing.label.rpartition("#")[0]} & set(trait.formerly):
            return replace(thing, label=trait.text)
    return thing
