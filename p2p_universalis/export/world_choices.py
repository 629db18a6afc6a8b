"""The worlds that a lobby offers: none, ours, and what the book of a saved game leaves behind."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from p2p_universalis import export, rules
from p2p_universalis.commands import worlds
from p2p_universalis.storage.seats import SavedSeat, saved_seats
from p2p_universalis.table.reading import read
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import titled

_MOST_SEQUELS = 3  # An older game can be exported as JSON, and chosen as a file.


ReadWorld = Callable[[], rules.World | None]
"""It raises `Unusable`, or a `Failure` if a saved game cannot be read."""


def world_choices() -> list[tuple[str, ReadWorld | None]]:
    """The last has no reader: the player is to be asked for a file."""
    return [
        (_("None: start from nothing"), lambda: None),
        *((worlds.blurb(each), partial(worlds.built_in, each)) for each in worlds.BUILT_IN),
        *((text, partial(_world_after, seat)) for text, seat in _sequels()),
        (_("From a file: my own world, or a book in JSON"), None),
    ]


def _sequels() -> list[tuple[str, SavedSeat]]:
    """The latest games that have reached a scene, each with its words for a menu."""
    games: dict[str, SavedSeat] = {}
    for seat in saved_seats():
        if seat.info.scene:
            title = titled(one_line(seat.info.title, 30), seat.info.is_branch)
            games.setdefault(_("A sequel to “{title}”").format(title=title), seat)
    return list(islice(games.items(), _MOST_SEQUELS))


def _world_after(seat: SavedSeat) -> rules.World:
    with read(seat) as table:
        book = export.render(table, export.BookFormat.JSON)
    return worlds.read(book.encode() if isinstance(book, str) else book)
