"""Choosing a file to read or to write, by browsing, typing, or dropping it on the terminal."""

import os
import re
import unicodedata
from contextlib import suppress
from itertools import islice
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.events import Key, Paste
from textual.widgets import OptionList, Static

from p2p_universalis import system
from p2p_universalis.present.files import typed_path
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.widgets.dialog import Confirm
from p2p_universalis.tui.widgets.fields import Field, Listing
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _

_MOST_ENTRIES = 5000
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def file_name(title: str, suffix: str) -> str:
    """A name that is safe on every system, whatever the title."""
    stem = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", title)))[:48].strip("-")
    return (stem if stem and not _WINDOWS_DEVICES.fullmatch(stem) else "story") + suffix


class _FilePicker(FormDialog[Path]):
    DEFAULT_CSS = """
    _FilePicker Listing { height: 40vh; margin-top: 1; }
    _FilePicker Listing:blur > .option-list--option-highlighted {
        background: transparent; color: $foreground; text-style: none;
    }
    """

    def __init__(self, title: str, verb: str, suffix: str, name: str = "") -> None:
        super().__init__(title, verb)
        self._suffix = suffix
        self._folder = _first_folder(app_of(self).last_folder)
        self._entries: list[Path] = []
        self._list = Listing()
        self._field = Field("file", name, _("pick above, or type a name or path"), required=True)

    def body(self) -> ComposeResult:
        yield row(_("In the folder"), Static(id="folder"))
        yield self._list
        yield row(_("File name"), self._field)

    def on_mount(self) -> None:
        self._enter(self._folder)
        (self._field if self._field.value else self._list).focus()

    def keep_for_later(self, event: Key) -> bool:
        kept = super().keep_for_later(event)
        if not kept and event.is_printable and self.focused is self._list:
            self.set_focus(self._field)  # Whoever starts typing is typing a path.
        return kept

    def on_paste(self, event: Paste) -> None:
        self.set_focus(self._field)
        self._field.on_paste(event)

    def _enter(self, folder: Path) -> None:
        try:
            folders, files = _contents(folder, self._suffix)
        except OSError as error:
            message = _("Cannot open {path}: {why}.")
            self.complain(message.format(path=folder, why=error.strerror))
            return
        shown = [("↑ " + _("one folder up"), folder.parent)] if folder.parent != folder else []
        shown += [(f"  {path.name}", path) for path in files]
        shown += [("» " + _("drive {path}").format(path=path), path) for path in system.drives()]
        shown += [(f"▸ {path.name}{os.sep}", path) for path in folders]
        self._folder, self._entries = folder, [path for _label, path in shown]
        self._list.set_options(plain(label) for label, _path in shown)
        self._list.highlighted = self._entries.index(files[0]) if files else 0
        self.query_one("#folder", Static).update(plain(str(folder)))
        self.complain("")

    @on(OptionList.OptionSelected)
    def _picked(self, event: OptionList.OptionSelected) -> None:
        if event.option not in self._list.options:
            return  # The second half of a double click, on the folder that we have just left.
        path = self._entries[event.option_index]
        if _is_folder(path):
            self._enter(path)
        else:
            self.chosen(path)

    def submit(self) -> None:
        path = typed_path(self.text("file"), self._folder)
        if _is_folder(path):
            self._field.clear()
            self._enter(path.resolve())
        else:
            self.chosen(path)

    def chosen(self, path: Path) -> None:
        raise NotImplementedError

    def close(self, result: Path | None) -> None:
        if result:
            app_of(self).last_folder = result.parent
        super().close(result)


class OpenFile(_FilePicker):
    def __init__(self, title: str, suffix: str, typed: str = "") -> None:
        super().__init__(title, _("Open the file"), suffix, typed)

    def chosen(self, path: Path) -> None:
        if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
            self.close(path)
        else:
            self.complain(_("There is no file {path}. Check the name.").format(path=path))


class SaveFile(_FilePicker):
    """Dismisses with a path that is free, or that the player has agreed to replace."""

    def __init__(self, title: str, name: str, typed: str = "") -> None:
        if typed and _is_folder(folder := typed_path(typed)):
            typed = str(folder / name)
        super().__init__(title, _("Save the file"), Path(name).suffix, typed or name)

    def chosen(self, path: Path) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.close(path)

        if not path.suffix:
            path = path.with_name(path.name + self._suffix)
        if not _is_folder(path.parent):
            self.complain(_("There is no folder {path}. Check the name.").format(path=path.parent))
        elif os.path.lexists(path):
            question = _("{path} already exists. Replace it?").format(path=path)
            asking = Confirm(self.heading, question, _("Replace the file"), danger=True)
            self.app.push_screen(asking, answered)
        else:
            self.close(path)


class PickFolder(_FilePicker):
    """Dismisses with the folder that is typed, or else with the one that is shown."""

    def __init__(self, title: str, suffix: str, about: str, typed: str = "") -> None:
        super().__init__(title, _("Use this folder"), suffix)
        self._about = about
        self._field = Field("file", typed, _("go into it above, or type its path"))

    def body(self) -> ComposeResult:
        yield Static(plain(self._about))
        yield row(_("In the folder"), Static(id="folder"))
        yield self._list
        yield row(_("Or its path"), self._field)

    def submit(self) -> None:
        if _is_folder(path := typed_path(self.text("file"), self._folder)):
            self.close(path)
        else:
            self.complain(_("There is no folder {path}. Check the name.").format(path=path))

    def chosen(self, path: Path) -> None:
        self.close(path.parent)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (pathlib raises on a name that is too long)


def _first_folder(last: Path | None) -> Path:
    if last and _is_folder(last):
        return last
    with suppress(OSError):
        return Path.cwd()
    return Path.home()


def _contents(folder: Path, suffix: str) -> tuple[list[Path], list[Path]]:
    """The folders by name, and the files of our kinds, newest first."""
    folders, files, suffixes = [], [], suffix.split(" ")
    with os.scandir(folder) as entries:
        for entry in islice(entries, _MOST_ENTRIES):
            with suppress(OSError):
                if entry.name.startswith("."):
                    continue
                if entry.is_dir():
                    folders.append(Path(entry))
                elif entry.is_file() and any(each in entry.name.lower() for each in suffixes):
                    files.append((-entry.stat().st_mtime, Path(entry)))
    folders.sort(key=lambda path: path.name.casefold())
    return folders, [path for _age, path in sorted(files)]
