"""The corners of the page that a whole game does not come to."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.phones import Phone, chromium, laptop


@pytest.fixture
def ann(lan, players):
    return laptop(players, lan, "Ann").host("--guests")


@pytest.fixture
def browser(lan, tmp_path):
    with chromium(lan.host(), tmp_path) as browser:
        yield browser


def test_forms_a_long_story_a_latecomer_and_another_language(ann, browser):
    cy = Phone(browser, url := ann.event("guests")["url"]).sit("Cy")
    ann.play("/start", "/pass")
    cy.wait_for_turn().play("/pass")
    ann.play("/bid 1")
    cy.wait_for_turn().play("/bid 0")
    ann.until(phase="framing")
    ann.play("/place gate", "/time now", "/character guard")
    ann.play(*(f"The bell rings for hour {hour}." for hour in range(70)), "/pass")
    cy.wait_for_turn().page.reload()
    expect(cy.story.get_by_text("hour 69.")).to_be_in_viewport()
    expect(cy.story).not_to_contain_text("hour 1.")
    cy.tap("Read earlier")
    expect(cy.story).to_contain_text("hour 1.")

    cy.box.fill("Up the road comes")
    cy.touch(cy.page.get_by_role("button", name="A paid fact inside your sentence"))
    cy.tap("Character")
    cy.sheet.get_by_role("textbox").fill("a pedlar")
    cy.tap("Play it")
    expect(cy.box).to_have_value("Up the road comes (/character a pedlar)")
    cy.touch(cy.page.get_by_role("button", name="Send"))
    ann.until(lambda state: "a pedlar" in state["components"])
    cy.tap("More")
    cy.sheet.get_by_role("searchbox").fill("event")
    cy.tap("Event", "Play it")
    expect(cy.sheet.locator(".complaint")).not_to_be_empty()
    cy.inspect("30-form-refused")
    cy.sheet.get_by_role("textbox").fill("the pedlar knocks")
    expect(cy.sheet.locator(".complaint")).to_be_empty()
    cy.touch(cy.sheet.get_by_label("pedlar"))
    cy.tap("Play it")
    expect(cy.story.get_by_text("pedlar knocks")).to_be_in_viewport()
    cy.write("/nonsense")
    expect(cy.page.locator(".hints .as-bad")).to_be_visible()
    expect(cy.box).to_have_value("/nonsense")

    cy.touch(cy.page.get_by_role("button", name="Help and settings"))
    cy.touch(cy.sheet.get_by_label("Русский"))
    expect(cy.status).to_contain_text("Ваш ход")
    cy.touch(cy.page.get_by_role("button", name="Справка и настройки"))
    cy.tap("Справка")
    expect(cy.sheet).to_contain_text("его хозяин — Ann")
    cy.inspect("31-help-ru")
    cy.close_sheet()
    cy.page.set_viewport_size({"width": 1024, "height": 700})
    cy.inspect("32-tablet-ru")

    dee = Phone(browser, url)
    dee.ask_for_a_seat("Dee")
    expect(dee.page.locator(".door")).to_contain_text("You have asked for a seat")
    dee.inspect("33-waiting")
    assert cy.faults + dee.faults == []


def test_a_seat_is_handed_back_to_another_browser(ann, browser):
    url = ann.event("guests")["url"]
    old = Phone(browser, url).sit("Cy")
    old.page.goto("about:blank")
    ann.until(online=["Ann"])
    new = Phone(browser, url)
    new.ask_for_a_seat("cy")
    asked = new.page.locator(".complaint")
    expect(asked).to_contain_text("ask Ann to hand the seat back")
    number = re.search(r"\d{4}", asked.inner_text())[0]
    ann.play(f"/phones {ann.event('notice', kind='phone_claim', detail=number)['detail']}")
    expect(new.page.locator(".heading")).to_contain_text("Cy")
    old.page.goto(url)
    expect(old.page.locator(".complaint")).to_contain_text("no longer has a seat")
    ann.play("/phones new")
    expect(old.banner).to_contain_text("Scan the QR code on the laptop again")
    new.play("Still here")
    ann.event("talk", player="Cy", said="Still here")
