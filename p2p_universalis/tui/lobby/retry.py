"""A table that was asked for did not open: say why, and offer another try."""

from collections.abc import Mapping

from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.storage.failures import Failure, NoSavedGame, TooNew
from p2p_universalis.table.failures import Denied, NotAllowed
from p2p_universalis.tui.lobby.forms import JoinForm
from p2p_universalis.tui.navigation import Navigator, Opening
from p2p_universalis.tui.widgets.dialog import Confirm, NoticeDialog
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def offer_retry(
    app: Navigator,
    failure: Failure | NetworkFailure,
    opening: Opening,
    typed: Mapping[str, str] | None,
) -> None:
    def answered(again: bool | None) -> None:
        if again:
            app.open_table(opening)

    title = _("The table did not open")
    if isinstance(failure, NetworkFailure | Denied):
        app.push_screen(JoinForm(None, typed=typed, failure=failure))
    elif isinstance(failure, NoSavedGame | NotAllowed | TooNew):
        app.push_screen(NoticeDialog(title, explain(failure)))
    else:
        app.push_screen(Confirm(title, explain(failure), _("Try again"), _("Close")), answered)
