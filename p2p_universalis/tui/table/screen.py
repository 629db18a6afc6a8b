"""The table: it lays the panes out, keeps them up to date, and owns the keys."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.tui.story import StoryView
from p2p_universalis.tui.table import masthead
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.bar import ActionBar, face
from p2p_universalis.tui.table.boards import alerts, framing, sealing
from p2p_universalis.tui.table.boards.pane import Board
from p2p_universalis.tui.table.composer.composer import Composer
from p2p_universalis.tui.table.composer.purposes import Purpose
from p2p_universalis.tui.table.errands import Errands
from p2p_universalis.tui.table.laptop import Laptop
from p2p_universalis.tui.table.people.players import Players
from p2p_universalis.tui.table.people.talk import Talk
from p2p_universalis.tui.table.people.tenets import TenetList
from p2p_universalis.tui.table.signals import Signals
from p2p_universalis.tui.table.stage.pane import Stage
from p2p_universalis.tui.widgets.sheet import Button, Sheet
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _

_TALL = 32


class TableScreen(Screen[None]):
    CSS_PATH = "table.tcss"
    AUTO_FOCUS = "#editor"
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (60, "-usual"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (_TALL, "-tall")]  # noqa: RUF012
    # Function keys are the same on every keyboard layout.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", show=False),
        Binding("f2", "menu", show=False),
        Binding("f3", "book", show=False),
        Binding("f4,ctrl+t", "talk", show=False),
        Binding("f5", "offer('pass')", show=False),
        Binding("f6", "offer('interrupt')", show=False),
        Binding("f7,ctrl+f", "insert_fact", show=False),
        Binding("f8", "offer('challenge')", show=False),
        Binding("f9", "hand_over", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("tab", "cycle(1)", show=False),
        Binding("shift+tab", "cycle(-1)", show=False),
        Binding("escape", "write", show=False),
    ]

    def __init__(self, session: Session, coach: Widget | None = None) -> None:
        super().__init__()
        self.session, self.table, self._coach = session, session.table, coach
        self.actor = actor = Actor(self, session, session.info.local and coach is None)
        self.errands = errands = Errands(actor, self.follow, self._insert)
        self.composer = Composer(actor, errands.serve, self._nudge)
        self.laptop = Laptop(actor, self.composer.save) if actor.passes_laptop else None
        self.story = StoryView(self.table, "story")
        self.waiting = Sheet("waiting", focus=False)
        self.board = Board(actor)
        self.stage = Stage(errands.component)
        self.players = Players(self.open_player)
        self.tenets = TenetList(errands.tenets)
        self.talk = Talk(self.action_talk)
        self.bar = ActionBar(actor, self.action_menu)
        self.title_line = Sheet("masthead", focus=False)
        self.status = Sheet("status", focus=False)
        self._side = Container(id="side")
        self._drawn = False
        self._signals = Signals(self, session, self.follow)
        self._stop_watching: Callable[[], None] = lambda: None

    def compose(self) -> ComposeResult:
        yield self.title_line
        with Horizontal(id="panes"):
            yield Vertical(self.waiting, self.story, self.board, id="middle")
            with self._side:
                yield self.stage
                yield Vertical(self.players, self.tenets, self.talk, id="people")
        if self._coach:
            yield self._coach
        yield self.status
        yield self.composer
        yield self.bar

    def on_mount(self) -> None:
        self._stop_watching = self.table.watch(lambda: self.call_next(self.follow))
        self.errands.welcome_back()
        self.follow()

    def on_unmount(self) -> None:
        self._stop_watching()

    def on_resize(self) -> None:
        self.follow()

    def on_screen_resume(self) -> None:
        # Later, so that a dialog which leads on to another has opened it by then.
        self.call_after_refresh(self.follow)

    def follow(self) -> None:
        """Bring every pane up to date. Each paints only if it has changed."""
        if not self.is_attached or not self.composer.editor.is_attached:
            return
        if self.table.progress and self._drawn:
            # Only the progress bar: the rest races past, and painting it would hold up typing.
            self.board.show(alerts.rows(self.errands, self.composer.take_back))
            self.board.display = True
            self.board.entitle("")
            return
        self._drawn = True
        aimed_at = self._aimed_at()
        if self.laptop:
            self.laptop.follow()
        table, state = self.table, self.table.state
        waiting, roomy = state.phase is Phase.LOBBY, self.app.size.height >= _TALL
        self.waiting.display, self.story.display = waiting, not waiting
        if waiting:
            from p2p_universalis.tui.table.boards.waiting import rows

            self.waiting.show(rows(self.session))
        self.title_line.show(masthead.title(self))
        self.status.show(masthead.status(self.session))
        self.board.follow(alerts.rows(self.errands, self.composer.take_back), roomy)
        self.stage.follow(state, table.me, roomy)
        self._side.set_class(self.stage.display, "-staged")
        self.players.follow(self.session)
        self.tenets.follow(state)
        self.talk.follow(table)
        self.composer.follow()
        self.bar.follow(self._extras(), 2 if self.app.size.height >= 20 else 1)
        if self._aimed_at() != aimed_at:
            self.action_write()  # Or Enter would press whatever has taken its place.
        self._signals.follow()
        if self.laptop and self.is_active:
            self.laptop.prompt()

    def _aimed_at(self) -> object:
        sheet = self.focused
        return sheet.current.key if isinstance(sheet, Sheet) and sheet.current else None

    def _extras(self) -> list[Button]:
        extras, phase = sealing.way_on(self.actor), self.table.state.phase
        if self.errands.resumed == self.table.length:
            extras.append(Button(plain(_("Recap")), self.errands.recap, "recap", primary=True))
        if phase is Phase.ENDED:
            extras.append(Button(plain(_("Export the story")), self.errands.export, "export", True))
        elif phase is Phase.LOBBY and self.session.code:
            extras.append(Button(plain(_("Invite…")), self.errands.invite, "invite"))
        elif self.laptop:
            extras.append(Button(face(_("Other player"), key="F9"), self.laptop.hand_over, "sit"))
        if phase in (Phase.LOBBY, Phase.ENDED) or not self.table.seats:
            extras.append(
                Button(plain(_("Back to the lobby")), self.errands.app.leave_table, "leave")
            )
        return extras

    def _nudge(self) -> None:
        """Enter with nothing written: the one thing that the table is waiting for."""
        actor, missing = self.actor, rules.missing_frame(self.table.state)
        if self.table.state.phase is Phase.FRAMING and missing:
            from p2p_universalis.tui.table.actions.menu import choose_among

            choose_among(actor, (*framing.WAYS[missing[0]], *framing.SHORT_CUTS), missing[0])
        elif K.BID in actor.offers and actor.passes_laptop:
            actor.start(K.BID)
        elif K.START in actor.offers:
            self.set_focus(self.bar)

    def open_player(self, seat: int) -> None:
        from p2p_universalis.tui.table.people.card import open_card

        open_card(self.actor, seat, self.laptop.sit if self.laptop else None)

    def on_composer_turned(self) -> None:
        self._side.set_class(self.composer.purpose is Purpose.TALK, "-talking")

    def on_sheet_picked(self) -> None:
        self.action_write()

    def on_story_view_picked(self, event: StoryView.Picked) -> None:
        if isinstance(self.table.quote(rules.Challenge(rules.BLANK, event.number)), rules.Price):
            self.actor.start(K.CHALLENGE, lambda challenge: challenge.move == event.number)

    def on_key(self, event: events.Key) -> None:
        """Writing comes first: a letter typed anywhere goes to the composer."""
        if event.is_printable and event.character and event.key != "space":
            event.stop()
            self._write(event.character)

    def on_paste(self, event: events.Paste) -> None:
        self._write(event.text)

    def _insert(self, text: str) -> None:
        self.composer.insert(text)

    def _write(self, text: str) -> None:
        self.action_write()
        self.composer.editor.type_in(text)

    def action_write(self) -> None:
        self.set_focus(self.composer.editor)

    def action_cycle(self, by: int) -> None:
        gathering = self.table.state.phase is Phase.COMPLICATION
        first = (self.bar, self.board) if gathering else (self.board, self.bar)
        sheets = self.composer.hints, *first, self.stage, self.players, self.tenets
        ring: list[Widget] = [self.composer.editor, *(s for s in sheets if s.pickable)]
        ring = [each for each in (*ring, self.talk, self.story) if each.region.area] or ring[:1]
        here = ring.index(self.focused) if self.focused in ring else 0
        self.set_focus(ring[(here + by) % len(ring)])

    def action_page(self, by: int) -> None:
        (self.story if self.story.display else self.waiting).action_page(by)

    def action_help(self) -> None:
        self.errands.help()

    def action_book(self) -> None:
        self.errands.book()

    def action_talk(self) -> None:
        self.composer.toggle_talk()

    def action_offer(self, kind: str) -> None:
        self.actor.start(K(kind))

    def action_hand_over(self) -> None:
        if self.laptop:
            self.laptop.hand_over()

    def action_insert_fact(self) -> None:
        from p2p_universalis.tui.table.actions.inline import insert_fact

        insert_fact(self.actor, self.composer.editor.before_cursor, self._insert)

    def action_menu(self) -> None:
        from p2p_universalis.tui.table.actions.menu import open_menu

        open_menu(self)
