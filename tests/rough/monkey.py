"""python -m tests.rough.monkey [--inputs 100000] [--first SEED] [--each 400] [--steady]

A seeded monkey at the full screen, while the other players move. It fails on an unexpected error,
on a screen that stops answering, and on typed text that goes missing, and goes on to the next seed.
A seed repeats the inputs, but not their timing.
"""

import argparse
import asyncio
import contextlib
import gc
import os
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from random import Random

from textual import events
from textual.color import Color
from textual.css.model import RuleSet
from textual.geometry import Size
from textual.renderables.background_screen import BackgroundScreen
from textual.widgets import Button

from p2p_universalis.present.composing import Purpose
from p2p_universalis.present.intents import Destination, Open
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.error_guard import CannotDraw, ErrorGuard
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.table.drawing import KEYS
from p2p_universalis.tui.table.screen import TableScreen
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.form import FormDialog
from p2p_universalis.words.i18n import set_language
from tests import loopback
from tests.rough import cage, hands, places
from tests.rules.player import choose
from tests.tui_support import screen_text

PATIENCE = 120
MOVING = ["enter"] * 6 + ["escape", "tab", "down"] * 3 + ["up", "left", "right", "shift+tab"]
EDITING = ["backspace", "delete", "home", "end", "pageup", "pagedown", "space", "shift+left"]
CHORDS = [f"ctrl+{letter}" for letter in "acjkpuvwxyzц"]
OF_THE_TABLE = [key.lower().replace("^", "ctrl+") for key in KEYS]
ANY_KEY = [*MOVING * 2, *EDITING, *CHORDS, *OF_THE_TABLE, *"1234567/(yйЯ́😀"]
TEXTS = [
    "12",
    "Ann",
    "Мара",
    "/tr",
    "(/prop rope) ",
    "[/b]",
    "🇯🇵👩‍👩‍👧",
    "..",
    "theme",
    "127.0.0.1:9",
]
PASTES = ["", "line\n" * 8, "a\r\nb\tc", "\x1b[2J\0", "全角" * 300, "x" * 2**20, *TEXTS]
SIZES = [(80, 24)] * 5 + [(140, 40), (100, 30), (59, 16), (20, 8), (2, 2)]
WORDS = "(words checked)"


class Planted(Exception):
    """The one error that the monkey raises itself, so as to go through the guard."""


class Tireless(UniversalisApp):
    """Quitting would end the run. Any error but a planted one does."""

    dispatched = 0

    async def on_event(self, event):
        self.dispatched += isinstance(event, events.InputEvent)
        await super().on_event(event)

    def exit(self, *_, **__):
        pass

    def survives(self, error):
        return isinstance(error, Planted) and super().survives(error)


def plant():
    raise Planted


