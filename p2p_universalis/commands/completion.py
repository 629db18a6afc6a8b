"""What could come next in a line that is being typed."""

from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from itertools import chain, islice

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import keywords, prose, references, vocabulary
from p2p_universalis.commands.grammar import REPEALABLE
from p2p_universalis.commands.house import OPTIONS
from p2p_universalis.commands.references import folded
from p2p_universalis.commands.results import MAX_LINE
from p2p_universalis.rules import Component, Fact, Kind, State, fold
from p2p_universalis.rules.world import TRAIT_KINDS
from p2p_universalis.words.house import rule_help
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import fact_kind_name, kind_name

MAX_COMPLETIONS = 20


class Completion(Struct, frozen=True):
    line: str  # the whole line once this is chosen
    text: str  # what to show in a list
    hint: str = ""


class _Query(Struct, frozen=True):
    state: State
    seat: int
    typed: str  # the unfinished part, folded
    before: str  # the argument up to it


_Suggestion = tuple[str, str]  # the text and its hint
_Slot = Callable[[_Query], Iterable[_Suggestion]]


def complete(line: str, state: State, seat: int) -> list[Completion]:
    """The likeliest ways to go on from the end of `line`, at most `MAX_COMPLETIONS`."""
    opening = line.rfind("(/")
    inline = opening >= 0 and ")" not in line[opening:] and not line.lstrip().startswith("/")
    start = opening + 1 if inline else len(line) - len(line.lstrip())
    if len(line) > MAX_LINE or line[start : start + 1] != "/" or (not inline and "\n" in line):
        return []
    word, space, argument = line[start + 1 :].partition(" ")
    if not space:
        return list(islice(_commands(line[:start], word, inline), MAX_COMPLETIONS))
    command = vocabulary.find(word)
    if command is None or command.name not in _SHAPES:
        return []
    slot, ending, begins = _locate(command.name, argument)
    unfinished = argument[begins:].lstrip()
    kept = line[: len(line) - len(unfinished)]
    kept += "" if kept.endswith(" ") else " "
    found = slot(_Query(state, seat, fold(unfinished), argument[:begins]))
    return [
        Completion(kept + text + ending, one_line(text), one_line(hint))
        for text, hint in islice(found, MAX_COMPLETIONS)
    ]


def _commands(kept: str, word: str, inline: bool) -> Iterator[Completion]:
    offered = [each for each in vocabulary.COMMANDS if not inline or each.name in prose.PURCHASES]
    for typed in (fold(word), keywords.other_layout(word)):
        found = [
            (name, command)
            for command in offered
            for name in ((command.name, command.russian) if typed else (command.shown[1:],))
            if name.startswith(typed)
        ]
        for name, command in sorted(found, key=lambda pair: pair[0] != typed):
            yield Completion(
                f"{kept}/{name}{' ' if command.shape else ''}", f"/{name}", _(command.help)
            )
        if found:
            return


def _locate(name: str, argument: str) -> tuple[_Slot, str, int]:
    """The slot in which the argument ends, what follows a choice there, and where it begins."""
    (_mark, slot, ending), *later = _SHAPES[name]
    begins = 0
    for mark, next_slot, next_ending in later:
        # A keyword counts once the space after it has been typed.
        places = [
            match.end()
            for match in keywords.separator(mark).finditer(argument, begins)
            if not mark[0].isalpha() or match.end() < len(argument)
        ]
        if places:
            slot, ending, begins = next_slot, next_ending, places[-1 if mark == "," else 0]
    return slot, ending, begins


def _nothing(query: _Query) -> Iterable[_Suggestion]:
    return ()


def _words(*choices: str) -> _Slot:
    def slot(query: _Query) -> Iterator[_Suggestion]:
        for choice in choices:
            for spelling in (keywords.shown(choice), *keywords.spellings(choice)[:2]):
                if spelling.startswith(query.typed):
                    yield spelling, rule_help(rules.RuleKey(choice)) if choice in OPTIONS else ""
                    break

    return slot


def _players(query: _Query) -> Iterator[_Suggestion]:
    for seat in sorted(query.state.order, key=lambda seat: seat == query.seat):
        if query.typed in folded(name := query.state.players[seat].name):
            yield name, ""


def _things(suits: Callable[[Component], bool], *, staged: bool = False) -> _Slot:
    def slot(query: _Query) -> Iterator[_Suggestion]:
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


def _matching(query: _Query, facts: Iterable[Fact]) -> Iterable[_Suggestion]:
    found = (fact for fact in facts if query.typed in folded(fact.text))
    newest = nlargest(MAX_COMPLETIONS, found, key=lambda fact: fact.id)
    return {fact.text: fact_kind_name(fact.kind) for fact in newest}.items()


def _traits(*, to_draw: bool) -> _Slot:
    def slot(query: _Query) -> Iterable[_Suggestion]:
        state = query.state
        found = references.meanings(state, query.before.rstrip(": ").strip())
        if len(found) != 1:
            return ()
        if to_draw:
            unused = rules.unused_traits(state)
            return _matching(query, (trait for each, trait in unused if each.id == found[0].id))
        return _matching(query, found[0].traits[1:])

    return slot


