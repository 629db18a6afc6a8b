"""Two friends at one laptop beside a third with her own, as real processes on loopback."""

import json

from tests.players import agree


def test_two_friends_share_a_laptop_in_headless_and_in_plain_mode(players):
    cyd, shared = table = players.table("Cyd", "Ann")
    assert shared.ask("/friend Cyd")["kind"] == "name_taken"
    assert shared.play("/friend Борис: ru")["player"] == "Борис"
    shared.until(me="Ann", here=["Ann", "Борис"])
    cyd.until(here=["Cyd"], online=["Cyd", "Ann", "Борис"])
    assert shared.ask("/sit Cyd")["kind"] == "usage"

    cyd.play("/start", "/pass")
    agree(*table, turn="Ann")
    shared.play("/pass")
    assert shared.ask("/pass")["kind"] == "not_your_turn"  # It is still Ann who types.
    shared.play("/sit Борис")
    assert "Например" in shared.play("/options")["text"]
    shared.play("/pass", "/bid 7")
    assert (shared.seat["me"], shared.seat["bid"]) == ("Борис", 7)
    shared.play("/sit Ann")
    assert (shared.seat["me"], shared.seat["bid"]) == ("Ann", None)
    agree(*table, sealed=["Борис"])
    cyd.play("/bid 1")
    agree(*table, awaited=["Ann"])
    assert shared.quit() == 0

    # Both seats and the friend's language outlast a restart.
    done = shared.run("resume", "--plain", input="/players\n/sit Борис\n/сесть Ann\n/bid 3\n")
    assert (done.returncode, done.stderr) == (0, "")
    said = done.stdout.splitlines()
    assert [line for line in said if "keyboard" in line or "клавиатур" in line] == [
        "Ann has the keyboard.",
        "За клавиатурой: Борис.",
        "Ann has the keyboard.",
    ]
    assert "Чтобы передать ноутбук, введите /сесть Ann" in said
    assert "Борис: 25 coins, through Ann." in said
    shared.resume()
    end = agree(*table, phase="framing", turn="Борис", budget=7)
    assert json.loads(cyd.run("verify", "--json").stdout)["tip"] == end["tip"]


def test_a_friend_joins_a_begun_game_by_vote_in_plain_mode(players):
    cyd, shared = players.table("Cyd", "Ann")
    cyd.play("/start")
    shared.until(phase="tenets")
    assert shared.quit() == 0
    said = shared.run("resume", "--plain", input="/friend\n/friend Ben\n/vote yes\n").stdout
    assert "Write /friend NAME" in said
    assert "Ben will play at this laptop as soon as the table gives them a seat." in said
    cyd.until(phase="vote", awaited=["Cyd"])
    cyd.play("/vote yes")
    shared.resume().until(here=["Ann", "Ben"])
