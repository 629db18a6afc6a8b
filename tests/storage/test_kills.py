"""A real player is killed again and again. UNIVERSALIS_KILLS=200 makes the full run."""

import os
import random
import time

import pytest

from p2p_universalis import rules
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.table.audit import audit_seat
from p2p_universalis.table.reading import read
from tests.players import Players, agree

KILLS = int(os.environ.get("UNIVERSALIS_KILLS", "12"))


@pytest.mark.timeout(30 * max(KILLS, 12))
def test_no_accepted_move_is_lost(tmp_path, monkeypatch):
    rng, accepted = random.Random(1), []
    with Players(tmp_path) as players:
        ann, ben = players.table("Ann", "Ben", flags=["--brief"])
        ann.play("/start", "/pass")
        ben.until(turn="Ben")
        ben.play("/pass", "/bid 0")
        ann.until(phase="bidding")
        ann.play("/bid 1")
        agree(ann, ben, phase="framing")
        ann.kill()

        for life in range(KILLS):
            ann.resume()
            lines = [f"Life {life}, line {line}." for line in range(150)]
            for line in lines:
                ann.send(line)
            if rng.random() < 0.8:  # Otherwise it dies while starting.
                ann.answer(rng.randint(1, 120))
                time.sleep(rng.random() * 0.005)
            else:
                time.sleep(rng.random())
            ann.kill()
            assert ann.errors == ""
            accepted += [lines[e["line"] - 1] for e in ann.events if e["event"] == "accepted"]

        ann.resume()
        agree(ann, ben)
        for player in ann, ben:
            monkeypatch.setenv("UNIVERSALIS_HOME", str(player.home))
            with read(find_seat()) as table:
                actions = [table.passage(number).action for number in range(table.length)]
                assert table.cut_scenes() == []
            told = [action.text for action in actions if isinstance(action, rules.Colour)]
            promised = set(accepted)
            assert [line for line in told if line in promised] == accepted != []
            assert audit_seat(find_seat()).bad is None
    print(f"{KILLS} kills, {len(accepted)} accepted moves, none lost")
