"""Handing an intent to the dispatcher, and showing what comes back: a toast, a dialog, a screen."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from textual.screen import Screen
from textual.widget import Widget

from p2p_universalis.present import menus
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.flow import Reaction
from p2p_universalis.present.intents import (
    Destination,
    Intent,
    Open,
    SendCard,
    Serve,
    Shortcut,
    TickDraw,
)
from p2p_universalis.present.parts import Article, CardForm, Control, Insertion, Menu, Questionnaire
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.story import StoryView
from p2p_universalis.tui.table import drawing
from p2p_universalis.tui.table.card_editor import CardEditor
from p2p_universalis.tui.table.composer import Composer
from p2p_universalis.tui.table.help import help_dialog
from p2p_universalis.tui.widgets.chooser import Chooser, ChooserEntry
from p2p_universalis.tui.widgets.panes import row_of
from p2p_universalis.tui.widgets.sheet import Row
from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog
from p2p_universalis.tui.widgets.text import plain, styled

Entry = ChooserEntry[Callable[[], object]]


class Responder:
    def __init__(
        self,
        screen: Screen[Any],
        dispatcher: Dispatcher,
        composer: Composer,
        card: CardEditor,
        story: StoryView,
        bar: Widget,
        redraw: Callable[[], None],
    ) -> None:
        self._screen, self._dispatcher, self._viewer = screen, dispatcher, dispatcher.viewer
        self._composer, self._card, self._story = composer, card, story
        self._bar, self._redraw = bar, redraw

    def act(self, intent: Intent) -> Reaction | Open:
        editor, draft = self._composer.editor, self._composer.words
        if intent == Open(Destination.INLINE_FACT):
            intent = Open(Destination.INLINE_FACT, draft=editor.line_before_cursor)
            draft = editor.selected_text
        if intent == Shortcut("card") and self._card.is_new:
            self._card.next_kind()
            return Answer()
        reaction = self._dispatcher.do(intent, draft)
        if isinstance(intent, SendCard) and isinstance(reaction, Answer) and self._card.is_open:
            self._card.answered(reaction)
            if not reaction.ok:
                return reaction
        if isinstance(intent, TickDraw):
            self._redraw()  # At once: the next key may be the Enter that sends it.
        if isinstance(reaction, Menu) and intent == Open(Destination.MENU):
            self._choose(reaction, app_of(self._screen).preferences())
        else:
            self.show(reaction)
        return reaction

    def show(self, reaction: Reaction | Open) -> None:
        # A screen keeps the language in which it was opened.
        with self._viewer.speaking():
            match reaction:
                case Answer():
                    self._tell(reaction)
                case Menu():
                    self._choose(reaction)
                case Questionnaire():
                    self._ask(reaction)
                case Article(title, paragraphs, controls, tail):
                    rows = [*map(row_of, paragraphs)]
                    buttons = drawing.buttons(controls, self.act)
                    self._push(SheetDialog(title, rows, buttons, tail=tail))
                case CardForm():
                    self._card.open(reaction)
                    self._redraw()
                case Open(Destination.BOOKKEEPING):
                    self._story.toggle_bookkeeping()
                case Insertion(text, None):
                    self._composer.insert(text)
                case Insertion(text, then) if then:
                    self._composer.take_back(text)
                    self.act(then)
                case Open(Destination.HELP):
                    self._push(help_dialog(self._viewer))
                case Open(Destination.SWITCH_TALK):
                    self._composer.toggle_talk()
                case Open(Destination.BUTTONS):
                    self._screen.set_focus(self._bar)
                case Open(Destination.LOBBY):
                    app_of(self._screen).leave_table()
                case Open() | Serve():
                    self._go_elsewhere(reaction)

    def _ask(self, questions: Questionnaire) -> None:
        from p2p_universalis.tui.table.move_form import MoveForm  # late, for a quicker start

        self._screen.app.push_screen(MoveForm(questions, self._dispatcher, self.show))

    def _go_elsewhere(self, wanted: Open | Serve) -> None:
        from p2p_universalis.tui.side_screens import open_over  # late, for a quicker start

        def bring_back(found: Open | Insertion) -> None:
            self.show(self._dispatcher.do(found) if isinstance(found, Open) else found)

        opened = open_over(self._screen, self._viewer, wanted, bring_back)
        if not opened and isinstance(wanted, Serve):
            self._screen.run_worker(self._serve(wanted), description="serve")

    async def _serve(self, command: Serve) -> None:
        answer = await self._dispatcher.serve(command)
        app, program = app_of(self._screen), self._dispatcher.program
        if program.next_seat:
            app.open_seat(program.next_seat)
        elif program.leaving:
            app.exit()
        else:
            self.show(answer)

    def _tell(self, answer: Answer) -> None:
        self._composer.answered(answer)
        if answer.title:
            self._push(SheetDialog(answer.title, [Row(plain(answer.text))]))
        elif answer.text:
            self._screen.notify(answer.text, severity="information" if answer.ok else "warning")
        # At once: the next key may be another player's, or must not find this button still there.
        self._redraw()

    def _choose(self, menu: Menu, more: Iterable[Entry] = ()) -> None:
        def invented(typed: str) -> Iterable[Entry]:
            return map(self._entry, menus.invented(self._viewer, menu.invents, typed))

        with self._viewer.speaking():
            entries = [*map(self._entry, menu.entries), *more]
            made_of = invented if menu.invents else None
            chooser = Chooser(menu.title, entries, menu.about, made_of, numbered=menu.numbered)
            self._screen.app.push_screen(chooser, lambda entry: _run(entry and entry.value))

    def _entry(self, control: Control) -> Entry:
        note = control.price or drawing.key_of(control.intent)
        return ChooserEntry(
            styled(control.label), partial(self.act, control.intent), note, control.help
        )

    def _push(self, dialog: SheetDialog) -> None:
        self._screen.app.push_screen(dialog, _run)


def _run(picked: Callable[[], object] | None) -> None:
    if picked:
        picked()