def _facts(suits: Callable[[Fact], bool]) -> _Slot:
    def slot(query: _Query) -> Iterable[_Suggestion]:
        facts = query.state.facts.values()
        return _matching(query, (fact for fact in facts if fact.removed is None and suits(fact)))

    return slot


def _cited(query: _Query) -> Iterable[_Suggestion]:
    state = query.state
    dispute = state.challenge or (state.ruling.dispute if state.ruling else None)
    cited = [each for party in rules.Party for each in dispute.cited(party)] if dispute else []
    return _matching(query, (state.facts[each] for each in cited if each in state.facts))


def _moves(query: _Query) -> Iterator[_Suggestion]:
    for each in rules.challengeable(query.state):
        if each.seat != query.seat and query.typed in f"{each.move} {folded(each.text)}":
            yield str(each.move), one_line(each.text, 60)


def _command_names(query: _Query) -> Iterator[_Suggestion]:
    return ((each.text[1:], each.hint) for each in _commands("", query.typed.lstrip("/"), False))


_ANY = _things(lambda each: True)
_STAGED = _things(lambda each: True, staged=True)
_TEMPLATES = _things(lambda each: each.is_template)
_WAITING = _things(
    lambda each: each.controller is None and not each.eliminated and not each.is_template
)
_TEXT = (":", _nothing, "")

# For each command: (the separator that opens a slot, the slot, what follows a choice in it).
_SHAPES: dict[str, list[tuple[str, _Slot, str]]] = {
    "speak": [
        (
            "",
            _things(lambda each: each.kind is Kind.CHARACTER, staged=True),
            ": ",
        ),
        _TEXT,
    ],
    "rule": [
        ("", _words(*OPTIONS), " "),
        *((key, _words(*options), "") for key, options in OPTIONS.items()),
    ],
    "repeal": [("", _facts(lambda fact: fact.kind in REPEALABLE), "")],
    "claim": [("", _things(lambda each: each.kind is Kind.CHARACTER), "")],
    "place": [
        (
            "",
            _things(
                lambda each: (
                    each.kind is Kind.PLACE and not each.eliminated and not each.is_template
                )
            ),
            "",
        )
    ],
    "time": [("", _words(*rules.When), " ")],
    **{name: [("", _words(*Kind), " ")] for name in ("new", "template")},
    "offstage": [("", _words(*Kind, "instance"), " "), ("instance", _TEMPLATES, ""), _TEXT],
    "instance": [("", _TEMPLATES, ""), _TEXT],
    "enter": [("", _WAITING, "")],
    **{name: [("", _STAGED, "")] for name in ("exit", "take")},
    **{name: [("", _ANY, ": "), _TEXT] for name in ("name", "trait", "flaw")},
    "untrait": [("", _ANY, ": "), (":", _traits(to_draw=False), "")],
    "about": [("", _ANY, ""), (",", _ANY, ""), _TEXT],
    "eliminate": [("", _things(lambda each: not each.eliminated), ""), _TEXT],
    "restore": [("", _things(lambda each: each.eliminated), "")],
    "contest": [("", _moves, ": "), _TEXT],
    "back": [
        ("", _words(*rules.Party), " "),
        (" ", _nothing, ""),
        ("citing", _facts(lambda fact: True), ""),
    ],
    "disallow": [("", _cited, "")],
    "fine": [("", _players, ": "), _TEXT],
    "vote": [("", _words("yes", "no"), "")],
    "conflict": [("", _STAGED, " "), ("vs", _STAGED, ""), (",", _STAGED, "")],
    "obstacle": [("", _nothing, ""), ("vs", _STAGED, ""), (",", _STAGED, ""), _TEXT],
    "side": [("", _words(*rules.Side), "")],
    "boost": [("", _STAGED, ": "), (":", _traits(to_draw=True), ""), ("vs", _players, ""), _TEXT],
    "hinder": [("", _STAGED, ": "), (":", _traits(to_draw=True), ""), ("for", _players, ""), _TEXT],
    "draw": [
        ("", _facts(lambda fact: fact.kind not in TRAIT_KINDS), ""),
        ("vs", _players, ""),
        _TEXT,
    ],
    "dice": [("", _nothing, ""), ("vs", _players, ""), _TEXT],
    "roll": [("", _nothing, ""), ("for", _players, "")],
    "adjust": [
        ("", _words("coins", "control", "turn"), " "),
        ("coins", _players, " "),
        ("turn", _players, ""),
        ("control", _STAGED, " "),
        ("to", _players, ""),
        _TEXT,
    ],
    **{name: [("", _players, "")] for name in ("forgive", "remove", "dismiss")},
    **{name: [("", _players, ""), (",", _players, "")] for name in ("excuse", "branch")},
    "arrange": [
        ("", lambda query: chain(_players(query), _words("alphabetical")(query)), ""),
        (",", _players, ""),
    ],
    "help": [("", _command_names, "")],
}
