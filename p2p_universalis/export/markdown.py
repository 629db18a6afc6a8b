"""The book in CommonMark, with one table in GitHub's dialect."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from p2p_universalis.export.chapters import Stretch, stretches
from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import (
    Book,
    BookCard,
    BookFact,
    BookParagraph,
    Voice,
    links,
)
from p2p_universalis.rules import FactKind
from p2p_universalis.words.i18n import pgettext
from p2p_universalis.words.lines import Role, Span

# Marks that count anywhere, those of the dialects included, and what would become a link.
_MARKS = re.compile(r"[\\`*_\[\]{}<>&#|~$^@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LINE_MARKS = re.compile(r"^(\d*(?=[.)])|(?=[-+=:]))")


def markdown(book: Book) -> str:
    return "\n\n".join(filter(None, _blocks(book))) + "\n"


def escape(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", text)


def _blocks(book: Book) -> Iterator[str]:
    yield f"# {escape(captions.title(book))}"
    yield _block(escape(book.pitch))
    yield escape(captions.told_by(book))
    if book.tenets or book.house_rules:
        yield f"## {captions.heading('tenets')}"
        note = captions.house_rule_note()
        given = [f"- {_block(escape(rule))} *({note})*" for rule in book.house_rules]
        yield "\n".join([*given, *map(_fact, book.tenets)])
    if book.opening:
        yield f"## {captions.heading('opening')}"
        yield from _paragraphs(book.opening, book.mechanics)
    for scene in book.scenes:
        yield f"## {escape(captions.scene_title(scene))}"
        yield f"*{escape(captions.scene_frame(scene))}*"
        for stretch in stretches(scene):
            yield from _stretch(stretch, book.mechanics)
    yield f"*{captions.closing(book)}*"
    yield captions.story_order(book)
    labels = {card.id: card.label for card in book.cast}
    if ties := [f"{labels[tie.one]} → {tie.words} → {labels[tie.other]}" for tie in links(book)]:
        yield f"## {captions.heading('links')}"
        yield "\n".join(f"- {_block(escape(tie))}" for tie in ties)
    if book.cast:
        yield f"## {captions.heading('cast')}"
        for _name, cards in captions.groups(book.cast):
            for card in cards:
                yield from _card(card, labels)
    if world := [fact for fact in book.facts if fact.kind is FactKind.WORLD]:
        yield f"## {captions.heading('world')}"
        yield "\n".join(map(_fact, world))
    if any(player.history for player in book.players):
        yield f"## {captions.heading('coins')}"
        yield _coins(book)
    if book.cut_scenes:
        yield f"## {captions.heading('cut')}"
        yield captions.cut_note()
        for cut in book.cut_scenes:
            yield f"### {captions.scene_name(cut.scene)}"
            yield from _paragraphs(cut.paragraphs, book.mechanics)
    yield "---"
    yield book.credit


def _block(text: str) -> str:
    """Escaped text whose lines cannot begin a list, a heading or code, and keep their breaks."""
    parts = (part.strip().split("\n") for part in re.split(r"\n\s*\n", text))
    return "\n\n".join(
        "\\\n".join(_LINE_MARKS.sub(r"\1\\", line.strip()) for line in lines) for lines in parts
    )


def _spans(spans: Sequence[Span]) -> str:
    runs = [
        (paid, escape("".join(span.text for span in run)))
        for paid, run in groupby(spans, key=lambda span: span.role is Role.FACT)
    ]
    texts = ["", *(text for _paid, text in runs), ""]
    return "".join(
        _strong(text, texts[index][-1:], texts[index + 2][:1]) if paid else text
        for index, (paid, text) in enumerate(runs)
    )


def _strong(text: str, before: str, after: str) -> str:
    def mark(words: re.Match[str]) -> str:
        # Stars do not count between a letter and punctuation; the tag always does.
        edges = ((words[0][0], before), (words[0][-1], after))
        stars = all(inner.isalnum() or outer in " \n.,;:!?()" for inner, outer in edges)
        return f"**{words[0]}**" if stars else f"<strong>{words[0]}</strong>"

    return re.sub(r"\S(?:.*\S)?", mark, text)


def _stretch(stretch: Stretch, mechanics: bool) -> Iterator[str]:
    if clash := stretch.complication:
        yield f"### {escape(captions.clash(clash))}"
        yield "" if mechanics else escape(captions.aim(clash))
    yield from _paragraphs(stretch.paragraphs, mechanics)
    if clash:
        yield "" if mechanics else _block(escape(captions.winners(clash)))
        yield from _paragraphs(stretch.outcome, mechanics)
        yield "" if clash.ended is None else "⁂"


def _paragraphs(paragraphs: Iterable[BookParagraph], tellers: bool) -> Iterator[str]:
    for paragraph in paragraphs:
        text = _spans(paragraph.spans)
        if tellers and paragraph.by and paragraph.voice is not Voice.MECHANICS:
            text = f"{escape(paragraph.by)}: {text}"
        text = _block(text)
        if paragraph.struck:
            text = f"*({captions.struck_out()})* {text}"
        yield re.sub("(?m)^", "> ", text) if paragraph.voice is Voice.MECHANICS else text


def _fact(fact: BookFact) -> str:
    return f"- {_block(escape(fact.text))} *({escape(captions.fact_note(fact))})*"


def _card(card: BookCard, labels: dict[int, str]) -> Iterator[str]:
    yield f"### {escape(card.label)}"
    template = captions.instance_of(labels[card.template]) if card.template else ""
    about = (captions.what(card), template, captions.importance(card))
    yield _block(escape(" · ".join(filter(None, about))))
    traits = (*captions.traits(card.traits), *card.linked)
    yield "\n".join(f"- {_block(escape(trait))}" for trait in traits)
    yield escape(captions.former_traits(card))
    yield escape(captions.formerly(card))
    yield escape(f"{captions.maker(card)}. {captions.appearances(card)}.")


def _coins(book: Book) -> str:
    """Everybody's coins as each part of the game closed."""
    rows = [[pgettext("book", "At the close of"), *(escape(p.name) for p in book.players)]]
    rows.append([":--", *("--:" for _player in book.players)])
    for number, end in enumerate([*(scene.opened for scene in book.scenes), book.moves + 1]):
        rows.append([captions.scene_name(number) if number else captions.heading("tenets")])
        for player in book.players:
            known = bisect_left(player.history, (end, 0))
            rows[-1].append(str(player.history[known - 1][1]) if known else "")
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
