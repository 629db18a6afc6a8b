"""The book as one HTML page that needs no other file, no network and no script."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from p2p_universalis.export import captions, chart
from p2p_universalis.export.book import Book
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _


def page(book: Book) -> str:
    environment = Environment(
        loader=PackageLoader("p2p_universalis.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(_=_, captions=captions, terms=terms, plot=chart)
    labels = {card.id: card.label for card in book.cast}
    template = environment.get_template("page.html")
    return template.render(book=book, chart=chart.chart(book), labels=labels)
