"""What a page shows, as named sections of present/'s data. page/ draws each by its name."""

import time
from functools import lru_cache

from msgspec.structs import replace

from p2p_universalis.present import (
    components,
    composing,
    offers,
    players,
    projector,
    status,
    story,
    talk,
    tenets,
)
from p2p_universalis.present.badges import BADGES
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.intents import Begin, Destination, Open
from p2p_universalis.present.parts import Control, ControlRow, Paragraph, Part, TickRow
from p2p_universalis.present.prose import StoryReader
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind, Phase
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.web import qr
from p2p_universalis.web.allowed import for_a_phone, only_allowed
from p2p_universalis.web.connection import PageConnection
from p2p_universalis.words.i18n import _, speaking
from p2p_universalis.words.lines import clean, one_line

Sections = dict[str, object]

PAGES_AT_ONCE = 4
_MOST_PAGES = 32  # The book has the rest.
_REMARKS = 60


class Screens:
    """The story is worded once for each language, however many pages show it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._onlookers: dict[str, Viewer] = {}
        self._readers: dict[tuple[str, bool], StoryReader] = {}

    def door(self, language: str, claim: str) -> Sections:
        """For someone who has the QR code and no seat."""
        session = self._session
        with speaking(language):
            return {
                "screen": "door",
                "cover": self._cover(),
                "trust": trust(session),
                "claim": claim and _ask_to_hand_back(session.view.name, claim),
            }

    def seat(self, page: PageConnection, viewer: Viewer, bookkeeping: bool) -> Sections:
        """The game is shown only while the guest has a seat in it (G7)."""
        if (standing := viewer.view.standing) is Standing.SEATED:
            return _table(viewer) | _hand(viewer) | self._story(page, bookkeeping)
        with viewer.speaking():
            if standing is Standing.JOINING:
                note = _(
                    "You have asked for a seat. Once a game has begun, the players vote on that "
                    "between scenes. Keep this page open."
                )
                return {"screen": "waiting", "cover": self._cover(), "note": note}
            note = _("You have no seat here now: you left, were turned away, or the seat moved.")
            return {"screen": "gone", "cover": self._cover(), "note": note}

    def room(self, page: PageConnection, invitation: str) -> Sections:
        viewer = self._onlooker(page.language)
        shown = board(viewer, roomy=True)
        parts = [each for each in shown.parts if not _only_for_pressing(each)]
        page.first_page = None  # It keeps to the end.
        sections: Sections = {
            "screen": "room",
            "board": replace(shown, parts=_without_last_gaps(parts), controls=[]),
            "warning": projector.warning(viewer.view),
            "cover": self._cover(),
        }
        if viewer.state.phase is Phase.LOBBY and invitation:
            sections["qr"] = _qr_code(invitation)
        return _table(viewer) | sections | self._story(page, bookkeeping=False)

    def next_change(self) -> float | None:
        """When every page changes though nobody has moved."""
        due = None if self._session.table.broken else status.next_change(self._onlooker("en"))
        return due if due and due >= time.time() else None

    def _cover(self) -> dict[str, str]:
        setup = self._session.table.state.setup
        return {"title": one_line(setup.title), "pitch": clean(setup.pitch)}

    def _onlooker(self, language: str) -> Viewer:
        if language not in self._onlookers:
            view = SeatView(self._session.table)
            view.language = language
            self._onlookers[language] = Viewer(self._session, view)
        return self._onlookers[language]

    def _story(self, page: PageConnection, bookkeeping: bool) -> Sections:
        table, key = self._session.table, (page.language, bookkeeping)
        if table.state.phase is Phase.LOBBY:
            return {"cover": self._cover()}
        if key not in self._readers:
            view = self._onlooker(page.language).view
            self._readers[key] = StoryReader(view, bookkeeping=bookkeeping)
        reader = self._readers[key]
        reader.catch_up()
        latest, earliest = (max(reader.pages - n, 0) for n in (PAGES_AT_ONCE, _MOST_PAGES))
        first = latest if page.first_page is None else min(page.first_page, latest)
        page.first_page = first = max(first, earliest)
        reach = {
            "settled": story.settled(table),
            "pages": list(range(first, reader.pages)),
            "earlier": first > earliest,
            "cut": first == earliest > 0,
        }
        return {"story": reach} | {f"page{n}": reader.page(n) for n in range(first, reader.pages)}


def trust(session: Session) -> str:
    return _(
        "You play through {name}'s laptop. It shows nobody your bids or secrets, but a modified "
        "program could read them, or move in your name. Sit with someone you trust."
    ).format(name=one_line(session.view.name))


def _ask_to_hand_back(owner: str, number: str) -> str:
    return _(
        "A player with that name already sits here. If it is you, ask {name} to hand the seat "
        "back to the phone that shows {number}. If not, choose another name."
    ).format(name=one_line(owner), number=number)


def _only_for_pressing(part: object) -> bool:
    return isinstance(part, TickRow) or (isinstance(part, ControlRow) and not part.lead)


def _without_last_gaps(parts: list[Part]) -> list[Part]:
    """They stood before the buttons."""
    return _without_last_gaps(parts[:-1]) if parts[-1:] == [Paragraph()] else parts


@lru_cache(maxsize=4)
def _qr_code(address: str) -> list[str]:
    return qr.modules(address, margin=3)


def _table(viewer: Viewer) -> Sections:
    return {
        "badges": BADGES,
        "phase": viewer.state.phase,
        "status": status.status(viewer),
        "stage": components.stage(viewer),
        "players": players.roster(viewer),
        "tenets": tenets.tenets(viewer),
    }


@for_viewer
def _hand(viewer: Viewer) -> Sections:
    purposes = [each for each in composing.Purpose if each is not composing.Purpose.NUMBER]
    natural = composing.natural(viewer)
    shown, buttons = for_a_phone(board(viewer, roomy=True)), _buttons(viewer)
    if shown.head:  # It scrolls, so its buttons go where they stay in sight.
        buttons = [*(each for each in shown.controls if each.enabled), *buttons]
        shown = replace(shown, parts=_without_last_gaps(shown.parts), controls=[])
    return {
        "screen": "seat",
        "me": viewer.seat,
        "length": viewer.table.length,
        "wanted": status.wanted(viewer),
        "board": shown,
        "buttons": buttons,
        "talk": {"said": talk.talk(viewer, _REMARKS), "count": viewer.table.remarks},
        "composer": {
            "natural": natural,
            "prompts": {each: composing.prompt(viewer, each) for each in (*purposes, natural)},
            "buys": OfferKind.CHARACTER in viewer.offers,
        },
    }


def _buttons(viewer: Viewer) -> list[Control]:
    """A phone has room for about three, so it gets only what can be pressed, and Pass first."""
    usable = [
        each
        for each in only_allowed(offers.buttons(viewer))
        if each.enabled and each.intent != Open(Destination.MENU)
    ]
    return sorted(usable, key=lambda each: each.intent != Begin(OfferKind.PASS))
