"""Vectors for version 2 of the rules: its scenarios as games, and seals of secret traits."""

from random import Random

from p2p_universalis import commands
from p2p_universalis import rules as r
from p2p_universalis.commands import transcript, worlds
from p2p_universalis.ledger import secret_traits
from p2p_universalis.ledger.identity import Identity
from tests.commands.playing import SCENARIOS
from tests.protocol.making.games import Game
from tests.protocol.states import described

PLAYED = (
    "belongings", "book-house-rules", "cards-and-links", "rewording-and-secrets",
    "sequel-in-russian",
)  # fmt: skip
SIX = "Ann", "Ben", "Cy", "Dee", "Eve", "Fay"
DOUBTED = "\n".join(
    [
        f"players: {', '.join(SIX)}",
        *(f"{name}: /{line}" for line in ("pass", "bid 0") for name in SIX),
        "Ann: (/time now Now) a (/character wolf) enters the (/place mill).",
        "Ben: /obstacle 2 vs wolf",
        "Ann: /dice 1",
    ]
)
AUTHOR = Identity(bytes(range(32)))


class ScriptedGame(Game):
    def __init__(self, script):
        self.rng, self.steps, self.played, self.rolls = Random(0), [], [], 0
        self.setup = r.Setup("Vectors", world=script.world and worlds.load(script.world[1]))
        self.state = r.new_game(self.setup, "Ann", b"\0", r.RULESETS[2])
        self.first = self.shown = described(self.state)
        for seat, name in enumerate(script.players[1:], 1):
            self.play(0, r.Admit(name, bytes([seat])))
        self.play(0, r.Start())
        for _number, line in script.lines:
            name, _colon, text = line.partition(":")
            self.type(script.players.index(name), text)

    def type(self, seat, text):
        action = commands.parse(text, self.state, seat)
        bid = isinstance(action, r.Away) and any(
            dict(x.ballots).get(seat) for x in self.state.rounds
        )
        if isinstance(action, commands.Mistake) or bid:  # The rules alone refuse neither.
            return
        action = secret_traits.for_the_table(action, self.state, seat, AUTHOR, b"")
        refused = isinstance(r.apply(self.state, seat, action), r.Refusal)
        (self.refuse if refused else self.play)(seat, action)

    def close(self):
        if isinstance(r.verdict(self.state), r.BidsOpened) and not self.state.rounds[0].sealed:
            seal = r.BidsSealed(r.bidders(self.state, self.state.rounds[0]))
            self.state = r.close(self.state, seal).state
            self.note({"closing": seal})
            self.refuse(0, r.Propose(r.Finish()))
        return super().close()


def in_doubt():
    """Dee is no lead, and is excused while the dice roll. The leads and she are no majority."""
    game = ScriptedGame(transcript.read(DOUBTED.encode()))
    game.carry(r.Resolve())
    game.carry(r.Excuse((3,)))
    closing = r.throw(game.state, iter([1, 2, 9]), None, (3,))
    game.state = r.close(game.state, closing).state
    game.note({"closing": closing})
    return game.written()


def games():
    scripts = {path.stem: transcript.read(path.read_bytes()) for path in SCENARIOS}
    return {name: ScriptedGame(scripts[name]).written() for name in PLAYED} | {
        "in doubt": in_doubt()
    }


def seals():
    node = bytes(range(32, 64))
    return [
        {
            "secret": AUTHOR.secret.hex(),
            "seat": seat,
            "node": node.hex(),
            "text": text,
            "seal": (seal := secret_traits.seal(AUTHOR, seat, text, node)).hex(),
            "salt": secret_traits.recall(AUTHOR, seal)[1].hex(),
        }
        for seat, text in enumerate(["the true heir", "тайный наследник 🌙"])
    ]
