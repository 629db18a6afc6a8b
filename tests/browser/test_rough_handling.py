"""The page for phones keeps its draft through errors and through the turn of the game."""

import asyncio
import shutil
import time
from collections import Counter

from playwright.async_api import expect

from p2p_universalis import rules
from p2p_universalis.storage import error_reports
from p2p_universalis.storage.seats import home
from p2p_universalis.table.values import News
from p2p_universalis.web.screens import Screens
from tests.browser import monkey
from tests.browser.phones import BETWEEN_TAPS
from tests.rough.test_errors import SECRET, fault
from tests.waiting import until

# Our script calls this whenever the text box changes.
BREAK_ONCE = """(secret) => {
  const box = document.querySelector("#line");
  Object.defineProperty(box, "scrollHeight", { get() { throw new Error(secret); } });
}"""
# The page is not drawn again for an error that comes hard on the heels of another.
FAIL_LATER = """() => {
  const now = Date.now;
  Date.now = () => now() + 6000;
  document.querySelector(".seat-screen").classList.add("old");
  dispatchEvent(new ErrorEvent("error", { error: new Error() }));
}"""


async def test_the_page(monkeypatch):
    """In one test, since starting the browser is most of the time."""
    async with monkey.chromium() as browser:
        await monkey.play(browser, seed=0, inputs=60, seen=Counter())
        async with monkey.phone_at_table(browser) as (session, page):
            await errors_keep_the_draft(session, page, monkeypatch)
            await a_form_outlasts_an_error(session, page)
            await a_sentence_is_no_bid(session, page)
            shutil.rmtree(home() / error_reports.FOLDER)


async def errors_keep_the_draft(session, page, monkeypatch):
    def reports():
        return [n.detail for n in session.table.notices if n.news is News.PAGE_ERROR]

    await expect(page.locator(".caption")).to_contain_text("Your draft")
    await page.evaluate(BREAK_ONCE, SECRET)
    await page.fill("#line", "The bell")
    await expect(page.locator(".toasts")).to_contain_text("the laptop has a report")
    assert await page.input_value("#line") == "The bell"
    with monkeypatch.context() as broken:
        broken.setattr(Screens, "seat", fault)
        session.view.submit(rules.Pass())
        await until(lambda: len(reports()) == 2)
    folder = home() / error_reports.FOLDER
    written = "".join(report.read_text() for report in folder.iterdir())
    assert "composer.js:" in written and "in fault" in written and SECRET not in written


async def redrawn_by_an_error(page):
    await page.evaluate(FAIL_LATER)
    await expect(page.locator(".seat-screen:not(.old)")).to_be_visible()


async def double_click(page, button, opened):
    """The second click comes once `opened` is there, and must not close or press it."""
    box, mouse = await button.bounding_box(), await page.context.new_cdp_session(page)
    click = {"x": box["x"] + 9, "y": box["y"] + 9, "button": "left", "clickCount": 1}
    await page.evaluate("addEventListener('click', () => window.clicks++); window.clicks = 0")
    for moment in (began := time.time()), began + 0.15:
        for type in "mousePressed", "mouseReleased":
            await mouse.send(
                "Input.dispatchMouseEvent", click | {"type": type, "timestamp": moment}
            )
        await expect(page.locator(opened)).to_be_visible()
    assert await page.evaluate("window.clicks") == 1
    await asyncio.sleep(2 * BETWEEN_TAPS)


async def a_form_outlasts_an_error(session, page):
    assert session.view_of(1).submit(rules.Pass()) is None
    await page.fill("#line", "")
    await double_click(page, page.locator(".bar button", has_text="More"), "dialog[open] .entries")
    await page.locator(".entries button", has_text="tenet").first.tap()
    await page.locator("dialog[open] input[type=text]").fill("No sea")
    await redrawn_by_an_error(page)
    await page.keyboard.type("ls\n")
    await expect(page.locator(".story")).to_contain_text("No seals")


async def a_sentence_is_no_bid(session, page):
    await page.fill("#line", "The bell strikes ")
    await redrawn_by_an_error(page)
    for view in session.view, session.view_of(1), *session.guests:
        assert view.submit(rules.Pass()) is None
    bid = page.locator(".composer > button", has_text="Your secret bid")
    await expect(bid).to_be_visible()
    await page.keyboard.type("12")
    assert await page.input_value("#line") == "The bell strikes 12"
    await asyncio.sleep(BETWEEN_TAPS)
    await bid.tap()
    await expect(page.locator("#line")).to_have_value("")
    await expect(bid).to_be_hidden()
