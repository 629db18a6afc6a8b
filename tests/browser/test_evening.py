"""A whole game: two laptops, three phones and a big screen, each step as a player takes it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.phones import Phone, chromium, laptop
from tests.players import agree

EVERYONE = ["Ann", "Ben", "Cy", "Дина", "Eve"]
MARKUP = "<img src=x onerror=alert(1)> </p><b>&amp;"
BIG = {"viewport": {"width": 1280, "height": 720}, "is_mobile": False, "has_touch": False}


class Evening:
    def __init__(self, browser, air, ann, ben):
        self.browser, self.air, self.ann, self.ben = browser, air, ann, ben

    def gather(self):
        ann, ben = self.ann, self.ben
        pitch = "Smugglers cross a dried-up sea by night."
        ann.host("--guests", "--pitch", pitch, title="The Salt Road")
        ben.start("join", ann.code, "--name", "Ben", "--guests").seated()
        served = ann.event("guests")
        self.room = Phone(self.browser, served["watch"], **BIG, color_scheme="dark")
        self.cy = cy = Phone(self.browser, served["url"])
        assert cy.page.evaluate("[isSecureContext, 'subtle' in crypto]") == [False, False]
        expect(cy.page.locator(".trust")).to_contain_text("through Ann's laptop")
        cy.inspect("01-door")
        with cy.keyboard_open():
            cy.ask_for_a_seat("ben")
            expect(cy.page.locator(".complaint")).to_contain_text("already has a player called Ben")
            cy.inspect("02-door-refused-keyboard")
        cy.sit("Cy")
        self.dina = Phone(self.browser, served["url"], locale="ru", color_scheme="dark").sit("Дина")
        self.eve = Phone(self.browser, ben.event("guests")["url"]).sit("Eve")
        ann.until(online=EVERYONE)
        expect(cy.page.locator(".story-pane .player", has_text="Eve")).to_contain_text(
            "through Ben"
        )
        expect(self.room.page.locator(".qr")).to_be_visible()
        self.dina.inspect("03-lobby-ru")
        self.room.inspect("04-room-lobby")
        ann.play("/start")

    def agree_on_tenets(self):
        ann, ben, cy, dina, eve = self.ann, self.ben, self.cy, self.dina, self.eve
        ann.play("/tenet The sea left in a single night, and nobody knows why")
        ben.until(turn="Ben")
        ben.play("/pass")
        cy.wait_for_turn().inspect("05-tenets")
        expect(cy.page).to_have_title("● The table waits for you")
        cy.play("There is no magic, only rumours of it")
        dina.wait_for_turn().play(f"/say {MARKUP}")
        dina.tap("Пас")
        eve.tap("Talk")
        expect(eve.page.locator(".talk-pane")).to_contain_text(MARKUP)
        eve.play("Ready when you are")
        eve.inspect("06-talk")
        eve.tap("Story")
        self.pass_round(eve, ann, ben, cy)
        expect(self.room.page.locator(".qr")).to_have_count(0)

    def bid_past_a_killed_laptop(self):
        ann, ben, cy, dina, eve = self.ann, self.ben, self.cy, self.dina, self.eve
        agree(ann, ben, phase="bidding")
        for phone, amount in ((cy, "9"), (eve, "3")):
            phone.wait_for_turn().play(amount)
            expect(phone.board).to_contain_text(f"Your sealed bid: {amount}.")
        assert (ann.seat["here"], ann.seat["bid"], ben.seat["bid"]) == (["Ann"], None, None)
        assert ann.ask("/sit Cy")["event"] == "refused"
        cy.inspect("07-bid-sealed")
        ben.kill()
        expect(eve.banner).to_contain_text("No connection")
        eve.write("Is anybody there?")
        eve.inspect("08-laptop-gone")
        ben.resume()
        ann.event("talk", said="Is anybody there?")
        expect(eve.board).to_contain_text("Your sealed bid: 3.")
        dina.box.fill("1")
        with dina.keyboard_open():
            dina.inspect("09-bid-keyboard-ru")
        dina.play("1")
        self.room.inspect("10-room-bids")
        ann.play("/bid 2")
        ben.seated().play("/bid 0")

    def frame_with_a_thumb(self):
        cy = self.cy
        self.ann.until(phase="framing", turn="Cy")
        expect(cy.board).to_contain_text("To frame scene 1")
        cy.inspect("11-framing")
        cy.tap("New place")
        cy.sheet.locator("input[type=text]").first.fill("the salt flats")
        cy.page.keyboard.press("Enter")
        expect(cy.board).to_contain_text("the salt flats")
        cy.play("/time now")
        cy.tap("Card")
        for number, words in enumerate(("smuggler", "Kit", "quick hands", "-owes money")):
            cy.sheet.locator("input[type=text]").nth(number).fill(words)
        expect(cy.sheet.locator(".cost")).to_contain_text("4 coins")
        cy.inspect("12-card")
        with cy.keyboard_open():
            cy.inspect("13-card-keyboard")
        cy.tap("Play it")
        state = self.ann.until(phase="scene")
        assert state["components"]["smuggler"]["name"] == "Kit"

    def tell_through_a_reload_and_a_lock(self):
        ann, cy, dina = self.ann, self.cy, self.dina
        draft = "Kit walks ahead of the mules with (/prop a shuttered lantern), counting her steps."
        cy.box.fill(draft)
        cy.page.reload()
        expect(cy.box).to_have_value(draft)
        cy.page.goto("about:blank")
        cy.page.go_back()
        expect(cy.box).to_have_value(draft)
        cy.box.focus()
        with cy.keyboard_open():
            expect(cy.page.locator(".caption .cost")).to_contain_text("1 coin")
            cy.inspect("14-scene-keyboard")
        cy.play(draft)
        dina.box.fill("Из темноты выезжает всадник.")
        # The laptop hears the line, but none of its answers arrives, so the phone sends it again.
        with dina.locked(), self.air.ignore([ann.machine]):
            cy.write("/event the crust cracks under the last mule")
            self.ben.until(online=["Ann", "Ben", "Eve"])
            expect(cy.banner).to_contain_text("No connection")
        expect(cy.box).to_have_value("")
        self.ben.until(online=EVERYONE)
        expect(dina.story.get_by_text("the crust cracks under the last mule")).to_have_count(1)
        expect(dina.box).to_have_value("Из темноты выезжает всадник.")
        cy.inspect("15-scene")
        cy.tap("More")
        cy.inspect("16-menu")
        cy.close_sheet()
        cy.tap("Pass")
        dina.wait_for_turn().box.press("Enter")
        expect(dina.box).to_have_value("")
        dina.play("/card customs rider: =Orsk, patient, a long rifle")

    def challenge_and_keep_a_secret(self):
        ann, dina, eve = self.ann, self.dina, self.eve
        dina.play("/secret Orsk: Kit's brother", "/event Orsk casts a spell")
        dina.tap("Сцена")
        dina.inspect("17-stage-ru")
        dina.tap("Orsk")
        expect(dina.sheet).to_contain_text("Kit's brother")
        dina.inspect("18-secret-ru")
        dina.close_sheet()
        dina.tap("История")
        expect(eve.story).to_contain_text("casts a spell")
        ann.play("/stage", "/story", "/status", "/options")
        assert "Kit's brother" not in str(ann.events) + self.room.page.content()
        eve.play("/challenge There is no magic")
        expect(dina.board).to_contain_text("There is no magic")
        dina.inspect("19-challenge-ru")
        dina.play("/concede")
        expect(eve.story.locator(".prose", has_text="casts a spell")).to_have_count(0)

    def roll(self):
        ann, ben, cy, dina, eve = self.ann, self.ben, self.cy, self.dina, self.eve
        dina.play("/conflict Orsk vs Kit")
        expect(dina.board.locator("h2")).to_be_in_viewport()
        dina.tap("patient", "a long rifle")
        expect(dina.board.locator("[aria-pressed=true]")).to_have_count(2)
        dina.inspect("20-complication-ru")
        dina.touch(dina.page.locator(".bar .primary"))
        ann.until(lambda state: state["pools"].get("Дина") == 2)
        dina.play("/dice 2: the moon is out")
        self.pass_round(dina, eve, ann, ben)
        cy.wait_for_turn().tap("quick hands", "smuggler", "Use ticked")
        cy.play("/dice 3")
        self.room.inspect("21-room-complication")
        cy.play("/resolve")
        ann.until(phase="vote")
        expect(eve.board.locator(".primary")).to_have_count(2)
        eve.inspect("22-vote")
        self.vote_yes()
        state = agree(ann, ben, phase="outcome")
        expect(self.room.page.locator(".die").nth(8)).to_be_visible()
        self.room.inspect("23-room-dice")
        cy.inspect("24-dice")
        while state["phase"] == "outcome":
            self.pass_round({"Cy": cy, "Дина": dina}[teller := state["turn"]])
            state = ann.until(lambda now: now["turn"] != teller or now["phase"] != "outcome")

    def finish(self):
        ann, cy, eve = self.ann, self.cy, self.eve
        eve.tap("Players")
        eve.inspect("25-players")
        eve.tap("Story")
        cy.wait_for_turn()
        self.room.inspect("26-room-scene")
        cy.play("/end")
        ann.until(phase="bidding")
        ann.play("/finish")
        self.vote_yes()
        agree(ann, self.ben, phase="ended")
        eve.touch(eve.page.get_by_role("button", name="Help and settings"))
        eve.touch(eve.sheet.get_by_label("Dark"))
        eve.inspect("27-settings-dark")
        with eve.page.expect_download() as download:
            eve.tap("Save the book")
        assert "a shuttered lantern" in Path(download.value.path()).read_text(encoding="utf-8")
        eve.inspect("28-ended-dark")
        assert ann.quit() == 0
        assert ann.run("verify").returncode == 0

    def pass_round(self, *players):
        for player in players:
            if isinstance(player, Phone):
                player.wait_for_turn().tap("Пас" if player is self.dina else "Pass")
            else:
                player.until(turn=player.name)
                player.play("/pass")

    def vote_yes(self):
        ann = self.ann
        voters = {"Ann": ann, "Ben": self.ben, "Cy": self.cy, "Дина": self.dina, "Eve": self.eve}
        while ann.state["phase"] == "vote":
            voter = voters[name := ann.state["awaited"][-1]]
            if isinstance(voter, Phone):
                voter.touch(voter.board.locator("button[data-key*='\"yes\":true']"))
            else:
                voter.until(phase="vote")
                voter.play("/vote yes")
            ann.until(lambda now: now["phase"] != "vote" or name not in now["awaited"])


def test_a_whole_game(lan, players, tmp_path):
    ann, ben, air = laptop(players, lan, "Ann"), laptop(players, lan, "Ben"), lan.host()
    with chromium(air, tmp_path) as browser:
        evening = Evening(browser, air, ann, ben)
        evening.gather()
        evening.agree_on_tenets()
        evening.bid_past_a_killed_laptop()
        evening.frame_with_a_thumb()
        evening.tell_through_a_reload_and_a_lock()
        evening.challenge_and_keep_a_secret()
        evening.roll()
        evening.finish()
    assert [
        *evening.cy.faults,
        *evening.dina.faults,
        *evening.eve.faults,
        *evening.room.faults,
    ] == []
