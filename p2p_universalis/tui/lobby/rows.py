"""How a table nearby and a saved game read in the lobby's lists."""

import time
from contextlib import suppress

from textual.content import Content

from p2p_universalis.network.adverts import WIRE_VERSION, Advert
from p2p_universalis.table.home import SavedSeat
from p2p_universalis.table.troubles import SeatDamaged, TooNew
from p2p_universalis.tui.common import plain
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
    papers = seat.papers
    if papers.ended:
        progress = _("finished")
    elif papers.scene:
        progress = _("at scene {number}").format(number=papers.scene)
    else:
        progress = _("no scenes yet")
    if papers.local:
        who = _("one laptop: {names}").format(names=", ".join(papers.players))
    elif papers.spectator:
        who = _("watching as {name}").format(name=papers.name)
    elif others := [name for name in papers.players if name != papers.name]:
        who = _("you are {name}; also {others}").format(name=papers.name, others=", ".join(others))
    else:
        who = _("you are {name}").format(name=papers.name)
    heading = _heading(titled(papers.title, papers.is_branch), _day(papers.opened), f"#{seat.id}")
    return Content("\n").join([heading, _details([who, progress])])


def unreadable_card(trouble: SeatDamaged | TooNew) -> Content:
    why = _("Saved by a newer version") if isinstance(trouble, TooNew) else _("Cannot be read")
    return Content("\n").join([plain(f"✗ {why}", "bold"), _details([trouble.path.parent.name])])


def _heading(title: str, *marks: str) -> Content:
    return Content.assemble(plain(title, "bold"), "  ", _details(list(marks)))


def _details(parts: list[str]) -> Content:
    return plain(" · ".join(filter(None, parts)), "dim")


def _day(moment: float) -> str:
    with suppress(OverflowError, OSError, ValueError):
        return time.strftime("%Y-%m-%d", time.localtime(moment))
    return ""
