"""The table: it lays the panes out, keeps them up to date, and owns the keys."""

import time
from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.timer import Timer
from textual.widget import Widget

from p2p_universalis.present import components, offers, players, status, story, talk, tenets
from p2p_universalis.present.boards.lobby import lobby
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.composing import Purpose
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import Begin, Destination, Intent, Open
from p2p_universalis.present.news import new_notices
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind, Phase
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.story import StoryView
from p2p_universalis.tui.table import panes
from p2p_universalis.tui.table.card_editor import CardEditor
from p2p_universalis.tui.table.composer import Composer
from p2p_universalis.tui.table.drawing import KEYS
from p2p_universalis.tui.table.responder import Responder
from p2p_universalis.tui.widgets.sheet import Sheet
from p2p_universalis.tui.widgets.textual_private import ScreenLaidOutOnce, paint_now

_REMARKS_IN_PANE = 40
_TOASTS_AT_ONCE = 3


class TableScreen(ScreenLaidOutOnce):
    CSS_PATH = "table.tcss"
    AUTO_FOCUS = "#editor"
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (60, "-usual"), (96, "-roomy"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (panes.TALL, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.lower().replace("^", "ctrl+"), f"key('{key}')", show=False) for key in KEYS),
        Binding("ctrl+t", "key('F4')", show=False),
        Binding("ctrl+f", "key('F7')", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("tab", "cycle(1)", show=False),
        Binding("shift+tab", "cycle(-1)", show=False),
        Binding("escape", "write", show=False),
    ]

    def __init__(self, viewer: Viewer, coach: Widget | None = None) -> None:
        super().__init__()
        self.viewer, self._coach, act = viewer, coach, self.act
        self.dispatcher = Dispatcher(viewer)
        self.composer = Composer(self.dispatcher, act, self._show_own_move)
        self.story = StoryView(viewer.view, "story")
        self.waiting = panes.WaitingPane("waiting", act, focus=False)
        self.board = panes.BoardPane("board", act)
        self.stage = panes.StagePane("stage", act)
        self.players = panes.PlayersPane("players", act)
        self.tenets = panes.TenetsPane("tenets", act)
        self.talk = panes.TalkPane("talk", act)
        self.bar = panes.ActionBar("bar", act)
        self.title_line = panes.TitleLine("title", act, focus=False)
        self.status = panes.StatusLine("status", act, focus=False)
        self.card = CardEditor(viewer, act)
        self.responder = Responder(
            self, self.dispatcher, self.composer, self.card, self.story, self.bar, self.follow
        )
        self._side = Vertical(self.card, self.stage, self.tenets, self.talk, id="side")
        self._played = viewer.played
        self._drawn = False
        self._wanted = True  # So that sitting down rings no bell.
        self._due: float | None = None
        self._timer: Timer | None = None
        self._stop_watching: Callable[[], None] = lambda: None

    def compose(self) -> ComposeResult:
        # Textual sets these only after the first frame, which would then be drawn twice.
        breakpoints = self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS
        for size, steps in zip(self.app.size, breakpoints, strict=True):
            self.add_class(max(step for step in steps if step[0] <= size)[1], update=False)
        yield self.title_line
        yield self.players
        with Horizontal(id="panes"):
            yield Vertical(self.waiting, self.story, self.board, id="middle")
            yield self._side
        if self._coach:
            yield self._coach
        yield self.status
        yield self.composer
        yield self.bar

    def on_mount(self) -> None:
        self._stop_watching = self.viewer.table.watch(lambda: self.call_next(self.follow))
        if status.welcome_back(self.viewer):
            self.act(Open(Destination.RECAP))
        self.card.reopen()
        self.follow()
        if typed := app_of(self).take_early_text():
            self._write(typed)

    def on_unmount(self) -> None:
        self._stop_watching()

    def on_resize(self) -> None:
        self.follow()

    def on_screen_resume(self) -> None:
        # Later, so that a dialog which leads on to another has opened it by then.
        self.call_after_refresh(self.follow)

    def act(self, intent: Intent) -> object:
        return self.responder.act(intent)

    def follow(self) -> None:
        """Bring every pane up to date. Each paints only if it has changed."""
        viewer = self.viewer
        if not self.is_attached or not self.composer.editor.is_attached:
            return
        if viewer.table.progress and self._drawn:
            # Only the progress bar: the rest races past, and painting it would hold up typing.
            self.board.follow(board(viewer))
            return
        self._drawn, aimed_at = True, self._aimed_at()
        viewer.follow_turn()
        with viewer.speaking():
            self._draw()
        if self._aimed_at() != aimed_at:
            self.action_write()  # Or Enter would press whatever has taken its place.
        if self.is_active and viewer.new_hidden_bid() and not self.composer.in_use:
            self.act(Begin(OfferKind.BID))
        self._call_attention()

    def _show_own_move(self) -> None:
        """At once, since pricing all that may follow takes longer than painting the line."""
        if self.viewer.played != self._played:
            self.story.catch_up()
            self.story.follow_the_end()
            paint_now(self, self.story)

    def _draw(self) -> None:
        viewer = self.viewer
        self.waiting.follow(lobby(viewer) if viewer.state.phase is Phase.LOBBY else None)
        self.story.display = not self.waiting.display
        self.set_class(self.waiting.display, "-gathering")
        self.story.read_as(viewer.view)
        if viewer.played != self._played:
            self._played = viewer.played
            self.story.follow_the_end()
        now = status.status(viewer)
        self.title_line.follow((now, offers.always(viewer)))
        self.status.follow(now)
        shown = board(viewer, roomy=self.app.size.height >= panes.TALL)
        self.board.follow(shown if shown.parts or shown.controls else None)
        self.card.follow()
        self.stage.follow(components.stage(viewer))
        self._side.set_class(self.stage.display, "-staged")
        self._side.set_class(self.card.is_open, "-writing")
        self.players.follow(players.roster(viewer))
        self.players.keep_in_sight(next(iter(viewer.table.awaited), viewer.seat))
        self.tenets.follow(tenets.tenets(viewer))
        # Around one laptop people talk aloud, and the stage can have the room.
        aloud = viewer.session.info.local and self.composer.purpose is not Purpose.TALK
        no_room = self.card.is_open and self.app.size.height < panes.TALL
        self.talk.follow(None if aloud or no_room else talk.talk(viewer, _REMARKS_IN_PANE))
        self.composer.follow()
        self.bar.follow(offers.buttons(viewer))

    def _call_attention(self) -> None:
        was_wanted, self._wanted = self._wanted, status.wanted(self.viewer)
        if self._wanted and not was_wanted:
            self.app.bell()
        for notice in new_notices(self.viewer)[-_TOASTS_AT_ONCE:]:
            if notice.grave:
                self.notify(notice.text, severity="error", timeout=20)
            else:
                self.notify(notice.text, timeout=8)
        if (due := status.next_change(self.viewer)) != self._due:
            self._due = due
            if self._timer:
                self._timer.stop()
            if due:
                self._timer = self.set_timer(max(due - time.time(), 0) + 0.1, self.follow)

    def _aimed_at(self) -> object:
        sheet = self.focused
        if not isinstance(sheet, Sheet) or sheet is self.card or sheet.current is None:
            return None
        return sheet.current.key

    def on_composer_turned(self) -> None:
        self._side.set_class(self.composer.purpose is Purpose.TALK, "-talking")
        self.follow()

    def on_text_area_changed(self) -> None:
        if self.focused is self.composer.editor:
            self.card.has_keys = False

    def on_card_editor_closed(self) -> None:
        self.follow()

    def on_sheet_picked(self) -> None:
        self.action_write()

    def on_story_view_passage_clicked(self, event: StoryView.PassageClicked) -> None:
        if challenge := story.challenge(self.viewer, event.number):
            self.act(challenge)

    def on_key(self, event: events.Key) -> None:
        """Writing comes first: a letter typed anywhere goes to the composer."""
        if event.is_printable and event.character and event.key != "space":
            event.stop()
            self._write(event.character)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._write(event.text)

    def _write(self, text: str) -> None:
        self.set_focus(self.composer.editor)
        self.composer.editor.type_in(text)

    def action_write(self) -> None:
        self.set_focus(self.card if self.card.is_open else self.composer.editor)

    def action_cycle(self, by: int) -> None:
        side = self.stage, self.tenets, self.players
        sheets = self.composer.hints, self.card, self.board, self.bar, *side
        ring: list[Widget] = [
            self.composer.editor,
            *(s for s in sheets if s.display and s.pickable),
        ]
        ring = [each for each in (*ring, self.talk, self.story) if each.region.area] or ring[:1]
        here = ring.index(self.focused) if self.focused in ring else 0
        self.set_focus(ring[(here + by) % len(ring)])

    def action_page(self, by: int) -> None:
        (self.story if self.story.display else self.waiting).action_page(by)

    def action_key(self, key: str) -> None:
        self.act(KEYS[key])

    def action_menu(self) -> None:
        self.act(Open(Destination.MENU))
