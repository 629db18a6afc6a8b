"""Every use of Textual's private API. tests/tui_widgets fails when Textual changes any of it."""

import asyncio
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any
from weakref import WeakSet

from textual import events, widgets
from textual._xterm_parser import XTermParser
from textual.actions import ActionParseResult
from textual.app import App, ComposeResult
from textual.await_complete import AwaitComplete
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets._footer import FooterKey

from p2p_universalis.tui.terminal import Terminal
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.words.i18n import _

_deaf = WeakSet[Screen[Any]]()


class _StylesheetParsedOnce(Stylesheet):
    """Textual's own forgets all that it has parsed at the start, and for each screen's file."""

    def set_variables(self, variables: dict[str, str]) -> None:
        if variables != self._variables:
            super().set_variables(variables)

    def reparse(self) -> None:
        self.parse()


class SturdyApp(App[None]):
    """Outlives its errors and its terminal's, and ignores what a closed screen still has to say."""

    def start_with_theme(self, name: str) -> None:
        """Call it before the application runs."""
        self.theme = name
        self.stylesheet = _StylesheetParsedOnce(variables=self.get_css_variables())

    def survives(self, error: Exception) -> bool:
        """Deal with an unexpected error. If this returns False, the application ends."""
        return False

    def garbled_input(self) -> None:
        """The terminal has sent bytes that are no text."""

    def _handle_exception(self, error: Exception) -> None:
        if not self.survives(error):
            super()._handle_exception(error)

    async def _dispatch_message(self, message: Message) -> None:
        # An error would end the queue that it came from, and this one cannot be built anew.
        try:
            await super()._dispatch_message(message)
        except Exception as error:
            if not self.survives(error):
                raise

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which may hold a key or a sealed bid.
        from rich.traceback import Traceback  # Slow to load, and only a crash needs it.

        self.panic(Traceback(show_locals=False))

    async def _shutdown(self) -> None:
        for screen in self.screen_stack:
            deafen(screen)
        await self._until_built()
        await super()._shutdown()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        await self._until_built()  # A late key meets the bindings of whichever screen is on top.
        if isinstance(default_namespace, Widget) and _is_closing(default_namespace):
            return True
        return await super().run_action(action, default_namespace, namespaces)

    async def _until_built(self) -> None:
        """A screen that is still being built would find its widgets missing."""
        for _turn in range(200):  # Not by the clock, which runs on while a busy computer stalls.
            if all(screen.is_mounted for screen in self.screen_stack):
                return
            await asyncio.sleep(0.01)

    def pop_screen(self) -> AwaitComplete:
        deafen(self.screen)
        return super().pop_screen()

    def switch_screen(self, screen: Screen[Any] | str) -> AwaitComplete:
        deafen(self.screen)
        return super().switch_screen(screen)

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        # On Windows the console speaks UTF-16, whatever the locale.
        return _on_real_terminal(usual) if usual.__name__ == "LinuxDriver" else usual


class ScreenLaidOutOnce(SteadyScreen[None]):
    """Textual's own is laid out and painted three times over as it opens."""

    _has_tried_to_paint = False

    def _compositor_refresh(self) -> None:
        # The first try comes before the widgets have heard of their sizes, and a repaint follows.
        if self._has_tried_to_paint:
            super()._compositor_refresh()
        self._has_tried_to_paint = True

    def _screen_resized(self, size: Size) -> None:
        if size != self.outer_size:
            super()._screen_resized(size)


def deafen(screen: Screen[Any]) -> None:
    """From now on the screen drops all input, and all that its widgets report, even if queued."""
    _deaf.add(screen)
    dispatch = screen._dispatch_message

    async def unless_late(message: Message) -> None:
        if not (isinstance(message, events.InputEvent | events.Paste) or _is_report(message)):
            await dispatch(message)

    screen._dispatch_message = unless_late  # type: ignore[method-assign]


def _is_closing(widget: Widget) -> bool:
    return not widget.is_attached or widget.screen in _deaf


def paint_now(screen: Screen[Any], changed: Widget) -> None:
    """Show a refreshed widget ahead of the next frame, which waits for all other work."""
    if screen.is_active and not screen.app._batch_count:
        screen._compositor.update_widgets({changed})
        screen._compositor_refresh()


def _is_report(message: Message) -> bool:
    """Such as Button.Pressed, as against the messages by which Textual runs a screen."""
    return type(message).__module__ not in ("textual.events", "textual.messages")


def _on_real_terminal(usual: type[Driver]) -> type[Driver]:
    class TerminalDriver(usual):  # type: ignore[misc,valid-type]
        def __init__(self, app: SturdyApp, **options: Any) -> None:
            super().__init__(app, **options)
            gone, garbled = (partial(app.call_later, on) for on in (app.exit, app.garbled_input))
            self._file = Terminal(sys.stdin.fileno(), sys.stderr.fileno(), gone, garbled)

        def run_input_thread(self) -> None:
            parser = XTermParser()
            while self._file.is_open and not self.exit_event.is_set():
                text = self._file.read(0.1)
                for event in (*(parser.feed(text) if text else ()), *parser.tick()):
                    self.process_message(event)

    return TerminalDriver


class Footer(widgets.Footer):
    """Translates the descriptions of bindings as it shows them: mark those with `N_`."""

    def compose(self) -> ComposeResult:
        for key in super().compose():
            if isinstance(key, FooterKey) and key.description:
                key.description, key.tooltip = _(key.description), None
            yield key
