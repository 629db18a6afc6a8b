"""A table that was asked for did not open: say why, and offer another try."""

from collections.abc import Mapping

from p2p_universalis.network.errors import NetworkError
from p2p_universalis.table.troubles import Denied, NoSavedGame, NotAllowed, TooNew, Trouble
from p2p_universalis.tui.app import Opening, UniversalisApp
from p2p_universalis.tui.common import Confirm, Notice
from p2p_universalis.tui.lobby.seating import JoinForm
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def offer_retry(
    app: UniversalisApp,
    trouble: Trouble | NetworkError,
    opening: Opening,
    typed: Mapping[str, str] | None,
) -> None:
    def answered(again: bool | None) -> None:
        if again:
            app.open_table(opening)

    title = _("The table did not open")
    if isinstance(trouble, NetworkError | Denied):
        app.push_screen(JoinForm(None, typed=typed, trouble=trouble))
    elif isinstance(trouble, NoSavedGame | NotAllowed | TooNew):
        app.push_screen(Notice(title, explain(trouble)))
    else:
        app.push_screen(Confirm(title, explain(trouble), _("Try again"), _("Close")), answered)
