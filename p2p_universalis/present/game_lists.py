"""How tables nearby and saved games are listed: in the lobbies, and by `universalis tables`."""

import time
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from p2p_universalis.network.discovery.adverts import WIRE_VERSION, Advert
from p2p_universalis.rules import fold
from p2p_universalis.storage.failures import TooNew
from p2p_universalis.storage.seats import SavedSeat, SeatFailure
from p2p_universalis.words.i18n import LANGUAGES, _, ngettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import titled


class ListedGame(Struct, frozen=True):
    title: str
    marks: list[str]
    """What tells games of the same title apart."""
    details: list[str]
    pitch: str = ""
    sentence: str = ""
    """All of it in one line, for a screen reader."""


def search_tables(adverts: Iterable[Advert], wanted: str = "") -> list[Advert]:
    """The tables that hold each word of a search, those that can be joined first."""

    def matches(advert: Advert) -> bool:
        game = table_nearby(advert)
        shown = fold(" ".join([game.title, *game.marks, *game.details, game.pitch]))
        return all(word in shown for word in fold(wanted).split())

    found = filter(matches, adverts)
    return sorted(found, key=lambda a: (not a.open, a.started, a.title.casefold(), a.table))


def table_nearby(advert: Advert) -> ListedGame:
    players = ngettext("{count} player", "{count} players", advert.seats)
    details = [
        _openness(advert),
        players.format(count=advert.seats),
        LANGUAGES.get(advert.language, advert.language),
    ]
    title, marks = titled(advert.title, advert.branch), [advert.host, f"#{advert.table.hex()[:6]}"]
    return ListedGame(title, marks, details, one_line(advert.pitch), _table_sentence(advert))


def _table_sentence(advert: Advert) -> str:
    text = _("Nearby: “{title}”, {id}, hosted by {name}, players: {seats}, language: {language}.")
    described = text.format(
        title=advert.title,
        id=advert.table.hex()[:6],
        name=advert.host or "?",
        seats=advert.seats,
        language=advert.language or "?",
    )
    branch = _("It is a branch of another game.") if advert.branch else ""
    full = "" if advert.open else _("No seat is free.")
    return " ".join(filter(None, [described, branch, full, advert.pitch]))


def _openness(advert: Advert) -> str:
    if advert.version != WIRE_VERSION:
        return "× " + _("another version")
    if not advert.open:
        return "× " + _("no free seats")
    return "◐ " + _("playing, seats free") if advert.started else "● " + _("open to join")


def saved_game(seat: SavedSeat) -> ListedGame:
    info = seat.info
    if info.ended:
        progress = _("finished")
    elif info.scene:
        progress = _("at scene {number}").format(number=info.scene)
    else:
        progress = _("no scenes yet")
    if info.local:
        who = _("one laptop: {names}").format(names=", ".join(info.players))
    elif info.spectator:
        who = _("watching as {name}").format(name=info.name)
    elif others := [name for name in info.players if name != info.name]:
        who = _("you are {name}; also {others}").format(name=info.name, others=", ".join(others))
    else:
        who = _("you are {name}").format(name=info.name)
    title, marks = titled(info.title, info.is_branch), [_day(info.opened), f"#{seat.id}"]
    return ListedGame(title, marks, [who, progress], sentence=_seat_sentence(seat))


def _seat_sentence(seat: SavedSeat) -> str:
    info = seat.info
    reached = _("at scene {number}") if info.scene else _("before the first scene")
    text = _("“{title}”, {id}, as {name}, {reached}. At the table: {names}.").format(
        title=info.title,
        id=seat.id,
        name=info.name,
        reached=_("played to its end") if info.ended else reached.format(number=info.scene),
        names=", ".join(info.players),
    )
    return titled(text, info.is_branch)


def unreadable_game(failure: SeatFailure) -> ListedGame:
    why = _("Saved by a newer version") if isinstance(failure, TooNew) else _("Cannot be read")
    return ListedGame(f"✗ {why}", [], [failure.path.parent.name])


def _day(moment: float) -> str:
    with suppress(OverflowError, OSError, ValueError):
        return time.strftime("%Y-%m-%d", time.localtime(moment))
    return ""
