"""How a line or an intent went."""

from typing import Any

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import Mistake
from p2p_universalis.table.failures import Denied, NotAllowed
from p2p_universalis.words import refusals
from p2p_universalis.words.table import explain

Json = dict[str, Any]


class Answer(Struct, frozen=True, tag_field="part", tag="answer"):
    """`text` is for people, and `data` for programs. A text with a `title` is a page to read."""

    ok: bool = True
    text: str = ""
    data: Json = {}
    title: str = ""
    took: str = ""  # the draft, if it went into the move and can be cleared
    returned: str = ""  # the line of a move that was taken back, for the text box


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
        case Denied():
            return refusal(why.denial, explain(why))
        case str():
            return refusal(why, explain(why))
    name = "".join(f"_{c.lower()}" if c.isupper() else c for c in type(why).__name__)
    return refusal(getattr(why, "kind", name[1:]), explain(why))
