"""Textual's command palette, in the player's language."""

from textual.command import CommandList, CommandPalette
from textual.content import Content
from textual.widgets.option_list import Option

from p2p_universalis.words.i18n import _


class Palette(CommandPalette):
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
