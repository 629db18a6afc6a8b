"""The composer: completion, the price or the refusal before sending, and drafts that survive."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.message import Message
from textual.timer import Timer

from p2p_universalis.commands import Completion
from p2p_universalis.present import badges, components, composing, drafts
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.composing import Forecast, Prompt, Purpose
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import Destination, Intent, Open, Serve, TableTalk, Touch
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.tui.table.drawing import Act, Rows, buttons
from p2p_universalis.tui.table.editor import Editor
from p2p_universalis.tui.widgets.sheet import Buttons, Row, Sheet
from p2p_universalis.tui.widgets.text import BAD, MUTED, PRICE, joined, plain, styled
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import clean

_SAVE_AFTER = 0.4
_HINTS_WITH_KEYS = {
    "tenet": N_("Write a tenet, or pass with F5"),
    "frame": N_("Press Enter for the next step of the checklist"),
    "bid": N_("Press Enter to bid"),
    "tell": N_("Tell what happens, for free. Or type a trait and press Ctrl+R"),
    "gather": N_("Tab goes to the board: a trait's key ticks it, Enter sends"),
    "answer": N_("Tab goes to the buttons of the board, and Enter presses one"),
    "wait": N_("Write ahead for your turn, or talk with F4"),
}
_WHAT_ENTER_DOES = {
    "words": N_("Enter sends it"),
    "bid": N_("Enter seals it. You pay only if you win"),
    "move": N_("Enter sends it: {price}"),
}


class Composer(VerticalGroup):
    class Turned(Message):
        """Its purpose has changed."""

    def __init__(self, dispatcher: Dispatcher, act: Act, sent: Callable[[], None]) -> None:
        """`sent` is called as soon as a text has been taken."""
        super().__init__(id="composer")
        self._sent = sent
        self._dispatcher, self._viewer, self._act = dispatcher, dispatcher.viewer, act
        self.editor, self.hints = Editor(self._key), Sheet("hints")
        self.purpose = self._natural = Purpose.STORY
        self._texts = dict.fromkeys(Purpose, "")
        self._played = self._viewer.played
        self._writer: tuple[SeatView, int | None] | None = None
        """Whose draft this is, and their seat, which a newcomer gets while writing."""
        self._stored = ""
        self._saving: Timer | None = None
        self._completions: list[Completion] = []
        self._judged: tuple[object, ...] = ()
        self._border = ("", "")
        self._judged_by: object = None
        self._refusals: dict[tuple[str, int], str] = {}
        """Why the text last sent was refused, by that text and the number of moves then."""

    def compose(self) -> ComposeResult:
        yield self.hints
        yield self.editor

    def on_unmount(self) -> None:
        self._viewer.writing = self.purpose if self.in_use else ""
        self.save()

    def follow(self) -> None:
        if (self._viewer.view, self._viewer.seat) != self._writer:
            self._change_hands()
        if self._played != self._viewer.played:
            self._played, self.editor.touched = self._viewer.played, False
        natural = composing.natural(self._viewer)
        if natural is not self._natural:
            self._natural = natural
            # Otherwise the rest of a sentence could be sealed as a bid, or the rest of a bid told.
            kept_for_later = natural is Purpose.NUMBER and self.purpose is Purpose.STORY
            if not self.editor.text or (kept_for_later and not self.in_use):
                self.turn_to(natural)
        free = self.purpose is Purpose.STORY or not self.editor.text
        if free and not self._draft and (lost := composing.lost_prose(self._viewer)):
            self._act(lost)
        self._judge()

    @property
    def in_use(self) -> bool:
        """The player has been writing here, and may go on without looking up."""
        return bool(self.editor.text) and self.editor.touched

    def turn_to(self, purpose: Purpose) -> None:
        if purpose is not self.purpose:
            line = self._line
            if self.purpose is not Purpose.NUMBER:
                self._texts[self.purpose] = line
            elif any(map(str.isalpha, line)) and not line.startswith("/"):
                # Words that were typed as the box turned. A bid must never reach the disk.
                self._texts[Purpose.STORY] = "\n".join(filter(None, (self._draft, line)))
            self.purpose = purpose
            self._put(self._texts[purpose])
            self.editor.set_class(purpose is Purpose.TALK, "-talk")
            self.post_message(self.Turned())
            self._judge()

    def toggle_talk(self) -> None:
        back = Purpose.NUMBER if self._natural is Purpose.NUMBER else Purpose.STORY
        self.turn_to(back if self.purpose is Purpose.TALK else Purpose.TALK)
        self.editor.focus()

    @property
    def words(self) -> str:
        """What a button may use: all that is written, unless that is a bid."""
        return "" if self.purpose is Purpose.NUMBER else self._line

    def insert(self, line: str) -> None:
        """Add to the draft at the cursor, or in place of the selection."""
        self.turn_to(Purpose.STORY)
        before = self.editor.line_before_cursor
        line = " " * bool(before[-1:].strip()) + line
        self.editor.type_in(self._marked(line, before))
        self.editor.focus()

    def take_back(self, line: str) -> None:
        """Put a move that lost a race, or was taken back, into the draft, and on disk."""
        self.turn_to(Purpose.STORY)
        self._put("\n".join(filter(None, (self._draft, line))))
        self.save()

    def answered(self, answer: Answer) -> None:
        if answer.took and answer.took == composing.plain_words(self.words):
            self._put("")
            self._viewer.set_typing(False)
            self.save()
        if answer.returned:
            self.take_back(answer.returned)

    def save(self) -> None:
        if self._saving:
            self._saving.stop()
            self._saving = None
        if self._writer:
            self._viewer.unsaid[self._writer[0]] = self._text_for(Purpose.TALK)
        if self._writer and self._draft != self._stored:
            view, seat = self._writer
            if view.seat == seat:
                view.draft = self._stored = self._draft

    def on_text_area_changed(self) -> None:
        self.editor.fit()
        if self._draft != self._stored and not self._saving:
            self._saving = self.set_timer(_SAVE_AFTER, self.save)
        self._judge()

    @property
    def _draft(self) -> str:
        return self._text_for(Purpose.STORY)

    def _text_for(self, purpose: Purpose) -> str:
        return self._line if self.purpose is purpose else self._texts[purpose]

    @property
    def _line(self) -> str:
        return self.editor.marked.line

    def _put(self, line: str) -> None:
        self.editor.put(self._marked(line) if self.purpose is Purpose.STORY else line)

    def _marked(self, line: str, before: str = "") -> drafts.MarkedText:
        state, seat = self._viewer.state, self._viewer.seat
        return drafts.marked(clean(line), state, state.host if seat is None else seat, before)

    def _change_hands(self) -> None:
        """A draft, a half-written remark and a bid all stay with whoever wrote them."""
        self.save()
        view = self._viewer.view
        unseated = self._draft if self._writer == (view, None) else ""
        rebuilt = self._writer is None
        self._writer, self._stored = (view, view.seat), view.draft
        self._texts[Purpose.STORY] = self._stored or unseated
        self._texts[Purpose.TALK] = self._viewer.unsaid.get(view, "")
        self._put(self._texts[self.purpose])
        if rebuilt and self._viewer.writing in (Purpose.STORY, Purpose.TALK):
            self.turn_to(Purpose(self._viewer.writing))
            self.editor.touched = True

    def _key(self, event: events.Key) -> bool:
        key = event.key
        if key in ("enter", "tab", "up", "down", "escape"):
            self._judge()  # Fast typing can outrun the messages about it.
        elif (event.is_printable or key == "backspace") and self.purpose is not Purpose.NUMBER:
            self._viewer.set_typing(True)
        if key == "enter":
            self.send()
        elif self._completions and key == "tab":
            self.hints.action_pick()
        elif self._completions and key in ("up", "down"):
            self.hints.action_step(1 if key == "down" else -1)
        elif key in ("up", "down") and self.editor.wrapped_document.height == 1:
            self._point(1 if key == "down" else -1)
        elif self.editor.suggestion and key == "tab":
            self.editor.type_in(self.editor.suggestion)
        elif self._completions and key == "escape":
            self._completions = []
            self._hint([])
        elif key == "escape" and self.purpose is not self._natural:
            self.turn_to(self._natural)
        else:
            return False
        return True

    def _point(self, by: int) -> None:
        """A single line has no use for the up and down arrows, so they go from card to card."""
        stage = self._viewer.state.stage
        if (now := components.touched(self._viewer)) is not None:
            self._act(Touch(stage[(stage.index(now) + by) % len(stage)]))

    def send(self) -> None:
        text = self._line
        if not text.strip():
            self._act(Open(Destination.NEXT_STEP))
            return
        sent = self._dispatcher.send(text, self.purpose)
        if isinstance(sent, Answer) and not sent.ok:
            self._refusals = {(text, self._viewer.state.moves): sent.text}
        else:
            self._refusals = {}
            try:
                self._sent()
            finally:  # What was sent must not stay in the draft, even if painting fails.
                self.editor.put("")
                self._viewer.set_typing(False)
                self.save()
            if self.purpose is not Purpose.TALK or self._natural is Purpose.NUMBER:
                self.turn_to(self._natural)
        if isinstance(sent, Answer):
            self.answered(sent)
            if sent.ok and sent.text:
                self.notify(sent.text)
        self._judge()
        if isinstance(sent, Serve):
            self._act(sent)

    def _go_another_way(self, intent: Intent) -> None:
        if self._act(intent) == Answer() and isinstance(intent, TableTalk):
            self.editor.put("")
            self._judge()  # At once, or a second Enter would find the button still there.

    def _judge(self) -> None:
        """Show what Enter would do with the text as it stands."""
        viewer, text = self._viewer, self._line
        refusal = self._refusals.get((text, viewer.state.moves), "")
        now = text, refusal, self.purpose, self._natural, viewer.shared
        if now == self._judged and viewer.offers is self._judged_by:
            return
        self._judged, self._judged_by = now, viewer.offers
        prompt = composing.prompt(viewer, self.purpose)
        self._completions = self._complete() if text and not refusal else []
        forecast = composing.forecast(viewer, text, self.purpose) if text.strip() else Forecast()
        rows: Rows = [*map(self._completion_row, self._completions)]
        if Purpose.NUMBER in (self.purpose, self._natural) and self.purpose is not self._natural:
            rows.append(Row(plain(self._way_to_turn(), PRICE), 2))
        if refusal:
            rows.append(Row(plain(f"✗ {refusal}", BAD), 2))
        elif forecast.complaint and not rows:
            rows.append(Row(plain(forecast.complaint, MUTED)))
        if forecast.ways and not self._completions:
            rows.append(Buttons(buttons(forecast.ways, self._go_another_way)))
        self._hint(rows)
        self._label(prompt, Forecast() if refusal else forecast)

    def _way_to_turn(self) -> str:
        with self._viewer.speaking():
            if self.purpose is Purpose.NUMBER:
                return _("No number is wanted now. Press Esc to go on.")
            wanted = composing.prompt(self._viewer, Purpose.NUMBER).title
            return _("{wanted}: press Esc. What you have written is kept.").format(wanted=wanted)

    def _label(self, prompt: Prompt, forecast: Forecast) -> None:
        with self._viewer.speaking():
            hint = _(_HINTS_WITH_KEYS[prompt.task]) if prompt.task else prompt.hint
            note = _(_WHAT_ENTER_DOES[forecast.sends]) if forecast.sends else ""
        if hint != str(self.editor.placeholder):
            self.editor.placeholder = plain(hint)
        if (border := (prompt.title, note.format(price=forecast.price))) != self._border:
            title, note = self._border = border
            seat = self._viewer.seat
            sign = styled(badges.sign(seat)) + " " if seat is not None else ""
            self.editor.border_title = sign + plain(title)
            self.editor.border_subtitle = plain(note) if note else None

    def _hint(self, rows: Rows) -> None:
        self.hints.steered = bool(self._completions)
        self.hints.display = bool(rows)
        self.hints.show(rows)

    def _complete(self) -> list[Completion]:
        line = self.editor.line_before_cursor
        found = composing.completions(self._viewer, line)
        if not found and self.editor.cursor_at_end_of_text:
            self.editor.suggestion = composing.rest_of_a_name(self._viewer, line)
        return found

    def _completion_row(self, completion: Completion) -> Row:
        def take() -> None:
            after = self.editor.marked.part(len(self.editor.before_cursor), len(self.editor.text))
            chosen = self._marked(completion.line)
            self.editor.put(chosen + after)
            *lines, last = chosen.text.split("\n")
            self.editor.move_cursor((len(lines), len(last)))

        text = joined(completion.text, plain(completion.hint, MUTED), by="  ")
        return Row(text, run=take, most=1)
