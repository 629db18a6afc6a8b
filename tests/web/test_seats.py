"""What a guest is promised: a seat of their own, which outlasts whatever a phone goes through."""

import re
import time

import pytest

from p2p_universalis import rules
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice
from p2p_universalis.web import connection, server
from p2p_universalis.web.command import phones
from tests.table.party import Party, play
from tests.waiting import until
from tests.web.page import Page

ANN, BEN, CY = range(3)


async def test_a_refused_name_can_be_followed_by_a_good_one(laptop):
    page = await laptop.visitor()
    assert "Ann's laptop" in page.shown["trust"]
    for name, kind in (("ANN", "name_taken"), (" ", "bad_name"), ("x" * 41, "bad_name")):
        assert (await page.join(name))["data"]["kind"] == kind
    await page.sit("Ben")
    assert (page.shown["screen"], page.shown["me"]) == ("seat", BEN)
    assert "through Ann" in str(page.shown["players"])
    assert (await (await laptop.visitor()).join("Ben"))["data"]["kind"] == "name_taken"


@pytest.mark.parametrize(("language", "scene"), [("en", "Scene 1"), ("ru", "Сцена 1")])
async def test_a_bid_and_a_secret_reach_only_their_owner(laptop, http, language, scene):
    """Those who read one language share some of what they are shown."""
    room = await Page(http, laptop.server.watch_addresses[0]).connect()
    ben, cy = await laptop.bidding()
    await cy.ask("language", language=language)
    keyboard = Dispatcher(Viewer(laptop.session))
    await ben.play("/bid 17")
    assert "Your sealed bid: 17." in str(ben.shown["board"])
    assert not (await keyboard.line("/sit Ben")).ok
    others = [(await keyboard.line("/status")).text, (await cy.line("/status"))["text"]]
    await room.ask("beat")
    assert not re.search(r"[ :]17\b", str([others, cy.shown, room.shown, cy.heard, room.heard]))

    await keyboard.line("/bid 0")
    await cy.play("/bid 0")
    await until(lambda: ben.shown["phase"] == "framing")
    await ben.play("/place gate", "/time now", "/character guard", "/secret guard: a spy")
    card = {"destination": "component", "subject": ben.shown["stage"]["cards"][1]["id"]}
    assert "a spy" in str(await ben.press("open", **card))
    await cy.press("open", **card)
    assert "guard" in (await cy.ask("line", text="/export"))["book"]
    await room.ask("beat")
    assert "a spy" not in "".join([*cy.heard, *room.heard, (await keyboard.line("/stage")).text])
    assert scene in cy.shown["status"]["where"]
    assert "Scene 1" in room.shown["status"]["where"]
    assert not any(b"guard" in frame for frame in ben.frames)


async def test_only_a_seat_plays_and_only_as_itself(laptop, http):
    ben, cy = await laptop.scene()
    room = await Page(http, laptop.server.watch_addresses[0]).connect()
    visitor, moves = await laptop.visitor(), laptop.table.length
    for page in (room, visitor):
        assert (await page.line("/pass"))["data"]["kind"] == "no_seat"
    assert "guard" not in "".join(visitor.heard)
    assert "qr" not in room.shown
    for page in (room, ben):
        assert not (await page.join("Dee"))["ok"]
    for line in ("/sit Ben", "/friend Dee", "/code", "/branch", "/quit", "/bundle x", "/phones"):
        assert (await cy.line(line))["data"]["kind"] == "not_for_phones", line
    assert not (await cy.press("sit", seat=BEN))["shows"]["ok"]
    assert not (await cy.line("/pass"))["ok"]
    assert laptop.table.length == moves


async def test_every_entry_of_the_menu_leads_somewhere(laptop):
    ben, _cy = await laptop.scene()
    entries = (await ben.press("open", destination="menu"))["shows"]["entries"]
    looks = [each["intent"] for each in entries if each["intent"]["do"] in ("open", "serve")]
    assert len(looks) > 5
    for intent in looks:
        reply = await ben.ask("do", intent=intent)
        assert "book" in reply or reply["shows"].get("ok", True), intent


