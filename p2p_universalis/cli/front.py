"""What the two line-by-line front ends, headless and plain, are told."""

from dataclasses import dataclass, field
from typing import Protocol

from p2p_universalis import rules
from p2p_universalis.cli.lines import Unreadable
from p2p_universalis.cli.output import Json
from p2p_universalis.commands import Mistake
from p2p_universalis.commands.results import MAX_LINE
from p2p_universalis.table.failures import Denied, NotAllowed
from p2p_universalis.table.session import Session
from p2p_universalis.words import refusals
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


@dataclass(frozen=True)
class Answer:
    """How one line of input went. `text` is for people, `data` for programs."""

    ok: bool = True
    text: str = ""
    data: Json = field(default_factory=dict)


class Front(Protocol):
    patient: bool
    """Whether lines wait for a seat to be granted, rather than being refused meanwhile."""

    def opened(self, session: Session) -> None: ...

    def story(self, session: Session, numbers: range) -> None:
        """These passages are new."""

    def state(self, session: Session) -> None:
        """Anything may have changed, or nothing."""

    def news(self, event: str, text: str, data: Json) -> None: ...

    def answer(self, number: int | None, answer: Answer) -> None:
        """`number` counts lines of input. It is None if a table could not be opened."""


def refusal(kind: str, text: str) -> Answer:
    return Answer(False, text, {"kind": kind})


def refused(why: object, state: rules.State | None = None, seat: int | None = None) -> Answer:
    """Any layer's reason as an answer, with a `kind` that does not depend on the language."""
    match why:
        case NotAllowed():
            return refused(why.refusal, state, seat)
        case rules.Refusal():
            data = {"kind": why.reason.value, "rule": why.rule}
            return Answer(False, refusals.explain(why, state, seat), data)
        case Mistake():
            return Answer(False, why.message, {"kind": why.kind, "candidates": why.candidates})
        case Unreadable.TOO_LONG:
            text = _("That line is longer than {limit} characters. Send it in parts.")
            return refusal(Unreadable.TOO_LONG, text.format(limit=MAX_LINE))
        case Unreadable.NOT_TEXT:
            text = _("That line is not UTF-8 text. Save or send it as UTF-8.")
            return refusal(Unreadable.NOT_TEXT, text)
        case Denied():
            return refusal(why.denial, explain(why))
        case str():
            return refusal(why, explain(why))
    name = "".join(f"_{c.lower()}" if c.isupper() else c for c in type(why).__name__)
    return refusal(getattr(why, "defect", name[1:]), explain(why))
