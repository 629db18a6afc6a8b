"""Backing a game up and moving it to another computer. In the lobby, as the game must be closed."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from p2p_universalis.bundles import packing
from p2p_universalis.present.game_lists import saved_game
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import SavedSeat, saved_seats
from p2p_universalis.tui.dialogs.file_picker import OpenFile, PickFolder, file_name
from p2p_universalis.tui.lobby.lists import Saved
from p2p_universalis.tui.widgets.dialog import NoticeDialog
from p2p_universalis.tui.widgets.fields import ChoiceField
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.bundle import still_there
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class BackupForm(FormDialog[None]):
    """Its work is done at once, so that closing it cannot leave a game half moved."""

    def __init__(self, lobby: Screen[Any]) -> None:
        super().__init__(_("Back up or move"), _("Go on"))
        self._lobby, self._seats = lobby, saved_seats()
        saving = [(_("Make a backup"), "back up"), (_("Move a game to another computer"), "move")]
        opening = (_("Open a backup or a moved game"), "open")
        self._way = ChoiceField("way", [*(saving if self._seats else ()), opening])
        self._game = ChoiceField("game", [(_label(seat), seat) for seat in self._seats])

    def body(self) -> ComposeResult:
        about = _(
            "The game goes into one file, with your secret key. Give it to nobody: whoever has it "
            "can play as you."
        )
        yield Static(plain(about))
        yield row(_("I want to"), self._way)
        if self._seats:
            yield row(_("Which game"), self._game)

    def on_option_list_option_highlighted(self) -> None:
        self._game.disabled = self._way.value == "open"

    def submit(self) -> None:
        if self._way.value == "open":
            picker = OpenFile(_("Open a backup or a moved game"), packing.SUFFIX)
            self.app.push_screen(picker, partial(self._chosen, self._open))
        else:
            about = _("Choose where to put the file, such as a USB stick.")
            folders = PickFolder(self.heading, packing.SUFFIX, about)
            self.app.push_screen(folders, partial(self._chosen, self._save))

    def _chosen(self, work: Callable[[Path], str], path: Path | None) -> None:
        try:
            if path:
                done = NoticeDialog(self.heading, work(path))
                self._lobby.query_one(Saved).refresh(recompose=True)
                self.app.switch_screen(done)
        except Failure as failure:
            self.failed(failure)

    def _save(self, folder: Path) -> str:
        seat = SavedSeat.load(self._game.value.folder)
        moment = time.strftime("-%Y-%m-%d-%H%M%S")
        file = folder / file_name(seat.info.title, moment + packing.SUFFIX)
        if self._way.value == "move":
            packing.pack(seat, file)
            text = _(
                "“{title}” has left this computer, and is in {file}. On the other one, choose "
                "“Back up or move” and open that file."
            )
        else:
            packing.back_up(seat, file)
            text = _(
                "The backup of “{title}” is in {file}. If the game is ever lost, choose “Back up "
                "or move” and open that file."
            )
        return text.format(title=one_line(seat.info.title), file=file)

    def _open(self, file: Path) -> str:
        title = one_line(packing.unpack(file).info.title)
        text = _("“{title}” is now under “My saved games”.").format(title=title)
        return f"{text} {still_there(file)}".strip()


def _label(seat: SavedSeat) -> str:
    game = saved_game(seat)
    return one_line(" · ".join([game.title, seat.info.name, *game.marks]))