async def test_a_form_takes_only_what_it_offered(laptop):
    ben, _cy = await laptop.scene()
    asked = await ben.press("begin", kind="event")
    form, (picked,) = asked["shows"], asked["picks"]
    (written,) = (each["name"] for each in form["blanks"] if each["kind"] == "text")
    nonsense = {written: {"a": 1}, picked: [99, "x", None]}
    assert not (await ben.press("submit", questionnaire=form["id"], answers=nonsense))["shows"][
        "ok"
    ]
    answers = {written: "the bell rings", picked: [0]}
    assert (await ben.press("submit", questionnaire=form["id"], answers=answers))["shows"]["ok"]
    event = laptop.table.passage(laptop.table.length - 1).action
    assert (event.text, len(event.about)) == ("the bell rings", 1)


async def test_a_line_sent_twice_is_played_once_even_across_a_restart(laptop):
    ben, _cy = await laptop.scene()
    sent = {"id": "ab", "seen": (before := laptop.table.length)}
    assert (await ben.line("/event a bell", **sent))["ok"]
    await ben.socket.close()
    await ben.connect()
    assert (await ben.line("/event a bell", **sent, again=True))["ok"]

    url = laptop.url
    await laptop.restart()
    await ben.connect()
    assert (laptop.url, ben.shown["me"]) == (url, BEN)
    assert "restarted" in (await ben.line("/event a bell", **sent, again=True))["text"]
    late = await ben.line("/pass", seen=before, again=True)
    assert (late["data"]["kind"], laptop.table.length) == ("late", before + 1)
    assert (await ben.line("/pass", seen=before + 1, again=True))["ok"]


async def test_a_silent_phone_is_shown_as_away(laptop, monkeypatch):
    monkeypatch.setattr(connection, "BEAT_SECONDS", 0.05)
    monkeypatch.setattr(server, "_AWAY_AFTER_SECONDS", 0)
    ben = await laptop.guest("Ben")
    assert laptop.table.online == {ANN, BEN}
    await until(lambda: any('"beat"' in each for each in ben.heard))
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.2)
    await ben.ask("beat")
    ben.answers_beats = False
    await until(lambda: laptop.table.online == {ANN})


async def test_an_overdue_reply_is_shown_though_nobody_moves(laptop):
    await laptop.session.close()
    setup = rules.Setup("Slow", rules=rules.HouseRules(reply_within=3600))
    await laptop.open(Session.host("Ann", setup, online=False))
    ben, _cy = await laptop.bidding()
    assert "overdue" not in str(ben.shown["players"])
    laptop.session.info.moved = time.time() - 3600 + 0.3
    laptop.table.exchange.report_change()
    await until(lambda: "overdue" in str(ben.shown["players"]))


async def test_only_the_laptops_player_hands_a_seat_back(laptop):
    old = await laptop.guest("Ben")
    await old.socket.close()
    await until(lambda: laptop.table.online == {ANN})
    stranger, new = await laptop.visitor(), await laptop.visitor()
    for page in (stranger, new):
        assert not (await page.join("ben"))["ok"]
    assert (await new.connect()).shown["screen"] == "door"
    await new.join("Ben")
    assert not (await phones(laptop.session, "1")).ok
    assert (await phones(laptop.session, re.search(r"\d{4}", new.shown["claim"])[0])).ok
    screens = [(await page.connect()).shown["screen"] for page in (new, old, stranger)]
    assert screens == ["seat", "door", "door"]


