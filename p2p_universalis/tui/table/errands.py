"""Everything at the table that is no move: reading, files, branching, leaving."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING
from weakref import WeakSet

from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import BranchOffer, ReturnedMove
from p2p_universalis.tui.navigation import Navigator, app_of
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.sheet import Row
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.commands import Local

Deed = Callable[[], object]

_LONG_BREAK = 3600
_welcomed: "WeakSet[Session]" = WeakSet()
"""A change of language builds the screen anew, which is no return to the game."""


class Errands:
    """The other screens are imported on first use, to keep the start quick."""

    def __init__(
        self, actor: Actor, redraw: Callable[[], None], insert: Callable[[str], None]
    ) -> None:
        self._redraw, self._insert = redraw, insert
        self._actor, self._screen, self.session = actor, actor.screen, actor.session
        self.declined: set[bytes] = set()
        self.resumed: int | None = None
        """How long the story was on coming back to it."""
        self.invite = partial(self._errand, "InviteDialog")
        self.branch = partial(self._errand, "BranchForm")
        self.export = partial(self._errand, "ExportForm")
        self.book = partial(self._read, "book", "BookScreen")
        self.recap = partial(self._read, "recap", "RecapScreen")

    @property
    def app(self) -> Navigator:
        return app_of(self._screen)

    def options(self) -> Iterator[Option[Deed]]:
        session, table = self.session, self.session.table
        begun = table.state.phase is not Phase.LOBBY
        shared = not session.info.local
        read, errand = partial(partial, self._read), partial(partial, self._errand)
        listed: list[tuple[object, str, Deed, str]] = [
            (True, _("Help: this phase and the keys"), self.help, "F1"),
            (begun, _("The book of components, facts and scenes"), self.book, "F3"),
            (begun, _("Components and their cards"), self.components, ""),
            (True, _("Read the tenets"), self.tenets, ""),
            (table.remarks, _("Read the table talk"), self.talk, ""),
            (begun, _("Where my coins went"), read("coins", "CoinsScreen"), ""),
            (True, _("The shared notebook"), read("notebook", "NotebookScreen"), ""),
            (begun, _("A recap of the story so far"), self.recap, ""),
            (
                begun,
                _("Cut scenes: lines that lost a race"),
                read("cut_scenes", "CutScenesScreen"),
                "",
            ),
            (begun, _("The projector view"), read("projector", "ProjectorScreen"), ""),
            (session.code, _("Invite a player or a spectator"), self.invite, ""),
            (begun, _("Export the story"), self.export, ""),
            (shared, _("Write a file for a player without a network"), errand("send_file"), ""),
            (shared, _("Import another player's file"), errand("receive_file"), ""),
            (shared, _("Check the network"), errand("NetworkCheck"), ""),
            (begun and shared and table.seats, _("Branch the game"), self.branch, ""),
            *(
                (True, _("Follow the branch"), partial(self.follow, b), b.name)
                for b in table.branches
            ),
            (True, _("Commands, for those who like to type"), self.commands, ""),
            (True, _("Back to the lobby"), self.app.leave_table, ""),
        ]
        yield from (Option(plain(text), run, key) for wanted, text, run, key in listed if wanted)
        for command in self.app.get_system_commands(self._screen):
            yield Option(plain(command.title), command.callback, help=command.help)

    def serve(self, command: "Local") -> None:
        from p2p_universalis.commands import LocalName

        table = self.session.table
        deeds: dict[LocalName, Deed] = {
            LocalName.HELP: partial(self.commands, command.argument),
            LocalName.QUIT: self.app.exit,
            LocalName.BRANCH: partial(self.branch, command.argument),
            LocalName.BUNDLE: partial(self._errand, "send_file", command.argument),
            LocalName.IMPORT: partial(self._errand, "receive_file", command.argument),
            LocalName.EXPORT: partial(self.export, command.argument),
            LocalName.CODE: self.invite,
            LocalName.STATUS: self.help,
        }
        if table.rewind:
            deeds[LocalName.ACCEPT] = table.accept_rewind
        if table.branches:
            deeds[LocalName.FOLLOW] = partial(self.follow, table.branches[-1])
        if command.name in deeds:
            deeds[command.name]()
        else:
            self._screen.notify(_("There is nothing to accept or follow just now."))

    def help(self) -> None:
        from p2p_universalis.tui.table.dialogs.help import open_help

        open_help(self._actor)

    def commands(self, topic: str = "") -> None:
        from p2p_universalis.commands import help_text

        self._leaflet(_("Commands, for those who like to type"), [Row(plain(help_text(topic)))])

    def components(self) -> None:
        from p2p_universalis.tui.table.stage.components import summary

        state = self._actor.state
        ids = dict.fromkeys((*state.stage, *sorted(state.components, reverse=True)))
        options = [Option(summary(state, state.components[id]), id) for id in ids]
        self._actor.choose(_("Components and their cards"), options, self.component)

    def component(self, id: int) -> None:
        from p2p_universalis.tui.table.stage.card import open_card

        open_card(self._actor, id)

    def tenets(self) -> None:
        from p2p_universalis.tui.table.actions.bar import offer_button
        from p2p_universalis.tui.table.people.tenets import tenet_texts
        from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog
        from p2p_universalis.words.terms import phase_name

        actor = self._actor
        rows = [Row(plain(f"§ {text}"), 2) for text in tenet_texts(actor.state)]
        deeds = [offer_button(actor, k) for k in (K.TENET, K.RULE, K.REPEAL) if k in actor.offers]
        actor.show(
            SheetDialog(phase_name(Phase.TENETS), rows or [Row(plain(_("None yet.")))], deeds)
        )

    def talk(self) -> None:
        from p2p_universalis.tui.table.people.talk import talk_rows

        self._leaflet(_("Read the table talk"), talk_rows(self.session.table, 500), tail=True)

    def follow(self, offer: BranchOffer) -> None:
        try:
            self.app.open_seat(self.session.follow(offer))
        except Failure as failure:
            from p2p_universalis.words.table import explain

            self._screen.notify(explain(failure), severity="error")

    def decline(self, offer: BranchOffer) -> None:
        self.declined.add(offer.id)
        self._redraw()

    def replay(self, returned: ReturnedMove) -> None:
        if refused := self._actor.send(returned.action, returned.seat):
            self._screen.notify(refused, severity="warning")
        else:
            self.session.table.dismiss(returned)

    def discard_all(self) -> None:
        """They stay readable as cut scenes."""
        for returned in self.session.table.returned:
            self.session.table.dismiss(returned)

    def welcome_back(self) -> None:
        """A recap after a long break; after a short one, only the way to it."""
        session, state = self.session, self._actor.state
        opened_before, playing = session in _welcomed, state.scene and state.era is Phase.SCENE
        _welcomed.add(session)
        if opened_before or not playing or session.table.resumed_at <= 1:
            return
        if time.time() - session.info.moved > _LONG_BREAK:
            self.recap()
        else:
            self.resumed = session.table.length

    def _leaflet(self, title: str, rows: list[Row], *, tail: bool = False) -> None:
        from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog

        self._actor.show(SheetDialog(title, rows, tail=tail))

    def _errand(self, name: str, *typed: str) -> None:
        errand = getattr(import_module("p2p_universalis.tui.side_screens"), name)
        if isinstance(errand, type):
            self.app.push_screen(errand(self.session, *typed))
        else:
            errand(self._screen, self.session, *typed)

    def _read(self, module: str, name: str) -> None:
        screen = getattr(import_module(f"p2p_universalis.tui.reading.{module}"), name)
        self.app.push_screen(screen(self.session), self._brought_back)

    def _brought_back(self, found: object) -> None:
        """The book may close with a component to act on, and a cut scene with a line to tell."""
        if isinstance(found, int):
            self.component(found)
        elif isinstance(found, str):
            self._insert(found)
