"""The book as one HTML page that needs no other file, no network and no script."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from p2p_universalis.export import chart, link_map
from p2p_universalis.export.chapters import stretches
from p2p_universalis.present import badges
from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import Book, links
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _


def page(book: Book) -> str:
    labels = {card.id: card.label for card in book.cast}
    seats = {player.name: player.seat % len(badges.BADGES) for player in book.players}
    figures = {"chart": chart.chart(book), "rings": link_map.rings(book), "links": links(book)}
    return _template().render(book=book, labels=labels, seats=seats, **figures)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("p2p_universalis.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(_=_, captions=captions, terms=terms, plot=chart)
    environment.globals.update(badges=badges.BADGES, stretches=stretches, map_width=link_map.WIDTH)
    return environment.get_template("page.html")
