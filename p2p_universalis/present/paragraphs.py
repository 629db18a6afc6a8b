"""What the pages for reading are put together from: the book, the recap and the like."""

from collections.abc import Iterable, Iterator

from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, muted, text
from p2p_universalis.table.values import Passage
from p2p_universalis.words.lines import Layer, Line, Role
from p2p_universalis.words.story import tell

GAP = Paragraph()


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
