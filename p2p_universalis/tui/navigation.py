"""Which screen is up, who owns the session, and the player's preferences."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import TextArea

from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.storage.settings import Settings
from p2p_universalis.table.session import Session
from p2p_universalis.tui import russian_keyboard, themes
from p2p_universalis.tui.widgets.chooser import Chooser, ChooserEntry
from p2p_universalis.tui.widgets.dialog import Dialog
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.tui.widgets.text import inert, plain
from p2p_universalis.tui.widgets.textual_private import SturdyApp, deafen
from p2p_universalis.words import i18n
from p2p_universalis.words.i18n import LANGUAGES, N_, _

Opening = Callable[[], Awaitable[Session]]
MakeCoach = Callable[[Session], Widget]
_CAPACITY = 20_000  # characters in a box that names no `capacity`: twice the longest move


class WaitingScreen(SteadyScreen[None]):
    """What shows while a table opens or closes."""

    DEFAULT_CSS = "WaitingScreen { content-align: center middle; color: $text-muted; }"

    def render(self) -> str:
        return _("One moment…")


class Navigator(SturdyApp):
    """Shows the lobby, or goes straight to the table that `opening` opens.

    `typed` holds the "code", "name" and "address" of an `opening` that joins, for a second try.
    """

    TITLE = "Universalis"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", N_("Quit"), show=False, priority=True),
        Binding("ctrl+p", "command_palette", N_("Menu"), show=False, priority=True),
    ]

    def __init__(
        self, opening: Opening | None = None, typed: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.settings = Settings.load(LANGUAGES)
        self.session: Session | None = None
        self._viewer: Viewer | None = None
        self.failed = False
        """The latest table that was asked for could not be opened."""
        self.last_folder: Path | None = None
        self._opening, self._typed = opening, typed
        self._early_text = "" if opening else None
        """What is typed while the program starts, for the table's text box."""
        self._make_screen: Callable[[], Screen[Any]] | None = None
        self._moving = asyncio.Lock()
        self._moves_due = 0
        self.is_clearing = False
        """The screens are being taken down, and a new one will follow."""
        self._told_of_garbling = False
        self._arriving: list[Session] = []
        self._closing_session: asyncio.Future[None] | None = None
        if self.settings.language and not os.environ.get("UNIVERSALIS_LANGUAGE"):
            i18n.set_language(self.settings.language)
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.start_with_theme(self.settings.theme)

    @property
    def viewer(self) -> Viewer:
        """This terminal at the open table. It outlasts a change of language."""
        assert self._viewer
        return self._viewer

    # The screens import this module, so a subclass says which they are.

    def lobby_screen(self) -> Screen[Any]:
        raise NotImplementedError

    def table_screen(self, viewer: Viewer, coach: MakeCoach | None) -> Screen[Any]:
        raise NotImplementedError

    def offer_retry(
        self, failure: Failure | NetworkFailure, opening: Opening, typed: Mapping[str, str] | None
    ) -> None:
        raise NotImplementedError

    def invite_phones(self, session: Session) -> None:
        raise NotImplementedError

    def get_default_screen(self) -> Screen[None]:
        return WaitingScreen(id="_default")

    def on_mount(self) -> None:
        self._move(self._opening, typed=self._typed)

    async def on_unmount(self) -> None:
        await self._close_session()
        for session in self._arriving:
            await session.close()

    # Going from screen to screen. These return at once, so any handler may call them.

    def open_table(self, opening: Opening, coach: MakeCoach | None = None) -> None:
        """Close the present table, if any, and sit down at another."""
        self._move(opening, coach)

    def sit_down(self, session: Session) -> None:
        """Take over a session that is already open."""

        async def opening() -> Session:
            self._arriving.remove(session)
            return session

        self._arriving.append(session)
        self._move(opening)

    def open_seat(self, seat: SavedSeat) -> None:
        self._move(partial(Session.resume, seat))

    def leave_table(self) -> None:
        self._move(None)

    def _move(
        self,
        opening: Opening | None,
        coach: MakeCoach | None = None,
        typed: Mapping[str, str] | None = None,
    ) -> None:
        async def move() -> None:
            self._make_screen = None
            await self._close_session()
            if opening is None:
                await self._show(self.lobby_screen)
                return
            try:
                self.session = await opening()
            except (Failure, NetworkFailure) as failure:
                self.failed, self._early_text = True, None
                await self._show(self.lobby_screen)
                self.offer_retry(failure, opening, typed)
            else:
                self.failed = False
                if self.session.info.folder:
                    from p2p_universalis import bundles  # Its ciphers would slow every start.

                    bundles.resume_watching(self.session)
                # A learner plays one seat, and the companions play the others.
                self._viewer = Viewer(self.session, self.session.view if coach else None)
                await self._show(partial(self.table_screen, self._viewer, coach))
                self._early_text = None  # A spectator has no text box.
                await self._serve_phones(self.session)

        self._replace_screens(move)

    def take_early_text(self) -> str:
        text, self._early_text = self._early_text, None
        return (text or "").lstrip()

    def _keep_early(self, event: events.Event) -> bool:
        """Enter only ends a line: nothing is sent by a player who has not seen the table yet."""
        if self._early_text is None:
            return False
        match event:
            case events.Key(key="backspace"):
                self._early_text = self._early_text[:-1]
            case events.Key(key="enter"):
                self._early_text += "\n"
            case events.Key(is_printable=True, character=str(text)) | events.Paste(text=text):
                self._early_text += text
            case _:
                return False
        return True

    async def _serve_phones(self, session: Session) -> None:
        if session.wants_phones:
            self.invite_phones(session)
        elif session.expects_phones:
            from p2p_universalis.web.server import serve  # aiohttp would slow every start.

            await serve(session)

    def redraw(
        self,
        instead: Callable[[], Screen[Any]] | None = None,
        over: Callable[[], Screen[Any]] | None = None,
    ) -> None:
        """Build the screen anew around the same session, or show another `instead` for now."""

        async def show() -> None:
            await self._push(instead or self._make_screen or self.lobby_screen)
            if over:
                await self._push(over)

        for screen in self.screen_stack:
            if isinstance(screen, Dialog):
                screen.put_aside()
        self._replace_screens(show)

    async def _push(self, make_screen: Callable[[], Screen[Any]]) -> None:
        await self.push_screen(make_screen())

    def _replace_screens(self, show_next: Callable[[], Awaitable[None]]) -> None:
        async def replace() -> None:
            try:
                async with self._moving:
                    await self._clear()
                    await show_next()
            finally:
                self._moves_due -= 1

        self._moves_due += 1
        for screen in self.screen_stack[1:]:
            deafen(screen)
        with i18n.speaking(None):  # The new screen must not inherit one seat's language.
            self.run_worker(replace(), group="moving", description="moving")

    async def _clear(self) -> None:
        self.is_clearing = True
        try:
            while len(self.screen_stack) > 1:
                if self.screen.is_mounted:
                    await self.pop_screen()
                else:  # Its widgets would be taken from under it as it is built.
                    await asyncio.sleep(0.01)
        finally:
            self.is_clearing = False

    async def _show(self, make_screen: Callable[[], Screen[Any]]) -> None:
        self._make_screen = make_screen
        await self._push(make_screen)

    async def _close_session(self) -> None:
        # Shielded: quitting in the middle of leaving must still let the session finish closing.
        if self.session:
            self._closing_session = asyncio.ensure_future(self.session.close())
            self.session = self._viewer = None
        if self._closing_session:
            await asyncio.shield(self._closing_session)

    # Preferences

    def remember_name(self, name: str) -> None:
        self.settings.name = name
        self.settings.save()

    def set_language(self, code: str) -> None:
        """Switch at once: the screen is built anew, around the same session."""
        i18n.set_language(code)
        if self._viewer and self._viewer.view.language:
            self._viewer.view.language = None
        self.settings.language = code
        self.settings.save()
        self.redraw()

    def action_next_language(self) -> None:
        codes = list(LANGUAGES)
        self.set_language(codes[(codes.index(i18n.language()) + 1) % len(codes)])

    def action_toggle_dark(self) -> None:
        self.theme = self.settings.theme = "light" if self.current_theme.dark else "dark"
        self.settings.save()

    def preferences(self) -> Iterable[ChooserEntry[Callable[[], object]]]:
        for code, name in LANGUAGES.items():
            if code != i18n.language():
                switch = partial(self.set_language, code)
                yield ChooserEntry(plain(name), switch, help=_("Change the language"))
        other = _("Light theme") if self.current_theme.dark else _("Dark theme")
        yield ChooserEntry(plain(other), self.action_toggle_dark, help=_("Change the colours"))
        yield ChooserEntry(plain(_("Quit")), self.exit, help=_("Close the program"))

    # Textual's own behaviour, in the player's language and layout

    def action_command_palette(self) -> None:
        if self._moves_due or not self.screen.is_mounted:
            return
        if menu := getattr(self.screen, "action_menu", None):
            menu()
        elif not self.screen.is_modal:
            asking = Chooser(_("What would you like to do?"), [*self.preferences()])
            self.push_screen(asking, self._prefer)

    def _prefer(self, picked: ChooserEntry[Callable[[], object]] | None) -> None:
        if picked:
            picked.value()

    def garbled_input(self) -> None:
        if not self._told_of_garbling:
            self._told_of_garbling = True
            advice = _(
                "Your terminal sends letters that cannot be read, so they were left out. Set its "
                "encoding to UTF-8."
            )
            self.notify(advice, severity="warning", timeout=20)

    def action_help_quit(self) -> None:
        self.notify(_("To quit, press Ctrl+Q."))

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """A toast may quote a player, so `markup` is ignored."""
        super().notify(
            inert(message), title=inert(title), severity=severity, timeout=timeout, markup=False
        )

    def post_message(self, message: Message) -> bool:
        # Here rather than in a handler, which would first wait its turn behind a catch-up.
        if isinstance(message, events.Key | events.MouseDown) and self.session:
            self.session.table.make_way()
        return super().post_message(message)

    def _has_room_for(self, pasted: str) -> bool:
        """A box with a whole book in it would take a second over each key."""
        box = self.focused
        held = box.text if isinstance(box, TextArea) else ""
        if len(held) + len(pasted) <= (limit := getattr(box, "capacity", _CAPACITY)):
            return True
        why = _("That was not pasted: this box holds {limit} characters. Paste a shorter part.")
        self.notify(why.format(limit=limit), severity="warning")
        return False

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not self.screen_stack:
            return  # It came as the program was ending.
        if isinstance(event, events.Paste) and not self._has_room_for(event.text):
            return
        if self._keep_early(event):
            return
        if isinstance(event, events.MouseDown) and not event.is_forwarded:
            under, _offset = self.screen.get_widget_and_offset_at(event.x, event.y)
            if under and not under.is_attached:
                return  # Removed, but not yet painted over.
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and russian_keyboard.may_differ(event.key)
        ):
            field, key = self.focused, event.key
            chord = "+" in key.removeprefix("shift+")
            if chord or not (field and field.check_consume_key(key, event.character)):
                event.key = russian_keyboard.latin_key(key, self.active_bindings)
        if isinstance(event, events.Key) and not event.is_forwarded and self.screen_stack:
            top = self.screen
            if isinstance(top, Dialog) and top.keep_for_later(event):
                return
        await super().on_event(event)


def app_of(widget: Widget) -> Navigator:
    assert isinstance(widget.app, Navigator)
    return widget.app
