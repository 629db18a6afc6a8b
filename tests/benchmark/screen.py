"""The real TUI in a terminal: starting, painting, typing during a sync, memory and idling."""

import sys
from contextlib import ExitStack
from statistics import median, quantiles

from tests.benchmark.campaign import NAMES, SETUP, earlier, seat
from tests.benchmark.network import resumed
from tests.benchmark.terminal import Terminal, cpu_seconds, peak_megabytes
from tests.players import PROGRAM, Player

ONE_WIDGET = f"""
from textual.app import App
from textual.widgets import Input
class One(App):
    def compose(self):
        yield Input(placeholder={SETUP.title!r})
One().run()
"""
CUE = SETUP.title[1:]  # A cursor may stand on the first letter.
CLEAR = "\x15"  # ctrl+u


def p95(seconds):
    return quantiles(seconds, n=20, method="inclusive")[-1] * 1000


def tui(home, program=PROGRAM):
    return Terminal([*program, "resume"], Player("", home).env)


def start(folder, store, rounds, program=PROGRAM):
    """Median seconds until a typed letter is shown, turn about with a one-widget app."""
    home, ours, least = seat(folder / "home-0", 0, store), [], []
    for _ in range(rounds):
        with tui(home, program) as terminal:
            ours.append(terminal.ready(CUE))
        with Terminal([sys.executable, "-c", ONE_WIDGET], Player("", home).env) as terminal:
            least.append(terminal.ready(CUE))
    return {"start": median(ours), "one widget": median(least)}


def painting(folder, store, rounds, program=PROGRAM):
    """Ann types in the TUI while the four others are at the table."""
    with (
        resumed(folder, [store] * len(NAMES)) as (ann, *others),
        tui(ann.home, program) as terminal,
    ):
        terminal.ready(CUE)
        for player in others:
            player.program = program
            player.resume()
        for player in others:
            player.until(online=NAMES)
        terminal.type(CLEAR)
        times = []
        for number in range(6 * rounds):
            mark = f"mark{number}x"
            terminal.type(f"The rain comes in {mark}", until=mark)
            terminal.drain(0.25)
            times.append(terminal.type("\r", until=mark))
            terminal.drain(0.25)
        return {"paint": p95(times), "memory": peak_megabytes(terminal.process.pid)}


def typing_in_a_sync(folder, store, rounds):
    """Ben types in the TUI while he fetches the last 90% of the game, at most 5,000 moves."""
    with resumed(folder, [store, earlier(store)]) as (ann, ben), tui(ben.home) as terminal:
        terminal.ready(CUE)
        ann.resume().until(online=NAMES[:2])
        times = []
        for _ in range(rounds):
            terminal.type(CLEAR)
            terminal.drain(0.6)  # The sync is in full swing again when the next word begins.
            for length, letter in enumerate("ѣabcdefghi", start=1):
                times.append(terminal.type(letter, until="ѣabcdefghi"[:length]))
                terminal.drain(0.04)
        return {"typing": p95(times)}


def idle(folder, store, seconds):
    """The share of a core that the busiest of five TUIs uses, child process included."""
    with ExitStack() as stack:
        homes = [seat(folder / f"home-{number}", number, store) for number in range(len(NAMES))]
        terminals = [stack.enter_context(tui(home)) for home in homes]

        def wait(seconds):
            for _ in range(seconds):
                for terminal in terminals:
                    terminal.drain(1 / len(terminals))

        for terminal in terminals:
            terminal.ready(CUE)
        wait(min(seconds, 15))
        before = [cpu_seconds(terminal.process.pid) for terminal in terminals]
        wait(seconds)
        after = [cpu_seconds(terminal.process.pid) for terminal in terminals]
    return {"idle": max(a - b for a, b in zip(after, before, strict=True)) / seconds * 100}
