"""Real browsers on a LAN of namespaces, used as a person uses a phone."""

import os
import re
import shlex
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SMALL, KEYBOARD_OPEN = {"width": 320, "height": 568}, {"width": 320, "height": 290}
PATIENCE_MS = 40_000
BETWEEN_TAPS = 0.35
"""Seconds. The page takes two taps that are quicker, and on one spot, for a double tap."""
_QUIET = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]

expect.set_options(timeout=PATIENCE_MS)


def need(thing, what):
    if not thing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"this needs {what}")
    return thing


def program(*names):
    return need(next(filter(None, map(shutil.which, names)), None), names[0])


@contextmanager
def chromium(host, folder):
    """It runs on `host`, and is driven through a pipe."""
    script = Path(folder) / "chromium"
    command = host.command([program("chromium", "chromium-browser", "google-chrome")])
    script.write_text(f'#!/bin/sh\nexec nice {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=script, args=_QUIET)


def laptop(players, lan, name):
    host = lan.host()
    player = players.new(name, prefix=host.command([]), env={"UNIVERSALIS_INTERFACES": None})
    player.machine = host
    return player


class Phone:
    """One browser profile. `faults` gathers script errors, and what the content policy blocks."""

    def __init__(self, browser, url, **device):
        small = {"viewport": SMALL, "is_mobile": True, "has_touch": True, "locale": "en"}
        sharp = {"device_scale_factor": 2 if os.environ.get("UNIVERSALIS_SCREENSHOTS") else 1}
        self.context = browser.new_context(**small | sharp | device)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = page = self.context.new_page()
        self.faults, self._touched = [], 0
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._logged)
        self.box, self.sheet = page.locator("textarea"), page.locator("dialog[open]")
        self.story, self.board = page.locator(".story"), page.locator(".board")
        self.status, self.banner = page.locator(".status"), page.locator(".banner")
        page.goto(url)

    def _logged(self, message):
        if message.type == "error" and "WebSocket connection" not in message.text:
            self.faults.append(message.text)

    def ask_for_a_seat(self, name):
        self.page.locator("#name").fill(name)
        self.page.keyboard.press("Enter")

    def sit(self, name):
        self.ask_for_a_seat(name)
        expect(self.page.locator(".heading")).to_contain_text(name)
        return self

    def wait_for_turn(self):
        expect(self.page.locator(".status.mine")).to_be_visible()
        return self

    def write(self, line):
        self.box.fill(line)
        self.box.press("Enter")

    def play(self, *lines):
        for line in lines:
            self.write(line)
            expect(self.page.locator(".busy")).to_have_count(0)
            assert self.box.input_value() == "", self.page.locator(".hints").inner_text()

    def touch(self, element):
        time.sleep(max(self._touched + BETWEEN_TAPS - time.monotonic(), 0))
        element.tap()
        self._touched = time.monotonic()

    def tap(self, *labels):
        """Each is how a button's label begins."""
        for label in labels:
            within = self.sheet if self.sheet.count() else self.page
            buttons = within.locator("button:visible:enabled")
            self.touch(buttons.filter(has_text=re.compile(rf"^\W*{re.escape(label)}")).first)
            expect(self.page.locator(".busy")).to_have_count(0)

    def close_sheet(self):
        self.touch(self.sheet.locator(".head button"))

    @contextmanager
    def keyboard_open(self):
        """A browser without a screen has no keyboard, so this takes the room that one would."""
        self.page.set_viewport_size(KEYBOARD_OPEN)
        expect(self.page.locator("html.low")).to_have_count(1)
        yield
        self.page.set_viewport_size(SMALL)
        expect(self.page.locator("html.low")).to_have_count(0)

    @contextmanager
    def locked(self):
        """Its scripts stand still, and nobody tells the laptop."""
        debugger = self.context.new_cdp_session(self.page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        yield
        debugger.send("Debugger.disable")
        debugger.detach()

    def inspect(self, name):
        """Add to `faults` whatever sticks out of the screen, and what axe-core finds."""
        page = self.page
        page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
        if folder := os.environ.get("UNIVERSALIS_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png")
        self.faults += [(name, "sticks out", each) for each in page.evaluate(_STICKING_OUT)]
        if not page.evaluate("'axe' in window"):
            need(AXE.exists(), "npm ci")
            page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        self.faults += [(name, v["id"], v["nodes"][0]["html"]) for v in found["violations"]]


_STICKING_OUT = """
[...document.querySelectorAll("body, header, nav, .pane, footer, .body, .door, .side, .room")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1
    || each.getBoundingClientRect().bottom > innerHeight + 1)
  .map((each) => each.tagName + each.className)
"""
