"""python -m tests.rough.monkey [--inputs 100000] [--first SEED] [--each 400] [--show]

A seeded monkey at the full screen, while the other players move. It fails on an unexpected error,
on a screen that stops answering, and on typed text that goes missing. A seed repeats the inputs,
but not their timing.
"""

import argparse
import asyncio
import contextlib
import gc
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from random import Random

from textual import events
from textual.geometry import Size

from p2p_universalis import rules
from p2p_universalis.present.composing import Purpose
from p2p_universalis.present.intents import Destination, Open
from p2p_universalis.table.session import Session
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.table.drawing import KEYS
from p2p_universalis.tui.table.screen import TableScreen
from p2p_universalis.words.i18n import set_language
from tests import loopback
from tests.rough import cage, hands
from tests.rules.player import choose
from tests.tui_support import screen_text
from tests.tui_table import game
from tests.tui_table.play import NAMES, as_one_player, practice, run

PATIENCE = 120
MOVING = ["enter"] * 6 + ["escape", "tab", "down"] * 3 + ["up", "left", "right", "shift+tab"]
EDITING = ["backspace", "delete", "home", "end", "pageup", "pagedown", "space", "shift+left"]
CHORDS = [f"ctrl+{letter}" for letter in "acjkpuvwxyzц"]
OF_THE_TABLE = [key.lower().replace("^", "ctrl+") for key in KEYS]
ANY_KEY = [*MOVING * 2, *EDITING, *CHORDS, *OF_THE_TABLE, *"1234567/(yйЯ́😀"]
COMMANDS = [
    "code",
    "branch",
    "export",
    "bundle",
    "import",
    "folder",
    "help",
    "friend Dee",
    "phones",
]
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
SIDE_SCREENS = ["BOOK", "COINS", "NOTEBOOK", "RECAP", "CUT_SCENES", "PROJECTOR"]


class Tireless(UniversalisApp):
    """Quitting would end the run."""

    async def action_quit(self):
        pass


async def hosted():
    return await Session.host("Ann", rules.Setup("Mill"))


async def saved(script):
    session = await Session.one_laptop(NAMES, rules.Setup("Mill"))
    run(session, script)
    return session


