"""The syntax of a command, as slots that stand for the fields of its action.

A slot reads its part of a line, writes it back, shows its usage and suggests completions.
A `Value` is one field. `Pair`, `Maybe`, `Words` and `About` join two slots into one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from p2p_universalis.commands import keywords, reader, references, suggest
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.reader import Reader, cut, listed, maybe_cut, required, word
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.commands.suggest import Suggest
from p2p_universalis.rules import Fact, State

Fields = dict[str, Any]


class Stop(NamedTuple):
    """A place in a line where completion has something to say."""

    mark: str  # the separator that leads to it
    suggest: Suggest
    ending: str = ""  # what follows a suggestion that is chosen


class Slot(ABC):
    @abstractmethod
    def usage(self) -> str:
        """Placeholders in capitals, keywords in small letters."""

    @abstractmethod
    def fields(self) -> tuple[str, ...]: ...

    @abstractmethod
    def read(self, reader: Reader, text: str) -> Fields: ...

    @abstractmethod
    def write(self, namer: Namer, action: object) -> str: ...

    @abstractmethod
    def stops(self, mark: str = "", ending: str = "") -> list[Stop]: ...


@dataclass(frozen=True)
class Shape(Slot):
    """Usage and completion alone: for no argument at all, or one that its command reads itself."""

    placeholder: str = ""
    places: tuple[Stop, ...] = ()

    def usage(self) -> str:
        return self.placeholder

    def fields(self) -> tuple[str, ...]:
        return ()

    def read(self, reader: Reader, text: str) -> Fields:
        if text:
            raise Misread(Slip.USAGE)
        return {}

    def write(self, namer: Namer, action: object) -> str:
        return ""

    def stops(self, mark: str = "", ending: str = "") -> list[Stop]:
        return list(self.places) or [Stop(mark, suggest.nothing)]


@dataclass(frozen=True)
class Value(Slot):
    field: str
    placeholder: str
    read_one: Callable[[Reader, str], Any]
    write_one: Callable[[Namer, Any], str] = lambda namer, value: str(value)
    suggestions: Suggest = suggest.nothing
    many: bool = False  # a tuple, with commas between its items

    def usage(self) -> str:
        return self.placeholder

    def fields(self) -> tuple[str, ...]:
        return (self.field,)

    def read(self, reader: Reader, text: str) -> Fields:
        read = partial(self.read_one, reader)
        return {self.field: listed(text, read) if self.many else read(text)}

    def write(self, namer: Namer, action: object) -> str:
        value = getattr(action, self.field)
        items = value if self.many else () if value is None else (value,)
        return ", ".join(self.write_one(namer, item) for item in items)

    def stops(self, mark: str = "", ending: str = "") -> list[Stop]:
        if self.many:
            return [Stop(mark, self.suggestions), Stop(",", self.suggestions)]
        return [Stop(mark, self.suggestions, ending)]


@dataclass(frozen=True)
class Pair(Slot):
    """`LEFT: RIGHT`, or `LEFT vs RIGHT` with a keyword for the mark."""

    left: Slot
    mark: str
    right: Slot

    def usage(self) -> str:
        return self.left.usage() + _spaced(self.mark) + self.right.usage()

    def fields(self) -> tuple[str, ...]:
        return self.left.fields() + self.right.fields()

    def read(self, reader: Reader, text: str) -> Fields:
        left, right = cut(text, self.mark, *self._readers(reader))
        return left | right

    def _readers(self, reader: Reader) -> tuple[Callable[[str], Fields], Callable[[str], Fields]]:
        return partial(self.left.read, reader), partial(self.right.read, reader)

    def write(self, namer: Namer, action: object) -> str:
        mark = _spaced(keywords.shown(self.mark) if self.mark.isalpha() else self.mark)
        left = self.left.write(namer, action)
        return (left + mark if left else mark.lstrip()) + self.right.write(namer, action)

    def stops(self, mark: str = "", ending: str = "") -> list[Stop]:
        between = ": " if self.mark == ":" else " "
        return self.left.stops(mark, between) + self.right.stops(self.mark, ending)


def _spaced(mark: str) -> str:
    return ": " if mark == ":" else f" {mark} "


class Maybe(Pair):
    """A pair whose mark and right side may be left out."""

    def usage(self) -> str:
        opening = "[: " if self.mark == ":" else f" [{self.mark} "
        return f"{self.left.usage()}{opening}{self.right.usage()}]"

    def read(self, reader: Reader, text: str) -> Fields:
        left, right = maybe_cut(text, self.mark, *self._readers(reader))
        return left | (right or {})

    def write(self, namer: Namer, action: object) -> str:
        if self.right.write(namer, action):
            return super().write(namer, action)
        return self.left.write(namer, action)

    def stops(self, mark: str = "", ending: str = "") -> list[Stop]:
        return self.left.stops(mark) + self.right.stops(self.mark, ending)


class Words(Pair):
    """One word, and then the rest."""

    def __init__(self, left: Slot, right: Slot) -> None:
        super().__init__(left, " ", right)

    def usage(self) -> str:
        return f"{self.left.usage()} {self.right.usage()}".strip()

    def read(self, reader: Reader, text: str) -> Fields:
        head, rest = word(text)
        return self.left.read(reader, head) | self.right.read(reader, rest)

    def write(self, namer: Namer, action: object) -> str:
        return f"{self.left.write(namer, action)} {self.right.write(namer, action)}".strip()


class About(Pair):
    """`X: …`. Inside a sentence, `X:` may be left out for the component last spoken of."""

    def __init__(self, suggestions: Suggest, right: Slot) -> None:
        super().__init__(component("component", suggestions), ":", right)

    def read(self, reader: Reader, text: str) -> Fields:
        if reader.subject is not None and ":" not in text:
            return {"component": reader.subject} | self.right.read(reader, text)
        return super().read(reader, text)

    def write(self, namer: Namer, action: Any) -> str:
        right = self.right.write(namer, action)
        if action.component == namer.reader.subject and ":" not in right:
            return right
        return super().write(namer, action)


class AboutIndividual(About):
    """The same, where a template stands for its instance."""

    def read(self, reader: Reader, text: str) -> Fields:
        fields = super().read(reader, text)
        typed = text.partition(":")[0].strip()
        return fields | {"component": reader.individual(fields["component"], typed)}


class AboutTrait(About):
    """The same, where the right side names a trait of X: X is then `Reader.holder`."""

    def read(self, reader: Reader, text: str) -> Fields:
        holder = reader.state.components.get(reader.subject or 0)
        if holder is None or ":" in text:
            holder, text = cut(text, ":", reader.existing, required)
        reader.holder = holder
        return {"component": holder.id} | self.right.read(reader, text)


def text(field: str = "text", placeholder: str = "TEXT", *, optional: bool = False) -> Value:
    return Value(field, placeholder, lambda _reader, typed: typed if optional else required(typed))


def with_why(slot: Slot) -> Maybe:
    return Maybe(slot, ":", text("why", "WHY", optional=True))


def number(field: str, placeholder: str = "N") -> Value:
    return Value(field, placeholder, lambda _reader, typed: reader.number(typed))


def hexadecimal(field: str, placeholder: str) -> Value:
    return Value(
        field, placeholder, lambda _r, typed: reader.hexadecimal(typed), lambda _n, v: v.hex()
    )


def keyword(field: str, among: Iterable[str], *, ignoring: str = "") -> Value:
    """A member of an enum, or a key of a mapping from keywords to the values that they mean."""
    values = dict(among) if isinstance(among, Mapping) else {each: each for each in among}
    names = {value: name for name, value in values.items()}
    return Value(
        field,
        "|".join(values),
        lambda _reader, typed: values[keywords.keyword(typed.rstrip(ignoring), values)],
        lambda _namer, value: keywords.shown(names[value]),
        suggest.words(*values),
    )


def component(field: str, suggestions: Suggest, placeholder: str = "X") -> Value:
    return Value(field, placeholder, Reader.component, Namer.component, suggestions)


def template(field: str, placeholder: str = "X") -> Value:
    return Value(field, placeholder, Reader.template, Namer.component, suggest.TEMPLATES)


def components(field: str, placeholder: str, suggestions: Suggest) -> Value:
    return Value(field, placeholder, Reader.component, Namer.component, suggestions, many=True)


def player(field: str = "seat") -> Value:
    return Value(field, "PLAYER", Reader.player, Namer.player, suggest.players)


def players(field: str) -> Value:
    return Value(field, "PLAYER[, PLAYER…]", Reader.player, Namer.player, suggest.players, True)


def fact(suits: Callable[[State, Fact], bool], suggestions: Suggest) -> Value:
    """The field `fact`. Of several facts with the words typed, one that `suits` is meant."""

    def read(reader: Reader, typed: str) -> int:
        return references.fact(reader.state, typed, partial(suits, reader.state)).id

    return Value("fact", "FACT", read, Namer.fact, suggestions)
