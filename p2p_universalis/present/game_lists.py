"""How a table nearby and a saved game read in the lobby's lists."""

import time
from contextlib import suppress

from textual.content import Content

from p2p_universalis.network.discovery.adverts import WIRE_VERSION, Advert
from p2p_universalis.storage.failures import SeatDamaged, TooNew
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import LANGUAGES, _, ngettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import titled

_PITCH_WIDTH = 100


def table_card(advert: Advert, *, whole: bool = False) -> Content:
    """The host and the short id tell tables of the same title apart."""
    players = ngettext("{count} player", "{count} players", advert.seats)
    details = [
        _openness(advert),
        players.format(count=advert.seats),
        LANGUAGES.get(advert.language, advert.language),
    ]
    title = titled(advert.title, advert.branch)
    lines = [_heading(title, advert.host, f"#{advert.table.hex()[:6]}"), _details(details)]
    if advert.pitch:
        lines.append(plain(one_line(advert.pitch, None if whole else _PITCH_WIDTH), "italic"))
    return Content("\n").join(lines)


def table_text(advert: Advert) -> str:
    """What the filter searches."""
    return table_card(advert, whole=True).plain


def _openness(advert: Advert) -> str:
    if advert.version != WIRE_VERSION:
        return "× " + _("another version")
    if not advert.open:
        return "× " + _("no free seats")
    return "◐ " + _("playing, seats free") if advert.started else "● " + _("open to join")


def seat_card(seat: SavedSeat) -> Content:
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
    heading = _heading(titled(info.title, info.is_branch), _day(info.opened), f"#{seat.id}")
    return Content("\n").join([heading, _details([who, progress])])


def unreadable_card(failure: SeatDamaged | TooNew) -> Content:
    why = _("Saved by a newer version") if isinstance(failure, TooNew) else _("Cannot be read")
    return Content("\n").join([plain(f"✗ {why}", "bold"), _details([failure.path.parent.name])])


def _heading(title: str, *marks: str) -> Content:
    return Content.assemble(plain(title, "bold"), "  ", _details(list(marks)))


def _details(parts: list[str]) -> Content:
    return plain(" · ".join(filter(None, parts)), "dim")


def _day(moment: float) -> str:
    with suppress(OverflowError, OSError, ValueError):
        return time.strftime("%Y-%m-%d", time.localtime(moment))
    return ""
