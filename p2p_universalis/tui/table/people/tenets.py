"""The tenets in force."""

from collections.abc import Callable

from p2p_universalis import rules
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words.house import fact_text, in_force
from p2p_universalis.words.i18n import _, pgettext


def tenet_texts(state: rules.State) -> list[str]:
    """The house rules that the table began with and still has, then what was bought."""
    bought = [fact_text(state.facts[id]) for id in state.tenets]
    return [text for text in in_force(state.rules) if text not in bought] + bought


class TenetList(Sheet):
    def __init__(self, read_all: Callable[[], None]) -> None:
        super().__init__("tenets")
        self._read_all = read_all
        self._shown: object = None

    def follow(self, state: rules.State) -> None:
        shown = [state.facts[id] for id in state.tenets], state.rules
        if shown == self._shown:
            return
        self._shown, texts = shown, tenet_texts(state)
        self.entitle(pgettext("pane", "Tenets") + (f" · {len(texts)}" if texts else ""))
        rows = [Row(plain("§ ", MUTED) + plain(text), 2, run=self._read_all) for text in texts]
        self.show(rows or [Row(plain(_("None yet."), MUTED))])
