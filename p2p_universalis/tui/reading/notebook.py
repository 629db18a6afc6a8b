"""The shared notebook, which everybody edits at once."""

import re
from collections.abc import Iterable

from textual.app import ComposeResult
from textual.widgets import Static
from textual.widgets.text_area import Edit, EditResult, Location, Selection

from p2p_universalis.present.notebook import who_writes
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.replica.edits import Splice, apply, carry, diff
from p2p_universalis.replica.limits import NOTE_CHARACTERS
from p2p_universalis.replica.notebook import NotebookFull
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.tui.widgets.text_area import WholeCharacterArea
from p2p_universalis.words.i18n import _, pgettext

# What a terminal would obey, and what the widget would take for the end of a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _masked(text: str) -> str:
    """One sign stands for each such character, so that positions agree with the notebook's."""
    return _UNSAFE.sub("\ufffd", text)


class _NoteArea(WholeCharacterArea):
    capacity = 2 * NOTE_CHARACTERS  # The notebook itself refuses what is only a little too long.

    def edit(self, edit: Edit) -> EditResult:
        edit.text = _masked(re.sub("\r\n?", "\n", edit.text))  # It may have been pasted.
        return super().edit(edit)

    def splice(self, splices: Iterable[Splice]) -> None:
        """Make edits that are not the player's own, and leave their selection on its words."""
        for splice in splices:
            ends = [carry(self._offset(end), [splice]) for end in self.selection]
            start, end = self._place(splice.start), self._place(splice.start + splice.deleted)
            self.replace(_masked(splice.inserted), start, end)
            self.selection = Selection(*map(self._place, ends))
            self.history.clear()  # Undo must never take back somebody else's words.

    def _offset(self, place: Location) -> int:
        return sum(len(line) + 1 for line in self.document.lines[: place[0]]) + place[1]

    def _place(self, offset: int) -> Location:
        before = self.text[:offset]
        return before.count("\n"), offset - before.rfind("\n") - 1


class NotebookScreen(ReadingScreen[None]):
    DEFAULT_CSS = """
    NotebookScreen {
        TextArea.pane { height: 1fr; background: $background; scrollbar-size-vertical: 1; }
        #complaint { color: $text-error; }
    }
    """
    AUTO_FOCUS = "TextArea"

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer, pgettext("notebook", "The shared notebook"))
        self._notebook = self.table.notebook
        self._editor = self._notebook.editor()
        self._area = _NoteArea(_masked(self._editor.text), classes="pane")
        self._hint = Static(classes="hint")
        self._complaint = Static(id="complaint", classes="hint")
        self._complaint.display = False

    def body(self) -> ComposeResult:
        yield from (self._hint, self._area, self._complaint)

    def follow(self, moved: bool) -> None:
        self._area.read_only = self.view.seat is None
        hint = plain(who_writes(self.viewer))
        if hint != self._hint.content:
            self._hint.update(hint)
        self._exchange()

    def on_text_area_changed(self) -> None:
        self._exchange()

    def on_unmount(self) -> None:
        self._hand_in()

    def _exchange(self) -> None:
        if self.table.broken:
            return
        self._area.splice(self._hand_in())
        if self._notebook is not self.table.notebook:  # The store was repaired.
            self._notebook = self.table.notebook
            self._editor = self._notebook.editor()
            self._area.splice(diff(self._area.text, _masked(self._editor.text)))
        used = _("{used} of {limit} characters")
        used = used.format(used=self._notebook.characters, limit=NOTE_CHARACTERS)
        self._area.border_subtitle = plain(used)

    def _hand_in(self) -> list[Splice]:
        """Give the notebook what was typed, and return the edits that the widget lacks."""
        known, shown = self._editor.text, self._area.text
        typed = diff(_masked(known), shown)
        try:
            lacking = self._editor.exchange(apply(known, typed))
        except NotebookFull:
            self._complain(self._notebook.characters + len(shown) - len(known))
            return [*diff(shown, _masked(known)), *self._editor.exchange(known)]
        if typed:
            self._complaint.display = False
        return lacking

    def _complain(self, length: int) -> None:
        if length > NOTE_CHARACTERS:
            why = _("That does not fit: the notebook holds {limit} characters. Delete some first.")
        else:
            why = _("The notebook has had all the edits that it can keep. It can still be read.")
        self._complaint.update(plain("✗ " + why.format(limit=NOTE_CHARACTERS)))
        self._complaint.display = True
