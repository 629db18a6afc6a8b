"""What completion suggests for a slot of a command."""

from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from itertools import chain

from msgspec import Struct

from p2p_universalis.commands import keywords, references
from p2p_universalis.commands.references import folded
from p2p_universalis.rules import Component, Fact, State
from p2p_universalis.words.terms import fact_kind_name, kind_name

MAX_COMPLETIONS = 20


class Query(Struct, frozen=True):
    state: State
    seat: int
    typed: str  # the unfinished part, folded
    before: str  # the argument up to it


Suggestion = tuple[str, str]  # the text and its hint
Suggest = Callable[[Query], Iterable[Suggestion]]


def nothing(query: Query) -> Iterable[Suggestion]:
    return ()


def words(*choices: str) -> Suggest:
    def slot(query: Query) -> Iterator[Suggestion]:
        for choice in choices:
            for spelling in (keywords.shown(choice), *keywords.spellings(choice)[:2]):
                if spelling.startswith(query.typed):
                    yield spelling, ""
                    break

    return slot


def players(query: Query) -> Iterator[Suggestion]:
    for seat in sorted(query.state.order, key=lambda seat: seat == query.seat):
        if query.typed in folded(name := query.state.players[seat].name):
            yield name, ""


def components(suits: Callable[[Component], bool], *, staged: bool = False) -> Suggest:
    def slot(query: Query) -> Iterator[Suggestion]:
        state = query.state
        typed, _number = references.numbered(query.typed) or (query.typed.rstrip("#"), 0)
        stage = (state.components[each] for each in state.stage)
        rows = chain(
            ((*references.called(each), each) for each in stage),
            ()
            if staged
            else (row for row in references.directory(state) if row[2].controller is None),
        )
        for role, name, component in rows:
            if (typed in role or typed in name) and suits(component):
                hint = component.role if name else kind_name(component.kind)
                yield references.reference(state, component), hint

    return slot


def matching(query: Query, among: Iterable[Fact]) -> Iterable[Suggestion]:
    found = (fact for fact in among if query.typed in folded(fact.text))
    newest = nlargest(MAX_COMPLETIONS, found, key=lambda fact: fact.id)
    return {fact.text: fact_kind_name(fact.kind) for fact in newest}.items()


def traits(of: Callable[[State, Component], Iterable[Fact]]) -> Suggest:
    """Traits of the component that stands before the colon."""

    def slot(query: Query) -> Iterable[Suggestion]:
        state = query.state
        found = references.meanings(state, query.before.rstrip(": ").strip())
        return matching(query, of(state, found[0])) if len(found) == 1 else ()

    return slot


def facts(suits: Callable[[Fact], bool]) -> Suggest:
    def slot(query: Query) -> Iterable[Suggestion]:
        known = query.state.facts.values()
        return matching(query, (fact for fact in known if fact.removed is None and suits(fact)))

    return slot


ANY = components(lambda each: True)
STAGED = components(lambda each: True, staged=True)
TEMPLATES = components(lambda each: each.is_template)
