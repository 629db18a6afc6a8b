"""The composer: completion, the price or the refusal before sending, and drafts that survive."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.message import Message
from textual.timer import Timer

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.values import Refused, ReturnedMove
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.bar import face, offer_button
from p2p_universalis.tui.table.composer import purposes
from p2p_universalis.tui.table.composer.editor import Editor
from p2p_universalis.tui.table.composer.purposes import Purpose
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row, Sheet
from p2p_universalis.tui.widgets.text import BAD, MUTED, PRICE, joined, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import price_in_full

if TYPE_CHECKING:
    from p2p_universalis.commands import Completion, Local

_SAVE_AFTER = 0.4
_PROSE = (rules.Colour, rules.Sentence, rules.Tenet)


class Composer(VerticalGroup):
    class Turned(Message):
        """Its purpose has changed."""

    def __init__(
        self, actor: Actor, serve: Callable[["Local"], None], nudge: Callable[[], None]
    ) -> None:
        """`serve` takes commands that are no moves; `nudge` is Enter with nothing written."""
        super().__init__(id="composer")
        self._actor, self._table, self._serve, self._nudge = actor, actor.table, serve, nudge
        self.editor, self.hints = Editor(self._key), Sheet("hints")
        self.purpose = self._natural = Purpose.STORY
        self._texts = dict.fromkeys(Purpose, "")
        self._seat: int | None = None
        self._stored = ""
        self._saving: Timer | None = None
        self._completions: list[Completion] = []
        self._judged: tuple[object, ...] = ()
        self._border = ("", "")
        self._judged_by: object = None
        self._refused: tuple[str, int] | None = None
        """The text whose sending was refused, and after how many moves."""
        self._why: Refused | None = None

    def compose(self) -> ComposeResult:
        yield self.hints
        yield self.editor

    def on_unmount(self) -> None:
        self.save()

    def follow(self) -> None:
        if self._table.me != self._seat:
            self._change_hands()
        natural = purposes.natural(self._actor)
        if natural is not self._natural:
            self._natural = natural
            # Never pull a half-written remark, or a draft that can wait, from under the hands.
            busy = self.editor.text and self.purpose is not Purpose.NUMBER
            if not busy or (natural is Purpose.NUMBER and self.purpose is Purpose.STORY):
                self.turn_to(natural)
        if not self._draft:
            for returned in self._table.returned[:1]:
                if isinstance(returned.action, _PROSE) and returned.seat == self._seat:
                    self.take_back(returned)
        self._judge()

    def turn_to(self, purpose: Purpose) -> None:
        if purpose is not self.purpose:
            self._texts[self.purpose] = "" if self.purpose is Purpose.NUMBER else self.editor.text
            self.purpose = purpose
            self.editor.put(self._texts[purpose])
            self.editor.set_class(purpose is Purpose.TALK, "-talk")
            self.post_message(self.Turned())
            self._judge()

    def toggle_talk(self) -> None:
        back = Purpose.NUMBER if self._natural is Purpose.NUMBER else Purpose.STORY
        self.turn_to(back if self.purpose is Purpose.TALK else Purpose.TALK)
        self.editor.focus()

    def insert(self, text: str) -> None:
        """Add to the draft at the cursor."""
        self.turn_to(Purpose.STORY)
        self.editor.type_in(" " * bool(self.editor.before_cursor[-1:].strip()) + text)
        self.editor.focus()

    def take_back(self, returned: ReturnedMove) -> None:
        """Put a move that lost a race into the draft, and on disk, before letting go of it."""
        from p2p_universalis.commands import write

        self.turn_to(Purpose.STORY)
        self.editor.put(
            "\n".join(filter(None, (self._draft, write(returned.action, returned.state))))
        )
        self.save()
        self._table.dismiss(returned)

    def save(self) -> None:
        if self._saving:
            self._saving.stop()
            self._saving = None
        draft = self._draft
        if draft != self._stored and self._table.me == self._seat:
            self._table.draft = self._stored = draft

    def on_text_area_changed(self) -> None:
        self.editor.fit()
        if self._draft != self._stored and not self._saving:
            self._saving = self.set_timer(_SAVE_AFTER, self.save)
        self._judge()

    @property
    def _draft(self) -> str:
        return self.editor.text if self.purpose is Purpose.STORY else self._texts[Purpose.STORY]

    def _change_hands(self) -> None:
        unseated = self._draft if self._seat is None else ""
        self._seat, self._stored = self._table.me, self._table.draft
        self._texts[Purpose.STORY] = self._stored or unseated
        if self.purpose is Purpose.STORY:
            self.editor.put(self._texts[Purpose.STORY])

    def _key(self, event: events.Key) -> bool:
        key = event.key
        if key in ("enter", "tab", "up", "down", "escape"):
            self._judge()  # Fast typing can outrun the messages about it.
        elif (event.is_printable or key == "backspace") and self.purpose is not Purpose.NUMBER:
            self._table.set_typing(True)
        if key == "enter":
            self.send()
        elif self._completions and key == "tab":
            self.hints.action_pick()
        elif self._completions and key in ("up", "down"):
            self.hints.action_step(1 if key == "down" else -1)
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

    def send(self) -> None:
        from p2p_universalis.commands import Local, Mistake, Say

        text = self.editor.text
        if not text.strip():
            self._nudge()
            return
        meant = purposes.read(self._actor, self.purpose, text)
        self._refused, self._why = (text, self._actor.state.moves), None
        if isinstance(meant, Say):
            self._why = self._table.say(meant.text)
        elif not isinstance(meant, Local | Mistake | str):
            self._why = self._table.submit(meant)
        if self._why is None and not isinstance(meant, Mistake | str):
            self._refused = None
            self.editor.put("")
            self._table.set_typing(False)
            self.save()
            if self.purpose is not Purpose.TALK or self._natural is Purpose.NUMBER:
                self.turn_to(self._natural)
        self._judge()
        if isinstance(meant, Local):
            self._serve(meant)

    def _say_instead(self) -> None:
        if (refused := self._table.say(self.editor.text)) is None:
            self.editor.put("")
        else:
            self.notify(self._actor.explain(refused), severity="warning")
        self.editor.focus()

    def _judge(self) -> None:
        """Show what Enter would do with the text as it stands."""
        actor, text = self._actor, self.editor.text
        sent = (text, actor.state.moves) == self._refused
        now = text, sent, self._why, self.purpose
        if now == self._judged and actor.offers is self._judged_by:
            return
        self._judged, self._judged_by = now, actor.offers
        title, empty = purposes.prompt(actor, self.purpose)
        if empty != str(self.editor.placeholder):
            self.editor.placeholder = plain(empty)
        if actor.passes_laptop and self._seat is not None:
            title = f"{actor.state.players[self._seat].name} · {title}"
        self._completions = self._complete() if text and not sent else []
        note, rows = self._verdict(text, sent) if text.strip() else ("", [])
        if self._completions and not note:
            rows = []
        self._hint([*map(self._completion_row, self._completions), *rows])
        if (title, note) != self._border:
            self._border = title, note
            self.editor.border_title = plain(title)
            self.editor.border_subtitle = plain(note, PRICE) if note else None

    def _hint(self, rows: list[Row | Buttons]) -> None:
        self.hints.steered = bool(self._completions)
        self.hints.display = bool(rows)
        self.hints.show(rows)

    def _verdict(self, text: str, sent: bool) -> tuple[str, list[Row | Buttons]]:
        from p2p_universalis.commands import Local, Mistake, Say

        meant = purposes.read(self._actor, self.purpose, text)
        refused = self._why if sent else None
        if isinstance(meant, Mistake | str):
            complaint, ways = meant if isinstance(meant, str) else meant.message, []
        elif isinstance(meant, Say | Local) and refused is None:
            return _("Enter sends it"), []
        else:
            assert not isinstance(meant, Local)
            cost = refused or (None if isinstance(meant, Say) else self._table.quote(meant))
            if isinstance(cost, rules.Price):
                if isinstance(meant, rules.Bid):
                    return _("Enter seals it. You pay only if you win"), []
                return _("Enter sends it: {price}").format(price=price_in_full(cost)), []
            assert cost is not None
            complaint, ways = self._actor.explain(cost), self._ways_out(meant, cost)
        row = Row(plain(f"✗ {complaint}", BAD) if sent else plain(complaint, MUTED), 2 * sent)
        return "", [row, Buttons(ways)]

    def _ways_out(self, meant: object, refused: Refused) -> list[Button]:
        actor, ways = self._actor, []
        reason = refused.reason if isinstance(refused, rules.Refusal) else None
        for kind, way in actor.ways_past(meant, refused).items():
            ways.append(Button(face(way.label.plain, way.note), way.value, kind))
        if reason in (rules.Reason.NOT_YOUR_TURN, rules.Reason.WRONG_PHASE):
            if K.INTERRUPT in actor.offers:
                ways.append(offer_button(actor, K.INTERRUPT))
            if isinstance(meant, _PROSE):
                ways.append(Button(plain(_("Say it as table talk")), self._say_instead, "say"))
        return ways

    def _complete(self) -> list["Completion"]:
        from p2p_universalis.commands import complete

        line, state = self.editor.before_cursor, self._actor.state
        found = complete(line, state, state.host if self._seat is None else self._seat)
        if not found and self.editor.cursor_at_end_of_text:
            self.editor.suggestion = _rest_of_a_name(line, state)
        return [each for each in found if each.line.strip() != line.strip()]

    def _completion_row(self, completion: "Completion") -> Row:
        def take() -> None:
            self.editor.replace(
                completion.line,
                (0, 0),
                self.editor.cursor_location,
                maintain_selection_offset=False,
            )

        text = joined(completion.text, plain(completion.hint, MUTED), by="  ")
        return Row(text, run=take, most=1)


def _rest_of_a_name(line: str, state: rules.State) -> str:
    """What would finish the name, on stage or at the table, that the prose ends in."""
    begun = line.rpartition(" ")[2]
    if len(begun) < 2 or not begun[0].isupper():
        return ""
    names = [state.components[id].name or "" for id in state.stage]
    names += [state.players[seat].name for seat in state.order]
    return next((name[len(begun) :] for name in names if name.startswith(begun)), "")
