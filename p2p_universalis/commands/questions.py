"""What a move asks its player, as plain data that any front end can draw."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands.reader import tidy
from p2p_universalis.words.i18n import _

T = TypeVar("T", covariant=True)


class Incomplete(Exception):
    """The answers to a form mean nothing yet. It carries a message for the player."""


class Label(NamedTuple):
    text: str
    detail: str = ""
    component: int | None = None


class StepOption(Struct, Generic[T], frozen=True):
    label: str
    value: T
    note: str = ""  # its price
    help: str = ""
    detail: str = ""  # less important words that follow the label
    component: int | None = None  # the one that the option stands for, if any

    @property
    def text(self) -> str:
        return " · ".join(filter(None, (self.label, self.detail)))


class Writing(Struct, frozen=True):
    name: str
    label: str
    example: str = ""
    optional: bool = False
    read: Callable[[str], object] = str  # from the text to the value of the field


class Number(Struct, frozen=True):
    name: str
    label: str
    initial: str = ""
    secret: bool = False


class Picking(Struct, frozen=True):
    """One of the options; with `many`, a tuple of any number of them."""

    name: str
    label: str
    options: Callable[[], Sequence[StepOption[Any]]]
    initial: Any = None
    many: bool = False
    nothing: str = ""  # what it shows while it holds None, or no option at all


Field = Writing | Number | Picking


class Form(Struct, frozen=True):
    """Fields to fill in. One with no fields asks only for confirmation."""

    title: str
    make: Callable[[dict[str, Any]], rules.Action]
    fields: Sequence[Field] = ()
    about: str = ""
    verb: str = ""  # for its button, if "Play it" would not do
    priced: bool = True  # whether to show the price while it is filled in

    def action(self, answers: Mapping[str, Any], blank: str = "") -> rules.Action:
        """The action for what was typed and picked, by field name. May raise `Incomplete`.

        `blank` stands in for a required text that is still empty, so that it can be priced.
        """
        values = {}
        for field in self.fields:
            if isinstance(field, Picking):
                values[field.name] = answers.get(field.name, field.initial)
            elif isinstance(field, Writing):
                text = tidy(answers.get(field.name, ""))
                values[field.name] = field.read(text if field.optional else text or blank)
            elif (number := whole_number(answers.get(field.name, field.initial))) is not None:
                values[field.name] = number
            else:
                raise Incomplete(_("Type a whole number, in digits."))
        return self.make(values)


class Step(Struct, frozen=True):
    """A list to choose from. Call the value of the chosen option for what comes next."""

    title: str
    options: Sequence[StepOption[Callable[[], "Next"]]]


Next = Step | Form | rules.Action


class Asked(NamedTuple):
    """Who is asked, and about which offer."""

    state: rules.State
    seat: int
    offer: rules.Offer


class Question(NamedTuple):
    """Narrows an offer's choices down. Those with the same `key` are one answer."""

    text: str  # untranslated
    key: Callable[[Any], Hashable]
    label: Callable[[Asked, Any], Label | str]


class FormPlan(Struct, frozen=True):
    """How an offer becomes an action: questions that leave one choice, then fields to fill in.

    Its functions get the chosen action, or the motion inside it.
    """

    questions: tuple[Question, ...] = ()
    fields: Callable[[Asked, Any], Sequence[Field]] = lambda asked, action: ()
    confirm: bool = False  # even with nothing to fill in: a slip of the hand would cost too much
    priced: bool = True
    title: Callable[[Asked, Any], str] | None = None  # by default, the component and the player
    about: Callable[[Asked, Any], str] | None = None  # a line above the help
    likeliest: Callable[[Asked, Any], bool] = lambda asked, action: False  # is listed first
    # From the chosen action and the answers, if the fields are not the action's own.
    make: Callable[[Asked, Any, dict[str, Any]], rules.Action] | None = None
    own_step: Callable[[Asked], Step] | None = None  # replaces all of the above


def whole_number(text: str) -> int | None:
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None