class Monkey:
    def __init__(self, pilot, start, seed, seen, steady):
        self.pilot, self.app, self.dice, self.seen = pilot, pilot.app, Random(seed), seen
        self.start, self.steady = start, steady
        self.inputs, self.log = 0, []

    async def play(self, inputs):
        try:
            await self.settle()
            while self.inputs < inputs:
                await self.act()
            await self.settle()
        except AssertionError:
            with contextlib.suppress(Exception):
                print(screen_text(self.app), file=sys.__stdout__)
            raise

    async def act(self):
        acts = {self.key: 30, self.keys: 14, self.text: 10, self.click: 22, self.paste: 4}
        acts |= {self.resize: 2, self.others_move: 8, self.write: 5, self.wander: 3, self.err: 0.2}
        (chosen,) = self.dice.choices(list(acts), list(acts.values()))
        if waiting := chosen():
            await waiting
        if self.steady:
            await self.quiet()
        elif self.dice.random() < 0.5:  # Otherwise the next input meets a screen in mid-change.
            await self.settle()
        else:
            await asyncio.sleep(0)

    async def settle(self):
        """Until the application has taken all its input, and is not between screens."""
        app, deadline = self.app, time.monotonic() + PATIENCE
        reached = asyncio.Event()
        app.call_later(reached.set)
        while not reached.is_set() or app.guard._due or app._moves_due or not app.screen.is_mounted:
            if app._exception:
                raise app._exception
            assert time.monotonic() < deadline, "it hangs"
            await asyncio.sleep(0.001)
        assert len(app.screen_stack) > 1, "no screen is left"

    def press(self, *keys):
        self.note("keys", *keys, count=len(keys))
        hands.burst(self.app, *keys)

    def note(self, *what, count=1):
        screen = type(self.app.screen).__name__
        self.inputs += count
        self.seen[screen] += count
        self.log.append((screen, *what))

    def key(self):
        self.press(self.dice.choice(ANY_KEY))

    def keys(self):
        repeated = [self.dice.choice(ANY_KEY)] * self.dice.randint(1, 3)
        self.press(*repeated, *self.dice.choices(ANY_KEY, k=self.dice.randint(1, 4)))

    def text(self):
        self.press(*self.dice.choice(TEXTS), *["enter"] * self.dice.randrange(3))

    def click(self):
        """Mostly on something that is written."""
        width, height = self.app.size
        x, y, times = (
            self.dice.randrange(width),
            self.dice.randrange(height),
            self.dice.randint(1, 2),
        )
        boxes = [
            box for box in self.app.screen.query("#box, Button, OptionList, Sheet") if box.size
        ]
        if boxes and self.dice.random() < 0.7:
            area = self.dice.choice(boxes).region
            x, y = area.x + x % max(area.width, 1), area.y + y % max(area.height, 1)
        x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
        self.note("click", x, y, times, count=times)
        if self.dice.random() < 0.15:
            wheel = self.dice.choice([events.MouseScrollDown, events.MouseScrollUp])
            hands.mouse(self.app, wheel, x, y)
        hands.click(self.app, x, y, times)

    def paste(self):
        text = self.dice.choice(PASTES)
        self.note("paste", text[:20])
        self.app.post_message(events.Paste(text))

    def resize(self):
        size = Size(*self.dice.choice(SIZES))
        self.note("resize", *size)
        self.app._driver._size = size
        self.app.post_message(events.Resize(size, size))

    async def err(self):
        """With keys for the moment between two screens. After four errors the guard gives up."""
        for _ in range(self.dice.choice([1, 1, 1, 4])):
            await self.settle()
            if isinstance(screen := self.app.screen, CannotDraw):
                return
            self.note("error", count=0)
            (screen.focused or screen).call_later(plant)
            for _turn in range(1000):
                if len(self.app.screen_stack) > 1:
                    await asyncio.sleep(0)
            self.keys()

    def others_move(self):
        session = self.start.neighbour or self.app.session
        for _ in range(self.dice.randint(1, 3) if session and session.table.seats else 0):
            table = session.table
            seat = self.dice.choice([*(set(table.awaited) & set(table.seats))] * 4 + [*table.seats])
            if (view := session.view_of(seat)) and (move := choose(table.state, seat, self.dice)):
                self.log.append(("move", seat, type(move).__name__))
                view.submit(move)

    async def wander(self):
        self.press("escape", "escape")
        await self.quiet()
        if not self.app.session:
            routes = places.IN_THE_LOBBY
        elif self.app.session.info.spectator:
            routes = places.WATCHING
        else:
            routes = places.AT_THE_TABLE
        for step in self.dice.choice(routes).split():
            self.take(step)
            await self.quiet()

    def take(self, step):
        screen = self.app.screen
        if step.startswith("/"):
            self.press("ctrl+u", *step.replace("_", " "), "escape", "enter")
        elif step.startswith("="):
            self.press(*step[1:])
        elif step.startswith("#"):
            for widget in screen.query(step):
                screen.set_focus(widget)
                self.press(*["enter"] * isinstance(widget, Button))
        elif not step.isupper():
            self.press(step)
        elif isinstance(screen, TableScreen):
            self.note("open", step, count=0)
            screen.call_later(screen.act, Open(Destination[step]))

    async def write(self):
        """A word that is begun must be there when it is finished, whatever happens meanwhile."""
        await self.quiet()
        screen, word = self.app.screen, f"w{self.inputs}w"
        box = screen.focused
        if isinstance(screen, TableScreen) and box is screen.composer.editor:
            await self.write_in_composer(screen, word)
        elif isinstance(screen, TableScreen) and box is screen.card:
            await self.write_in(lambda: str(box.card) if box.is_open else "", word)
        elif isinstance(screen, NotebookScreen) and box and not box.read_only:
            await self.write_in(lambda: screen.table.notebook.editor().text, word)
        elif isinstance(screen, FormDialog) and isinstance(box, Field) and not screen.busy:
            await self.write_in(lambda: box.value, word)

    async def write_in(self, text, word):
        screen, viewer = self.app.screen, self.app.session and self.app.viewer
        writer = viewer and viewer.view
        for half in word[:2], word[2:]:
            self.press(*half)
            await self.quiet()
            self.others_move()
            if self.dice.random() < 0.2:
                self.resize()
            await self.quiet()
            if self.app.screen is not screen or (viewer and viewer.view) is not writer:
                return  # The keyboard has passed to another player.
        self.seen[WORDS] += 1
        assert word in text(), f"{word} is lost"

    async def write_in_composer(self, screen, word):
        viewer = screen.viewer
        writer = viewer.view, viewer.seat
        editor = screen.composer.editor
        editor.move_cursor(editor.document.end)  # Where a rebuilt screen puts it.
        self.press(*word[:2])
        await self.quiet()
        purpose = screen.composer.purpose
        self.others_move()
        if self.dice.random() < 0.3:
            self.resize()
        if self.dice.random() < 0.1 and purpose is not Purpose.NUMBER:
            self.note("language", count=0)
            self.app.action_next_language()
        await self.quiet()
        if (viewer.view, viewer.seat) == writer and isinstance(self.app.screen, TableScreen):
            self.press(*word[2:])
            await self.quiet()
            composer = next(s for s in self.app.screen_stack if isinstance(s, TableScreen)).composer
            if (viewer.view, viewer.seat) == writer:
                self.seen[WORDS] += 1
                assert word in composer.editor.text, f"{word} is lost"

    async def quiet(self):
        """Until every key has had its effect, even one that a dialog held back or passed on."""
        app, before, deadline = self.app, None, time.monotonic() + PATIENCE
        while True:
            await self.settle()
            await self.pilot._wait_for_screen(PATIENCE)  # Its `pause` is less patient.
            app.screen._on_timer_update()
            now = app.screen, app.focused, app.dispatched
            if now == before and not getattr(app.screen, "_typed_ahead", None):
                return
            assert time.monotonic() < deadline, "it never comes to rest"
            before = now


