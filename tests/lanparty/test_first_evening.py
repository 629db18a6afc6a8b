"""Three real processes on three hosts with no route out: a first evening, and the next day."""

from tests.lan import Lan
from tests.players import Players, agree


def test_three_laptops_on_a_switch(tmp_path):
    with Lan() as lan, Players(tmp_path) as players:
        hosts = [lan.host() for _ in range(3)]
        assert not any(host.sh("ip route show default; ip -6 route show default") for host in hosts)
        zmey, margo, gorislav = everyone = [
            players.new(name, prefix=host.command([]), env={"UNIVERSALIS_INTERFACES": None})
            for name, host in zip(["Змей", "Марго", "Горислав"], hosts, strict=True)
        ]
        zmey.host(title="Старая мельница")
        margo.join(zmey.code).seated()
        gorislav.join(zmey.code).seated()

        def turn(player, *lines):
            player.play(*lines)
            return agree(*everyone)

        agree(*everyone, online=["Змей", "Марго", "Горислав"])
        turn(zmey, "/start", "/tenet Фэнтези, но с паровыми машинами")
        turn(margo, "/tenet Никто не умирает в кадре")
        for player in gorislav, zmey, margo:
            turn(player, "/pass")

        # Марго dies between her commit and her reveal.
        turn(zmey, "/bid 10")
        turn(margo, "/bid 8")
        margo.kill()
        gorislav.play("/bid 2")
        waiting = agree(zmey, gorislav, sealed=["Змей", "Марго", "Горислав"], awaited=["Марго"])
        assert (waiting["phase"], waiting["budget"]) == ("bidding", 0)
        margo.resume()
        state = agree(*everyone, phase="framing")
        assert (state["turn"], state["budget"]) == ("Змей", 10)
        assert state["coins"] == {"Змей": 14, "Марго": 24, "Горислав": 25}

        turn(zmey, "/place мельница", "/time now", "/character следопыт", "Идёт дождь.", "/pass")

        # The host is nobody special.
        zmey.kill()
        margo.play("/take следопыт", "/name следопыт: Анна", "/pass")
        gorislav.until(turn="Горислав")
        gorislav.play("/event Колесо начинает вращаться", "/pass")
        margo.until(turn="Змей")
        zmey.resume()
        agree(*everyone, turn="Змей")
        state = turn(zmey, "/end")
        assert state["coins"] == {"Змей": 19, "Марго": 27, "Горислав": 29}
        assert state["components"]["следопыт"]["name"] == "Анна"

        assert [player.quit() for player in everyone] == [0, 0, 0]
        for player in everyone:
            player.resume()
        for player, bid in zip(everyone, [0, 3, 1], strict=True):
            player.play(f"/bid {bid}")
        assert agree(*everyone, phase="framing")["turn"] == "Марго"
        assert [player.errors for player in everyone] == ["", "", ""]