async def test_a_latecomer_reads_nothing_until_voted_in_nor_once_turned_away(laptop):
    ben = await laptop.guest("Ben")
    turned_away = await laptop.guest("Cy")
    assert laptop.session.view.submit(rules.Dismiss(CY)) is None
    await until(lambda: turned_away.shown["screen"] == "gone")
    for action in (rules.Start(), rules.Tenet("No dragons")):
        assert laptop.session.view.submit(action) is None
    dee = await laptop.guest("Dee")
    assert dee.shown["screen"] == "waiting"
    for page in (dee, turned_away):
        assert not (await page.line("/story"))["ok"]
        assert "dragons" not in "".join(page.heard)
    laptop.session.view.submit(rules.Vote(True))
    await ben.play("/vote yes")
    await until(lambda: "No dragons" in str(dee.shown))


async def test_the_table_moves_a_guest_from_a_laptop_that_has_left(http):
    party = Party()
    try:
        ann, ben, cy, dee = await party.gather(("Ann", "Ben", "Cy", "Dee"))
        eve = await Page(http, (await server.serve(dee)).invitations[0]).connect()
        await eve.join("Eve")
        await until(lambda: ann.table.sits_through == {4: 3})
        assert ann.view.submit(rules.Start()) is None
        await until(lambda: all(s.table.settled == ann.table.length - 1 for s in (ben, cy, dee)))
        await dee.close()
        await until(lambda: ben.table.online == {ANN, BEN, CY})
        eve = await Page(http, (await server.serve(ben)).invitations[0]).connect()
        await eve.sit("Eve")
        for session in (ann, ben, cy):
            await until(lambda: session.table.state.phase is rules.Phase.VOTE)  # noqa: B023
            session.view.submit(rules.Vote(True))
        await until(lambda: eve.shown.get("me") == 4 and ann.table.sits_through == {4: BEN})
    finally:
        await party.close()


async def test_nobody_is_let_in_in_a_guests_name(laptop):
    ben, cy = await laptop.guest("Ben"), await laptop.guest("Cy")
    for action in (rules.Start(), rules.Propose(rules.Remove(ANN))):
        assert laptop.session.view.submit(action) is None
    for page in (ben, cy):
        await page.line("/vote yes")
    assert laptop.table.state.order == (BEN, CY)
    assert laptop.session.code is None
    assert not (await (await laptop.visitor()).join("Dee"))["ok"]
    await ben.play("/pass")


async def test_phones_follow_their_laptop_into_a_branch(laptop):
    ben, _cy = await laptop.scene()
    branch = laptop.session.branch([ANN, BEN])
    await laptop.session.close()
    await laptop.open(Session.resume(branch, online=False))
    await ben.connect()
    await ben.play("/event a bell")
    assert laptop.table.is_branch


async def test_a_game_on_one_laptop_serves_no_phones():
    session = await Session.practice(["Ann", "Ben"], rules.Setup("Alone"))
    assert "host a table" in (await phones(session)).text
    assert session.phones is None
    await session.close()


async def test_a_phone_is_never_advised_to_do_what_only_the_laptop_can(http, monkeypatch):
    party = Party()
    try:
        ann, ben, cy = await party.gather()
        dee = await Page(http, (await server.serve(ann)).invitations[0]).connect()
        await dee.sit("Dee")
        await play([ann, ben, cy], ann, rules.Start())
        await ben.close()
        await cy.close()
        assert ann.view.submit(rules.Pass()) is None
        await until(lambda: "gone for good, tell Ann, who has the" in str(dee.shown["board"]))
        monkeypatch.setattr(type(ann.table), "fork", Notice(News.FORK, "Eve"))
        for news in sorted(News, key=lambda news: news is News.KNOCK):
            ann.table.exchange.notify(Notice(news, "Eve", "flood"))
        await until(lambda: "Eve asks for a seat. The table" in "".join(dee.heard))
        assert "Ask Ann to look at it." in (await dee.line("/status"))["text"]
        await dee.line("/options")
        await until(lambda: "Ask Ann to look at it." in str(dee.shown["board"]))
        assert not re.findall(r"/(?:branch|folder|import|phones)|`universalis", "".join(dee.heard))
    finally:
        await party.close()
