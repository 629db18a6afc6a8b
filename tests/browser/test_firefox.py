"""A second engine."""

import base64
import os
from pathlib import Path

from tests.browser.firefox import Firefox
from tests.browser.phones import laptop, program


def test_firefox_takes_a_seat_bids_and_comes_back(lan, players, tmp_path):
    ann = laptop(players, lan, "Ann").host("--guests")
    (profile := tmp_path / "profile").mkdir()
    cy = Firefox(lan.host(), program("firefox-esr", "firefox"), profile)
    cy.open(ann.event("guests")["url"])
    cy.enter("#name", "Cy")
    ann.until(online=["Ann", "Cy"])
    ann.play("/start", "/tenet There is no magic")
    cy.find(".story", "There is no magic")
    cy.click(".bar button", "Pass")
    ann.until(turn="Ann")
    ann.play("/pass")
    cy.find(".caption", "Your secret bid")
    cy.enter("textarea", "4")
    ann.until(sealed=["Cy"])
    cy.reload()
    cy.find(".board", "Your sealed bid: 4.")
    ann.play("/bid 1")
    cy.click(".board button", "New place")
    cy.enter("dialog input", "the quay")
    cy.find(".story", "the quay")
    assert "the quay" in ann.until(lambda state: state["components"])["components"]
    if folder := os.environ.get("UNIVERSALIS_SCREENSHOTS"):
        (Path(folder) / "firefox.png").write_bytes(base64.b64decode(cy.screenshot()))
