"""python -m tests.browser.monkey [--inputs 100000] [--first SEED] [--each 400]

The monkey on a phone, in Chromium, while the other players move. It fails on an error in the page
or the laptop, on a page that stops answering, and on typed text that goes missing, and goes on to
the next seed.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import asynccontextmanager
from random import Random

from playwright.async_api import async_playwright, expect

from p2p_universalis import rules
from p2p_universalis.storage import error_reports
from p2p_universalis.storage.seats import home
from p2p_universalis.table.session import Session
from p2p_universalis.web.server import serve
from tests import loopback
from tests.browser.phones import PATIENCE_MS, SMALL, program
from tests.rules.player import choose

KEYS = ["Enter"] * 4 + ["Tab", "Escape", "Backspace", "Space", "ArrowUp", "Control+z", *"127a/"]
TEXTS = ["12", "Мара", "/tr", "(/prop rope) ", "<b>", "🇯🇵", "line\n" * 8, "x" * 20_000]
COMMANDS = ["/help", "/status", "/options", "/story", "/pass", "/undo", "/quit"]
SIZES = [(320, 568), (320, 290), (844, 390), (1280, 720), (100, 100)]
# In one turn of the page's event loop, so that no answer can come between the taps.
TAP = """([share, times]) => {
  const within = document.querySelector("dialog[open]") ?? document;
  const all = [...within.querySelectorAll("button:enabled, input, textarea")];
  const shown = all.filter((each) => each.offsetParent);
  const chosen = shown[Math.floor(share * shown.length)];
  for (; chosen && times; times--) { chosen.focus(); chosen.click(); }
  return chosen?.textContent;
}"""
# Each screen and kind of sheet, known by the first of these that the page has.
SCREENS = {
    "settings": "dialog[open] .entries ~ fieldset",
    "menu": "dialog[open] .entries",
    "card": "dialog[open] .traits",
    "form": "dialog[open] .complaint",
    "answer": "dialog[open] p.page",
    "article": "dialog[open]",
    **{f"{tab} tab": f"[data-tab={tab}]" for tab in ("story", "stage", "players", "talk")},
    "gone": ".door .told ~ button",
    "waiting": ".door .told",
    "door": ".door",
    "big screen": ".room",
}
SHOWN = "(all) => Object.keys(all).find((name) => document.querySelector(all[name])) ?? 'none'"
STARTS = ["playing", "late", "playing", "early", "playing", "playing", "playing", "watching"]
WORDS = "(words checked)"

expect.set_options(timeout=PATIENCE_MS)  # The laptop paces a guest who is as quick as this one.


@asynccontextmanager
async def chromium():
    quiet = [
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP *.* ~NOTFOUND, EXCLUDE 127.*",
    ]
    async with async_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        yield await playwright.chromium.launch(executable_path=path, args=quiet)


@asynccontextmanager
async def phone_at_table(browser, start="playing"):
    """Cy's page, in a game that Ann and Ben play on the laptop. Only "playing" has a seat yet."""
    session = await Session.host("Ann", rules.Setup("Mill", coins=200), online=False)
    context = await browser.new_context(viewport=SMALL, has_touch=True, accept_downloads=False)
    context.set_default_timeout(PATIENCE_MS)
    try:
        await session.add_seat("Ben")
        page, server = await context.new_page(), await serve(session)
        await page.goto((server.watch_addresses if start == "watching" else server.invitations)[0])
        if start == "playing":
            await page.fill("#name", "Cy")
            await page.keyboard.press("Enter")
            await expect(page.locator(".heading")).to_contain_text("Cy")
        if start != "early":
            assert session.view.submit(rules.Start()) is None
        yield session, page
    finally:
        await context.close()
        await session.close()