def opening_for(seed):
    """The lobby, a table's lobby, or a game in some phase, on one's own screen or a shared one."""
    phases = list(game.phases())
    script = game.up_to(phases[seed // 6 % len(phases)])
    games = (partial(start, script) for start in (as_one_player, saved, as_one_player, practice))
    return [None, *games, hosted][seed % 6]


class Monkey:
    def __init__(self, pilot, seed, seen):
        self.pilot, self.app, self.dice, self.seen = pilot, pilot.app, Random(seed), seen
        self.inputs, self.log = 0, []

    async def act(self):
        acts = {self.key: 30, self.keys: 14, self.text: 10, self.click: 22, self.paste: 4}
        acts |= {self.resize: 2, self.others_move: 8, self.write: 3, self.wander: 3}
        (chosen,) = self.dice.choices(list(acts), list(acts.values()))
        if waiting := chosen():
            await waiting
        if self.dice.random() < 0.5:  # Otherwise the next input meets a screen in mid-change.
            await self.settle()
        else:
            await asyncio.sleep(0)

    async def settle(self):
        """Until the application has taken all its input, and is not between screens."""
        app, deadline = self.app, time.monotonic() + PATIENCE
        reached = asyncio.Event()
        app.call_later(reached.set)
        while not reached.is_set() or app._moves_due or not app.screen.is_mounted:
            if app._exception:
                raise app._exception
            assert time.monotonic() < deadline, "it hangs"
            await asyncio.sleep(0.001)
        assert len(app.screen_stack) > 1, "no screen is left"
        self.seen[type(app.screen).__name__] += 1

    def press(self, *keys):
        self.note("keys", *keys, count=len(keys))
        hands.burst(self.app, *keys)

    def note(self, *what, count=1):
        self.inputs += count
        self.log.append((type(self.app.screen).__name__, *what))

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
        if (
            boxes := self.app.screen.query("#box, Button, OptionList")
        ) and self.dice.random() < 0.7:
            area = self.dice.choice(list(boxes)).region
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

    def others_move(self):
        session = self.app.session
        for _ in range(self.dice.randint(1, 3) if session and session.table.seats else 0):
            table = session.table
            seat = self.dice.choice([*table.awaited * 4, *table.seats])
            if (view := session.view_of(seat)) and (move := choose(table.state, seat, self.dice)):
                self.log.append(("move", seat, type(move).__name__))
                view.submit(move)

    async def wander(self):
        """To screens that chance alone would seldom reach."""
        self.press("escape", "escape")
        await self.settle()
        if not isinstance(screen := self.app.screen, TableScreen):
            self.press(self.dice.choice("123456"))
        elif self.dice.random() < 0.5:
            self.press("ctrl+u", *f"/{self.dice.choice(COMMANDS)}", "escape", "enter")
        else:
            self.note("open", side := self.dice.choice(SIDE_SCREENS), count=0)
            screen.call_later(screen.act, Open(Destination[side]))

    async def write(self):
        """A word that is begun must be there when it is finished, whatever happens meanwhile."""
        await self.quiet()
        screen = self.app.screen
        if not isinstance(screen, TableScreen) or screen.focused is not screen.composer.editor:
            return
        viewer, word = screen.viewer, f"w{self.inputs}w"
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
                self.seen["(words checked)"] += 1
                assert word in composer.editor.text, f"{word} is lost"

    async def quiet(self):
        for _ in range(2):
            await self.settle()
            await self.pilot.pause(0)


async def play(seed, inputs, seen, show):
    """Returns how many inputs were made, and whether all went well."""
    set_language("ru" if seed % 5 == 4 else "en")
    app, errors = Tireless(opening_for(seed)), []
    app.animation_level = "none"
    asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
    monkey = None
    try:
        async with app.run_test(notifications=True) as pilot:
            monkey = Monkey(pilot, seed, seen)
            await monkey.settle()
            try:
                while monkey.inputs < inputs:
                    await monkey.act()
                await monkey.settle()
                for context in errors:
                    raise context.get("exception") or AssertionError(context["message"])
            except AssertionError:
                with contextlib.suppress(Exception):
                    print(screen_text(app), file=sys.__stdout__)
                raise
    except Exception as error:
        print(f"seed {seed} failed after:", *(monkey.log[-show:] if monkey else ()), sep="\n  ")
        traceback.print_exception(getattr(error, "error", error), limit=-9, file=sys.stdout)
        return monkey.inputs if monkey else 1, False
    return monkey.inputs, True


def main():
    cli = argparse.ArgumentParser(usage=__doc__)
    cli.add_argument("--inputs", type=int, default=100_000)
    cli.add_argument("--first", type=int, default=0, help="the first seed")
    cli.add_argument("--each", type=int, default=400, help="inputs for each seed")
    cli.add_argument("--show", type=int, default=8, help="inputs shown before a failure")
    asked = cli.parse_args()
    gc.set_threshold(100_000, 20, 100)
    seed, done, failed, seen = asked.first, 0, [], Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(UNIVERSALIS_INTERFACES=loopback.ADDRESS, UNIVERSALIS_LANGUAGE="en")
        with cage.around(scratch), contextlib.suppress(KeyboardInterrupt):
            while done < asked.inputs:
                os.environ["UNIVERSALIS_HOME"] = f"{scratch}/home-{seed // 12}"
                inputs, passed = asyncio.run(play(seed, asked.each, seen, asked.show))
                done, seed = done + inputs, seed + 1
                failed += [] if passed else [seed - 1]
                print(f"{done} inputs, seeds {asked.first} to {seed - 1}", flush=True)
    print("Screens:", ", ".join(f"{name} {count}" for name, count in sorted(seen.items())))
    print(f"{done} inputs in {time.process_time():.0f} CPU-seconds. Seeds that failed: {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
