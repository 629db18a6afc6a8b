"""Table talk, which is no part of the story."""

from collections.abc import Callable

from p2p_universalis.table.table import Table
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import clean

_KEPT = 40


def talk_rows(table: Table, last: int) -> list[Row]:
    rows = []
    for remark in table.talk(last):
        rows.append(
            Row(plain(f"{remark.name}: ", "$text-secondary") + plain(clean(remark.text)), 2)
        )
    return rows


class Talk(Sheet):
    def __init__(self, speak: Callable[[], None]) -> None:
        super().__init__("talk", tail=True)
        self._speak = speak
        self._remarks = -1
        self.entitle(pgettext("pane", "Table talk") + " · F4")

    def follow(self, table: Table) -> None:
        if table.remarks != self._remarks:
            self._remarks = table.remarks
            self.show(talk_rows(table, _KEPT) or [Row(plain(_("Open to all, any time."), MUTED))])

    def clicked(self, x: int, y: int) -> None:
        self._speak()

    def action_pick(self) -> None:
        self._speak()
