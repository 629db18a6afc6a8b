"""The game on one laptop, as all its viewers share it. A `SeatView` adds what is one seat's own."""

from collections.abc import Callable, Collection

from p2p_universalis import rules
from p2p_universalis.ledger.archive import numbered
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.ledger.ledger import Remark
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.ledger.tree import Node
from p2p_universalis.replica.notebook import Notebook
from p2p_universalis.table import ballots
from p2p_universalis.table.exchange import Exchange
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.values import (
    BranchOffer,
    Notice,
    Passage,
    Sealing,
)

_TYPING_SECONDS = 0.2


class Table:
    """Every method is synchronous and quick, and must be called on the session's event loop."""

    def __init__(self, game_loop: GameLoop) -> None:
        self.game_loop = game_loop
        """For this package only."""
        self.exchange = Exchange(game_loop)
        self._state: tuple[object, rules.State] | None = None
        self._sealing: tuple[object, Sealing | None] | None = None
        self.resumed_at = self.length
        """How long the story was when this table was opened."""

    def watch(self, watcher: Callable[[], None]) -> Callable[[], None]:
        """Call `watcher` soon after anything here changes. Returns a function that stops it."""
        return self.game_loop.notices.watch(watcher)

    @property
    def broken(self) -> bool:
        """Closed, or under repair: there is nothing to show."""
        return self.game_loop.broken

    # The game as it stands

    @property
    def state(self) -> rules.State:
        """With the votes cast so far. A sealed bid stands in it as a bid of 0."""
        shown, stored = self.game_loop.shown, self.game_loop.stored
        version = shown.tip.id, stored.seq
        if self._state is None or self._state[0] != version:
            self._state = version, shown.state
            with self.game_loop.guard():
                self._state = version, ballots.with_ballots(stored.ledger, shown.tip, shown.state)
        return self._state[1]

    @property
    def shared_sealing(self) -> Sealing | None:
        """The open sealed round, with nobody's bid."""
        shown, stored = self.game_loop.shown, self.game_loop.stored
        version = shown.tip.id, stored.seq, shown.settled, shown.roll_pending
        if self._sealing is None or self._sealing[0] != version:
            self._sealing = version, None
            with self.game_loop.guard():
                sealing = ballots.sealing(stored.ledger, shown.tip, roll_pending=shown.roll_pending)
                self._sealing = version, sealing
        return self._sealing[1]

    @property
    def awaited(self) -> tuple[int, ...]:
        """Whom the table waits for, sealed rounds included."""
        if self.state.phase in (rules.Phase.BIDDING, rules.Phase.ROLLING) and self.shared_sealing:
            return self.shared_sealing.awaited
        return rules.awaited(self.state)

    @property
    def seats(self) -> list[int]:
        """The seats that are played on this laptop."""
        seats = self.game_loop.shown.sitting.seats
        return [seats[identity.key] for identity in self.game_loop.roster.own_seated]

    def seats_of(self, keys: Collection[bytes]) -> set[int]:
        return {seat for key, seat in self.game_loop.shown.sitting.seats.items() if key in keys}

    @property
    def seatings(self) -> list[rules.Seat | rules.Reseat]:
        """The requests for a seat that wait here or are being voted on."""
        motions = [*self.game_loop.seatings, *(round.motion for round in self.state.rounds)]
        return [motion for motion in motions if isinstance(motion, rules.Seat | rules.Reseat)]

    @property
    def latecomers(self) -> list[str]:
        """Who waits for a new seat, whichever laptop they asked."""
        state = self.state
        voted_on = (each.name for each in self.seatings if isinstance(each, rules.Seat))
        seated = {state.players[seat].name for seat in state.order}
        names = dict.fromkeys([*voted_on, *self.game_loop.peers.presence.waiting])
        return [name for name in names if name not in seated]

    # The story

    @property
    def length(self) -> int:
        """Passages are numbered from 0 (the founding, which is empty) to one less than this."""
        return self.game_loop.stored.story.length

    @property
    def settled(self) -> int:
        """The story is settled up to this number; the rest is provisional."""
        return self.game_loop.shown.settled

    @property
    def confirming(self) -> list[int]:
        """While anything is provisional: the others whose programs have yet to confirm it."""
        shown, lacking = self.game_loop.shown, set[int]()
        if shown.roll_pending or shown.settled < shown.tip.depth:
            with self.game_loop.guard():
                lacking = self.seats_of(shown.unconfirmed()) - set(self.seats)
        return [seat for seat in shown.state.order if seat in lacking]

    @property
    def cut_off(self) -> bool:
        """Whether too few players are in reach to settle a move."""
        seated = self.game_loop.shown.state.order
        return 2 * len(self.online.intersection(seated)) <= len(seated)

    @property
    def fork(self) -> Notice | None:
        """Set while two settled stories exist. Ours stays, but only a branch can settle more."""
        return self.game_loop.conflicts.fork

    @property
    def unheard(self) -> list[int]:
        """After a restore: the seats that must be heard from before this laptop confirms moves."""
        return sorted(self.seats_of(self.game_loop.recovery.unheard))

    @property
    def open_twice(self) -> bool:
        """Whether this laptop has stopped confirming moves, as a copy of its seat does so too."""
        return self.game_loop.recovery.open_twice

    @property
    def format(self) -> int:
        """Of the ledger. A lobby of format 1 may still start a game of format 2."""
        return self.game_loop.shown.sitting.format

    @property
    def rewinds(self) -> int:
        """Rises whenever passages are replaced. Otherwise the story only grows."""
        return self.game_loop.shown.rewinds

    @property
    def tip_id(self) -> bytes:
        """Names the story as it stands."""
        return self.game_loop.shown.tip.id

    def standing_since(self, tip_id: bytes) -> int:
        """How many passages still stand of the story that once ended at `tip_id`."""
        stored = self.game_loop.stored
        with self.game_loop.guard():
            if last := stored.ledger.tree.nodes.get(tip_id):
                kept = (node for node in stored.ledger.tree.ancestors(last) if node in stored.story)
                return next((node.depth for node in kept), 0) + 1
        return self.length

    def passage(self, number: int) -> Passage:
        """Read from disk if old, in about 30 microseconds."""
        with self.game_loop.guard():
            return _passage(self.game_loop.stored.story[number])
        return Passage(number, None, None, ())

    def cut_scenes(self) -> list[list[Passage]]:
        """The lines that lost a race, oldest first."""
        with self.game_loop.guard():
            stored = self.game_loop.stored
            lost = stored.story.cut_scenes(stored.ledger.index.forks)
            return [[_passage(node) for node in nodes] for nodes in lost]
        return []

    @property
    def rewind(self) -> Rewind | None:
        """Set while the table's story has left ours far back. Accept it, or branch (G4)."""
        return self.game_loop.shown.rewind

    def accept_rewind(self) -> None:
        self.game_loop.accept_rewind()

    @property
    def is_branch(self) -> bool:
        return len(self.game_loop.stored.ledger.lineage.games) > 1

    @property
    def branches(self) -> list[BranchOffer]:
        """The branches of this game that keep a seat of this laptop; see `Session.follow`."""
        return self.branches_keeping({identity.key for identity in self.game_loop.identities})

    def branches_keeping(self, keys: set[bytes]) -> list[BranchOffer]:
        offers = []
        with self.game_loop.guard():
            ledger = self.game_loop.stored.ledger
            for node in (ledger.tree.nodes[id] for id in ledger.index.branches):
                ours = not keys.isdisjoint(ledger.tree.sittings[node.id].seats)
                if ours and node.id not in ledger.lineage.games and node.seat is not None:
                    name = ledger.tree.sittings[node.id].names[node.seat]
                    offers.append(BranchOffer(node.id, name, node.depth))
        return offers

    # Around the story

    @property
    def remarks(self) -> int:
        """How much table talk there is."""
        return self.game_loop.stored.ledger.index.remarks

    def talk(self, last: int = 200) -> list[Remark]:
        with self.game_loop.guard():
            remarks = self.game_loop.stored.ledger.remarks
            places = range(max(self.remarks - last, 0), self.remarks)
            return sorted((remarks[numbered(place)] for place in places), key=lambda r: r.heard)
        return []

    @property
    def online(self) -> set[int]:
        """The seats within reach, directly or through another player, own ones included."""
        presence = self.game_loop.peers.presence
        return {*self.seats, *self.seats_of(presence.reachable)} - self.seats_of(presence.absent)

    @property
    def typing(self) -> set[int]:
        """The seats that are typing on other laptops."""
        return self.seats_of(self.game_loop.peers.presence.typing)

    @property
    def sits_through(self) -> dict[int, int]:
        """For each seat that plays on another's laptop, that other seat. As the laptops say."""
        seats, through = self.game_loop.shown.sitting.seats, self.game_loop.peers.presence.through
        return {
            seats[key]: seats[via] for key, via in through.items() if {key, via} <= seats.keys()
        }

    def make_way(self) -> None:
        """A key has come in. Catching up pauses until the player does."""
        self.game_loop.peers.replica.hold(_TYPING_SECONDS)

    @property
    def spectators(self) -> list[str]:
        """The names of those who are watching now."""
        here = self.game_loop.peers.presence.reachable
        return [s.name for s in self.game_loop.roster.spectators() if key_of(s.card) in here]

    @property
    def progress(self) -> tuple[int, int] | None:
        """(done, total) while catching up with a peer."""
        return self.game_loop.peers.replica.progress

    @property
    def notices(self) -> list[Notice]:
        """For all the viewers here. Only ever grows: remember how many have been shown."""
        return self.game_loop.notices.all

    @property
    def notebook(self) -> Notebook:
        return self.game_loop.peers.replica.notebook


def _passage(node: Node) -> Passage:
    return Passage(node.depth, node.seat, node.action, node.events)
