"""What needs this player's attention whatever the phase."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from p2p_universalis.table.values import ReturnedMove, Standing
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import one_line

if TYPE_CHECKING:
    from p2p_universalis.tui.table.errands import Errands

_BAR = 24


def progress_bar(done: int, total: int) -> Content:
    filled = min(_BAR * done // max(total, 1), _BAR)
    return plain("█" * filled, "$text-primary") + plain("░" * (_BAR - filled), MUTED)


def rows(errands: "Errands", edit: Callable[[ReturnedMove], None]) -> list[Row | Buttons]:
    session, table, state = errands.session, errands.session.table, errands.session.table.state
    found: list[Row | Buttons] = []

    def say(what: object, *buttons: tuple[str, Callable[[], object]]) -> None:
        from p2p_universalis.words.table import explain

        found.append(Row(plain(what if type(what) is str else explain(what), "$text-warning")))
        found.append(Buttons([Button(plain(text), run, text) for text, run in buttons]))

    if progress := table.progress:
        from p2p_universalis.words import table as words

        found += [Row(plain(words.progress(*progress))), Row(progress_bar(*progress))]
    if (standing := session.standing) in (Standing.JOINING, Standing.GONE):
        say(standing)
    if rewind := table.rewind:
        accept, keep = _("Accept their story"), _("Keep mine as a branch")
        say(rewind, (accept, table.accept_rewind), (keep, errands.branch))
    for offer in table.branches:
        if offer.id not in errands.declined:
            follow = _("Follow the branch"), partial(errands.follow, offer)
            say(offer, follow, (_("Stay here"), partial(errands.decline, offer)))
    waiting = table.returned
    for returned in waiting[:1]:
        from p2p_universalis.commands import write

        text = one_line(write(returned.action, returned.state), 160)
        say(
            _("This move of yours lost a race and cost nothing: {move}").format(move=text),
            (_("Play it again"), partial(errands.replay, returned)),
            (pgettext("returned move", "Edit"), partial(edit, returned)),
            (pgettext("returned move", "Discard"), partial(table.dismiss, returned)),
            *[(_("Discard all {count}").format(count=len(waiting)), errands.discard_all)]
            * (len(waiting) > 1),
        )
    if any(debt.seat == table.me for debt in state.debts):
        say(_("Your bid was withheld. You cannot spend until it is revealed or forgiven."))
    return found