async def play(seed, asked, seen):
    """Returns how many inputs were made, and whether all went well."""
    set_language("ru" if seed % 5 == 4 else "en")
    errors, monkey = [], None
    asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
    try:
        async with asyncio.timeout(10 * PATIENCE), places.Start(seed) as start:
            app = Tireless(await start.opening())
            app.animation_level, app.guard = "none", ErrorGuard(app)
            async with app.run_test(notifications=True) as pilot:
                monkey = Monkey(pilot, start, seed, seen, asked.steady)
                await monkey.play(asked.each)
        for context in errors:
            raise context.get("exception") or AssertionError(context["message"])
    except (Exception, asyncio.CancelledError) as error:
        print(
            f"seed {seed} failed after:", *(monkey.log[-asked.show :] if monkey else ()), sep="\n  "
        )
        traceback.print_exception(getattr(error, "error", error), limit=-9, file=sys.stdout)
        return monkey.inputs if monkey else 1, False
    return monkey.inputs, True


def spare_the_processor():
    """Leave out work of Textual's that no code of ours can notice."""
    RuleSet.__hash__ = object.__hash__  # The same as its own, without a call into Python.
    dim = BackgroundScreen.process_segments  # What is under a dialog is drawn, but not dimmed.
    BackgroundScreen.process_segments = staticmethod(lambda parts, _: dim(parts, Color(0, 0, 0, 0)))
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)


def break_into_a_spin():
    """An endless loop would never give the event loop's timeouts their turn."""

    def spun(*_):
        raise AssertionError("it spins")

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, spun)
        signal.setitimer(signal.ITIMER_PROF, PATIENCE, PATIENCE)


def main():
    cli = argparse.ArgumentParser(usage=__doc__)
    cli.add_argument("--inputs", type=int, default=100_000)
    cli.add_argument("--first", type=int, default=0, help="the first seed")
    cli.add_argument("--each", type=int, default=400, help="inputs for each seed")
    cli.add_argument("--show", type=int, default=8, help="inputs shown before a failure")
    cli.add_argument("--steady", action="store_true", help="wait for the screen after each burst")
    asked = cli.parse_args()
    screens = places.all_screens()
    spare_the_processor()
    seed, done, failed, seen = asked.first, 0, [], Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(UNIVERSALIS_INTERFACES=loopback.ADDRESS, UNIVERSALIS_LANGUAGE="en")
        with cage.around(scratch), contextlib.suppress(KeyboardInterrupt):
            while done < asked.inputs:
                os.environ["UNIVERSALIS_HOME"] = f"{scratch}/home-{seed // 12}"
                break_into_a_spin()
                inputs, passed = asyncio.run(play(seed, asked, seen))
                done, seed = done + inputs, seed + 1
                failed += [] if passed else [seed - 1]
                print(f"{done} inputs, seeds {asked.first} to {seed - 1}", flush=True)
    print("Inputs by screen:", ", ".join(f"{name} {n}" for name, n in sorted(seen.items())))
    print("Not reached:", ", ".join(sorted(screens - set(+seen))) or "none")
    print(f"{done} inputs in {time.process_time():.0f} CPU-seconds. Seeds that failed: {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
