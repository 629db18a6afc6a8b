"""What an action has to ask its player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from p2p_universalis import rules
from p2p_universalis.tui.widgets.chooser import Option


@dataclass(frozen=True)
class Writing:
    name: str
    label: str
    example: str = ""
    optional: bool = False


@dataclass(frozen=True)
class Number:
    name: str
    label: str
    initial: str = ""
    secret: bool = False


@dataclass(frozen=True)
class Picking:
    """One of the options; with `many`, a tuple of any number of them."""

    name: str
    label: str
    options: Callable[[], Sequence[Option[Any]]]
    initial: Any = None
    many: bool = False
    nothing: str = ""
    """What it shows while it holds None, or no option at all."""


Field = Writing | Number | Picking


@dataclass(frozen=True)
class Questions:
    """A form. `make` raises Incomplete if the answers mean nothing."""

    title: str
    make: Callable[[dict[str, Any]], rules.Action]
    fields: Sequence[Field] = field(default_factory=tuple)
    about: str = ""
    verb: str = ""


class Incomplete(Exception):
    """Carries a message for the player."""


def whole_number(text: str) -> int | None:
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def faces(text: str) -> tuple[int, ...] | None:
    """The faces of real dice. A d10 shows its ten as 0."""
    numbers = [whole_number(word) for word in text.replace(",", " ").split()]
    return None if None in numbers or not numbers else tuple(each or 10 for each in numbers)
