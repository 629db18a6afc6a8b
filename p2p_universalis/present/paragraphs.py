"""What the pages for reading are put together from: the book, the recap and the like."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from types import GeneratorType
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, muted, text
from p2p_universalis.table.values import Passage
from p2p_universalis.words.i18n import speaking
from p2p_universalis.words.lines import Layer, Line, Role
from p2p_universalis.words.story import tell

GAP = Paragraph()


class _HasLanguage(Protocol):
    @property
    def language(self) -> str | None: ...


P = ParamSpec("P")
T = TypeVar("T")
V = TypeVar("V", bound=_HasLanguage)


def for_view(present: Callable[Concatenate[V, P], T]) -> Callable[Concatenate[V, P], T]:
    """Make a function, or a generator, speak the language of its first argument."""

    def lazily(language: str | None, items: Iterator[Any]) -> Iterator[Any]:
        while True:
            with speaking(language):
                if (item := next(items, None)) is None:
                    return
            yield item

    @wraps(present)
    def spoken(view: V, /, *arguments: P.args, **options: P.kwargs) -> T:
        with speaking(view.language):
            made = present(view, *arguments, **options)
        return cast(T, lazily(view.language, made)) if isinstance(made, GeneratorType) else made

    return spoken


def said(words: str, role: Role = Role.PLAIN) -> Paragraph:
    return Paragraph(text(words, role))


def bullet(spans: Text) -> Paragraph:
    return Paragraph(muted("• ") + spans, item=True)


def headed(title: str, paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Nothing at all if there are no paragraphs."""
    for number, paragraph in enumerate(paragraphs):
        if not number:
            yield from (GAP, said(title, Role.HEADING))
        yield paragraph


def story_line(line: Line, most_lines: int | None = None) -> Paragraph:
    unpriced = tuple(span for span in line.spans if span.role is not Role.PRICE)
    return Paragraph(unpriced, item=True, lines=most_lines)


def news_of(passage: Passage) -> list[Line]:
    """What a move did, without headings and without the detail that only an audit wants."""
    return [
        line
        for line in tell(passage.events)
        if line.layer is not Layer.DETAIL and line.spans[0].role is not Role.HEADING
    ]
