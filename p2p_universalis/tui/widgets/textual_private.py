"""Every use of Textual's private API. tests/tui_widgets fails when Textual changes any of it."""

from textual import widgets
from textual.app import App, ComposeResult
from textual.command import CommandList, CommandPalette
from textual.content import Content
from textual.widgets._footer import FooterKey
from textual.widgets.option_list import Option

from p2p_universalis.words.i18n import _


class DiscreetApp(App[None]):
    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which may hold a key or a sealed bid.
        from rich.traceback import Traceback  # Slow to load, and only a crash needs it.

        self.panic(Traceback(show_locals=False))


class Footer(widgets.Footer):
    """Translates the descriptions of bindings as it shows them: mark those with `N_`."""

    def compose(self) -> ComposeResult:
        for key in super().compose():
            if isinstance(key, FooterKey) and key.description:
                key.description, key.tooltip = _(key.description), None
            yield key


class Palette(CommandPalette):
    """Textual's command palette, in the player's language."""

    def __init__(self) -> None:
        super().__init__(placeholder=_("What would you like to do?"), id="--command-palette")

    def _start_no_matches_countdown(self, search_value: str) -> None:
        # Textual has no option for the wording of this line.
        def show() -> None:
            if search_value:
                nothing = Option(Content(_("Nothing matches.")), self._NO_MATCHES, disabled=True)
                self.query_one(CommandList).add_option(nothing)
            self._list_visible = bool(search_value)

        self._stop_no_matches_countdown()
        self._no_matches_timer = self.set_timer(self._NO_MATCHES_COUNTDOWN, show)