class PageMonkey:
    def __init__(self, session, page, seed, seen):
        self.session, self.page, self.dice = session, page, Random(seed)
        self.inputs, self.log, self.seen = 0, [], seen

    async def act(self):
        acts = {self.tap: 45, self.keys: 20, self.paste: 10, self.resize: 3}
        acts |= {self.others_move: 18, self.write: 4, self.command: 2}
        screen, before = await self.page.evaluate(SHOWN, SCREENS), self.inputs
        await self.dice.choices(list(acts), list(acts.values()))[0]()
        self.seen[screen] += self.inputs - before
        self.seen[f"(in {self.session.table.state.phase})"] += self.inputs - before

    def note(self, *what, count=1):
        self.inputs += count
        self.log.append(what)

    async def tap(self):
        times = self.dice.choice([1, 1, 2])
        self.note("tap", await self.page.evaluate(TAP, [self.dice.random(), times]), count=times)

    async def keys(self):
        for key in self.dice.choices(KEYS, k=self.dice.randint(1, 4)):
            self.note("key", key)
            await self.page.keyboard.press(key)

    async def paste(self):
        self.note("paste", (text := self.dice.choice(TEXTS))[:20])
        await self.page.keyboard.insert_text(text)

    async def command(self):
        if await self.page.locator("body:not(:has(dialog[open])) #line:visible").count():
            self.note("command", line := self.dice.choice(COMMANDS), count=2)
            await self.page.evaluate("document.querySelector('#line')?.select()")
            await self.page.keyboard.insert_text(line)
            await self.page.keyboard.press("Enter")

    async def resize(self):
        width, height = self.dice.choice(SIZES)
        self.note("resize", width, height)
        await self.page.set_viewport_size({"width": width, "height": height})

    async def others_move(self):
        table = self.session.table
        for _ in range(self.dice.randint(1, 4) if table.seats else 0):
            seat = self.dice.choice([*table.awaited * 4, *table.seats])
            guest = next((view for view in self.session.guests if view.seat == seat), None)
            view = self.session.view_of(seat) or guest
            if view and (move := choose(table.state, seat, self.dice)):
                self.note("move", seat, type(move).__name__, count=0)
                view.submit(move)

    async def write(self):
        """A word that is begun must be there when it is finished, whatever happens meanwhile."""
        page, word = self.page, f"w{self.inputs}w"
        await expect(page.locator(".busy")).to_have_count(0)
        within = "dialog[open]" if await page.locator("dialog[open]").count() else "body"
        box = page.locator(f"{within} :is(#line, input[type=text]):visible").first
        if not await box.count():
            return
        self.note("write", word, count=2)
        await box.fill(word[:2])
        await self.others_move()
        await asyncio.sleep(0.1)  # Nothing may happen, so there is nothing to wait for.
        if await page.locator(f"{within} :is(#line, input[type=text]):focus").count():
            await page.keyboard.insert_text(word[2:])
            written = await page.evaluate("document.activeElement.value")
            self.seen[WORDS] += 1
            assert written is None or word in written, f"{word} is lost"  # None: the seat is gone.


async def play(browser, seed, inputs, seen):
    async with phone_at_table(browser, STARTS[seed % len(STARTS)]) as (session, page):
        monkey, faults = PageMonkey(session, page, seed, seen), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        try:
            while monkey.inputs < inputs and not faults:
                async with asyncio.timeout(2 * PATIENCE_MS / 1000):
                    await monkey.act()
            await expect(page.locator(".busy")).to_have_count(0)
            faults += [each.read_text() for each in home().glob(f"{error_reports.FOLDER}/*")]
            assert not faults, "\n".join(faults)
        except Exception as error:
            error.add_note(f"seed {seed} failed after {monkey.log[-8:]}")
            raise


async def main():
    cli = argparse.ArgumentParser(usage=__doc__)
    cli.add_argument("--inputs", type=int, default=100_000)
    cli.add_argument("--first", type=int, default=0, help="the first seed")
    cli.add_argument("--each", type=int, default=400, help="inputs for each seed")
    asked = cli.parse_args()
    seed, done, failed, seen = asked.first, 0, [], Counter()
    os.environ["UNIVERSALIS_INTERFACES"] = loopback.ADDRESS
    async with chromium() as browser:
        while done < asked.inputs and browser.is_connected():
            with tempfile.TemporaryDirectory() as scratch:
                os.environ.update(UNIVERSALIS_HOME=scratch, UNIVERSALIS_VOTE_RECORDS=scratch)
                try:
                    await play(browser, seed, asked.each, seen)
                except Exception as error:
                    traceback.print_exception(error, limit=-4, file=sys.stdout)
                    failed.append(seed)
            done, seed = sum(seen[name] for name in SCREENS), seed + 1
            print(f"{done} inputs, seeds {asked.first} to {seed - 1}", flush=True)
    print("Inputs by screen:", ", ".join(f"{name} {n}" for name, n in sorted(seen.items())))
    print("Not reached:", ", ".join(sorted(set(SCREENS) - set(+seen))) or "none")
    print(f"{done} inputs. Seeds that failed: {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
