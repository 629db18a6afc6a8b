"""Eleven phones on one laptop: python -m tests.benchmark.phones (as root; see docs/phones.md)."""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmark.screen import CLEAR, tui
from tests.benchmark.terminal import cpu_seconds, family, peak_megabytes
from tests.browser.phones import Phone, chromium, laptop
from tests.lan import Lan
from tests.players import Players
from tests.web.page import Page, client

NAMES = ["Ben", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ida", "Jo", "Kim", "Lev"]
HOSTING = "--guests", "--coins", "500"
FRAME = "/place the salt flats", "/time now", "/card smuggler: =Kit, quick", "/card guard: slow"
WARM_UP = 3
SETTLING_SECONDS = 10

_NOTE_ARRIVALS = """() => {
  window.arrived = {};
  const story = document.querySelector(".story");
  new MutationObserver(() => {
    story.offsetHeight;  // Laying it out counts too.
    const marks = story.textContent.matchAll(/bell \\d+ rings/gi);
    for (const [mark] of marks) arrived[mark.toLowerCase()] ??= Date.now();
  }).observe(story, {childList: true, subtree: true});
  addEventListener("keydown", () => (window.pressed = Date.now()), true);
}"""


def in_browsers(folder, moves):
    """From Enter on one phone until the words are laid out on the last."""
    with Lan() as lan, Players(folder) as players:
        ann, air = laptop(players, lan, "Ann").host(*HOSTING), lan.host()
        url = ann.event("guests")["url"]
        with chromium(air, folder) as browser:
            before, began = received(air), time.monotonic()
            phones = [Phone(browser, url).sit(NAMES[0])]
            took, size = time.monotonic() - began, received(air) - before
            print(f"first visit, until seated: {size / 1000:.0f} kB, {took:.1f} s")
            phones += [Phone(browser, url).sit(name) for name in NAMES[1:]]
            ann.play("/start", "/pass")
            for phone in phones:
                phone.wait_for_turn().play("/pass")
            ann.play("/bid 0")
            for phone in phones:
                phone.wait_for_turn().play("/bid 1" if phone is phones[0] else "/bid 0")
            ann.until(phase="framing")
            phones[0].play(*FRAME)
            for phone in phones:
                phone.page.evaluate(_NOTE_ARRIVALS)
            for number in range(moves):
                phones[0].box.fill(f"/event bell {number} rings")
                time.sleep(0.5)
                phones[0].box.press("Enter")
                time.sleep(0.5)  # Asking the browsers meanwhile would slow them.
                asked = f"arrived['bell {number} rings']"
                times = [when(phone, asked) for phone in phones]
                yield max(times) - when(phones[0], "pressed")


def when(phone, expression):
    while not (moment := phone.page.evaluate(expression)):
        time.sleep(0.05)
    return moment


def received(host):
    """All that has reached its network card, headers and all."""
    lines = Path(f"/proc/{host.pid}/net/dev").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if "eth0:" in line)


async def on_the_wire(folder, moves, idle_seconds):
    """The laptop's share: first headless, and then the same game in the TUI."""
    with Players(folder) as players:
        ann = players.new("Ann").host(*HOSTING, "--offline")
        url = ann.event("guests")["url"]
        async with client() as http:
            pages = [await (await Page(http, url).connect()).sit(name) for name in NAMES]
            ann.play("/start", "/pass")
            for page in pages:
                await page.play("/pass")
            ann.play("/bid 0")
            for page in pages:
                await page.play("/bid 1" if page is pages[0] else "/bid 0")
            ann.until(phase="framing")
            await pages[0].play(*FRAME)
            report("a move, to 11 clients", await ring_bells(pages, moves))
            ann.quit()
            # Only a link to another laptop starts the child process, and every seat is taken.
            code = ann.resume().seated().play("/code spectator")["code"]
            (hall := players.new("Hall")).join(code, ann.address).until(standing="watching")
            ann.quit()
            await in_the_tui(ann.home, hall, pages, moves, idle_seconds)


async def in_the_tui(home, hall, pages, moves, idle_seconds):
    """Ann is online, and `hall` watches her table from another laptop."""
    with tui(home) as terminal:
        terminal.ready("Test Table")
        terminal.type(CLEAR)
        reading = asyncio.create_task(keep_reading(terminal))
        for page in pages:
            await page.connect()
        await asyncio.to_thread(hall.until, online=["Ann", *NAMES])
        report("a move, to 11 clients of the TUI", await ring_bells(pages, moves))
        await asyncio.sleep(SETTLING_SECONDS)
        pid = terminal.process.pid
        before = cpu_seconds(pid)
        await asyncio.sleep(idle_seconds)
        share = (cpu_seconds(pid) - before) / idle_seconds
        assert not any(page.socket.closed for page in pages)
        size, count = peak_megabytes(pid), len(family(pid))
        print(f"the TUI with 11 phones: {size:.0f} MB in {count} processes, {share:.2%} when idle")
        reading.cancel()


async def keep_reading(terminal):
    """A program whose output nobody reads stands still."""
    while True:
        terminal.drain(0.0001)
        await asyncio.sleep(0.02)


async def ring_bells(pages, moves):
    """From sending each move until the last client has opened it."""
    times = []
    for number in range(moves):
        await asyncio.sleep(0.5)
        began, length = time.perf_counter(), pages[0].shown["length"]
        await pages[0].play(f"/event bell {number} rings")
        while any(page.shown["length"] == length for page in pages):
            await asyncio.sleep(0.001)
        times.append((time.perf_counter() - began) * 1000)
    return times


def report(what, times):
    times = list(times)[WARM_UP:]
    print(f"{what}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=30)
    parser.add_argument("--idle", type=int, default=30, metavar="SECONDS")
    parser.add_argument("--only", choices=["laptop", "browsers"])
    options = parser.parse_args()
    moves = options.moves + WARM_UP
    with tempfile.TemporaryDirectory() as wire, tempfile.TemporaryDirectory() as browsers:
        if options.only != "browsers":
            asyncio.run(on_the_wire(wire, moves, options.idle))
        if options.only != "laptop":
            report("a move, to 11 pages in Chromium", in_browsers(browsers, moves))


if __name__ == "__main__":
    main()
