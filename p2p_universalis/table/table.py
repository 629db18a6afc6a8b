"""The table: submit a move, watch for changes, ask what may be done now and at what price."""

from collections.abc import Callable, Iterable
from itertools import islice

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.archive import numbered
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.ledger.ledger import Remark
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.ledger.tree import Node
from p2p_universalis.replica.notebook import Notebook
from p2p_universalis.storage.store import StoreDamaged, StoreFull
from p2p_universalis.table import ballots
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.stored_ledger import readable
from p2p_universalis.table.values import (
    BranchOffer,
    Notice,
    Passage,
    ReturnedMove,
    Sealing,
    TableRefusal,
)

Refused = rules.Refusal | TableRefusal
_MERGED_AT_ONCE = 256
_TYPING_SECONDS = 0.2


class Table:
    """Every method is synchronous and quick, and must be called on the session's event loop."""

    def __init__(self, game_loop: GameLoop) -> None:
        self.game_loop = game_loop
        self._watchers: list[Callable[[], None]] = []
        self._sitting_at: int | None = None
        self._shown: tuple[tuple[bytes, int], rules.State] | None = None
        self._sealing: tuple[object, Sealing | None] | None = None
        self.resumed_at = self.length
        """How long the story was when this table was opened."""
        game_loop.on_change = self._tell

    def watch(self, watcher: Callable[[], None]) -> Callable[[], None]:
        """Call `watcher` soon after anything here changes. Returns a function that stops it."""
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    # Who plays here

    @property
    def seats(self) -> list[int]:
        """The seats played from this program: one, all (one laptop) or none (a spectator)."""
        return [hand.seat for hand in self.game_loop.hands()]

    @property
    def me(self) -> int | None:
        seats = self.seats
        return self._sitting_at if self._sitting_at in seats else next(iter(seats), None)

    def sit(self, seat: int) -> None:
        """Pass the laptop: `me` becomes another of `seats`."""
        self._sitting_at = seat
        self.game_loop.report_change()

    # The game as it stands

    @property
    def state(self) -> rules.State:
        """With the votes cast so far. A sealed bid stands in it as a bid of 0."""
        version = self.game_loop.tip.id, self.game_loop.stored.seq
        if self._shown is None or self._shown[0] != version:
            self._shown = version, self.game_loop.state
            with self.game_loop.guard():
                self._shown = version, ballots.with_ballots(self.game_loop)
        return self._shown[1]

    @property
    def sealing(self) -> Sealing | None:
        version = self.game_loop.tip.id, self.game_loop.stored.seq, self.me
        if self._sealing is None or self._sealing[0] != version:
            self._sealing = version, None
            with self.game_loop.guard():
                self._sealing = version, ballots.sealing(self.game_loop, self._hand(None))
        return self._sealing[1]

    @property
    def awaited(self) -> tuple[int, ...]:
        """Whom the table waits for, sealed rounds included."""
        if self.state.phase in (rules.Phase.BIDDING, rules.Phase.ROLLING) and self.sealing:
            return self.sealing.awaited
        return rules.awaited(self.state)

    def offers(self, seat: int | None = None) -> tuple[rules.Offer, ...]:
        if (hand := self._hand(seat)) is None or self.rewind:
            return ()
        offers = rules.offers(self.state, hand.seat)
        if self._too_late_to_challenge(hand):
            return tuple(each for each in offers if each.kind is not rules.OfferKind.CHALLENGE)
        return offers

    def quote(self, action: rules.Action, seat: int | None = None) -> rules.Price | Refused:
        if (hand := self._hand(seat)) is None:
            return TableRefusal.NO_SEAT
        if isinstance(action, rules.Challenge) and self._too_late_to_challenge(hand):
            return TableRefusal.BIDS_REVEALED
        return rules.quote(self._present(hand, action), hand.seat, action)

    # Playing

    def submit(self, action: rules.Action, seat: int | None = None) -> Refused | None:
        """Play as `me` or another own seat. None means that it is on disk and on its way."""
        return self._as(seat, lambda hand: self._play(hand, action))

    def say(self, text: str, seat: int | None = None) -> Refused | None:
        """Table talk."""
        if len(text) > entries.MAX_TALK:
            return TableRefusal.TOO_LONG
        if not (text := text.encode(errors="replace").decode().strip()):
            return None
        heard = self.remarks
        return self._as(
            seat, lambda h: self._write(h, entries.Talk(**h.heading, heard=heard, text=text))
        )

    def admit_spectator(self, card: bytes, name: str) -> Refused | None:
        return self._as(
            None, lambda h: self._write(h, entries.Watch(**h.heading, card=card, name=name))
        )

    def merge(self, raws: Iterable[bytes]) -> int:
        """Take entries that came by hand, in a valid order, and do what is then automatic.

        Returns how many were new. Raises StoreFull or StoreDamaged.
        """
        stored, stream = self.game_loop.stored, iter(raws)
        before = stored.seq
        while batch := list(islice(stream, _MERGED_AT_ONCE)):
            self.game_loop.precheck(
                [raw for raw in batch if not stored.store.has(entries.entry_id(raw))]
            )
            self.game_loop.take([readable(raw) for raw in batch], b"")
        stored.ledger.orphans.forget(b"")
        new = stored.seq - before
        self.game_loop.finish()
        return new

    # The story

    @property
    def length(self) -> int:
        """Passages are numbered from 0 (the founding, which is empty) to one less than this."""
        return self.game_loop.stored.story.length

    @property
    def settled(self) -> int:
        """A majority has acknowledged the story up to this number; the rest is provisional."""
        return self.game_loop.settled

    @property
    def rewinds(self) -> int:
        """Rises whenever passages are replaced. Otherwise the story only grows."""
        return self.game_loop.rewinds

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
    def returned(self) -> list[ReturnedMove]:
        """Own moves that lost a race and were not told again, until they are dismissed."""
        with self.game_loop.guard():
            return self.game_loop.lost_moves.handed_back()
        return []

    def dismiss(self, returned: ReturnedMove) -> None:
        with self.game_loop.guard():
            self.game_loop.lost_moves.dismiss(returned.id)
        self.game_loop.report_change()

    @property
    def rewind(self) -> Rewind | None:
        """Set while the table's story has left ours far back. Accept it, or branch (G4)."""
        return self.game_loop.rewind

    def accept_rewind(self) -> None:
        self.game_loop.accept_rewind()

    @property
    def is_branch(self) -> bool:
        return len(self.game_loop.stored.ledger.lineage.games) > 1

    @property
    def branches(self) -> list[BranchOffer]:
        """Branches of this game in which the player has a seat; see `Session.follow`."""
        offers = []
        with self.game_loop.guard():
            ledger = self.game_loop.stored.ledger
            for node in (ledger.tree.nodes[id] for id in ledger.index.branches):
                seats = ledger.tree.sittings[node.id].seats
                ours = any(identity.key in seats for identity in self.game_loop.identities)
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
            shelf = self.game_loop.stored.ledger.remarks
            places = range(max(self.remarks - last, 0), self.remarks)
            return sorted((shelf[numbered(place)] for place in places), key=lambda r: r.heard)
        return []

    @property
    def online(self) -> set[int]:
        """The seats within reach, directly or through another player, own ones included."""
        return {*self.seats, *self._seats_of(self.game_loop.peers.reachable)}

    @property
    def typing(self) -> set[int]:
        return self._seats_of(self.game_loop.peers.typing)

    def set_typing(self, typing: bool) -> None:
        """Call on each keystroke; it lapses by itself."""
        if not self.game_loop.broken:
            self.game_loop.peers.set_typing(typing)

    def make_way(self) -> None:
        """A key has come in. Catching up pauses until the player does."""
        self.game_loop.peers.replica.hold(_TYPING_SECONDS)

    @property
    def spectators(self) -> list[str]:
        """The names of those who are watching now."""
        here = self.game_loop.peers.reachable
        return [s.name for s in self.game_loop.spectators() if key_of(s.card) in here]

    @property
    def progress(self) -> tuple[int, int] | None:
        """(done, total) while catching up with a peer."""
        return self.game_loop.peers.replica.progress

    @property
    def notices(self) -> list[Notice]:
        """Only ever grows: remember how many have been shown."""
        return self.game_loop.notices

    @property
    def notebook(self) -> Notebook:
        return self.game_loop.peers.replica.notebook

    @property
    def draft(self) -> str:
        """What `me` was typing; it survives a restart. Setting it writes to disk."""
        with self.game_loop.guard():
            return (self.game_loop.stored.store.setting(f"draft/{self.me}") or b"").decode()
        return ""

    @draft.setter
    def draft(self, text: str) -> None:
        if not self.game_loop.broken:
            with self.game_loop.guard():
                stored = text.encode(errors="replace") or None
                self.game_loop.stored.store.set_setting(f"draft/{self.me}", stored)

    def _tell(self) -> None:
        for watcher in list(self._watchers):
            watcher()

    def _seats_of(self, keys: set[bytes]) -> set[int]:
        return {seat for key, seat in self.game_loop.sitting.seats.items() if key in keys}

    def _hand(self, seat: int | None) -> LocalSeat | None:
        wanted = self.me if seat is None else seat
        return next((hand for hand in self.game_loop.hands() if hand.seat == wanted), None)

    def _too_late_to_challenge(self, hand: LocalSeat) -> bool:
        with self.game_loop.guard():
            return ballots.too_late_to_challenge(hand)
        return False

    def _as(self, seat: int | None, act: Callable[[LocalSeat], Refused | None]) -> Refused | None:
        if self.game_loop.broken:
            return TableRefusal.DAMAGED
        if (hand := self._hand(seat)) is None:
            return TableRefusal.NO_SEAT
        try:
            refused = act(hand)
        except BadEntry as error:
            too_long = error.flaw is Flaw.TOO_LARGE
            return error.refusal or (
                TableRefusal.TOO_LONG if too_long else TableRefusal.NOT_BY_HAND
            )
        except StoreFull:
            return TableRefusal.DISK_FULL
        except StoreDamaged:
            self.game_loop.damaged()
            return TableRefusal.DAMAGED
        if refused is None:
            self.game_loop.do_duties()
        return refused

    def _write(self, hand: LocalSeat, entry: entries.Placed) -> None:
        self.game_loop.write(entry, hand.identity)

    def _present(self, hand: LocalSeat, action: rules.Action) -> rules.State:
        """The state to judge by: a ballot brings an excused player back first (T6)."""
        if rules.is_ballot(action) and self.state.players[hand.seat].excused:
            back = rules.apply(self.state, hand.seat, rules.Return())
            if not isinstance(back, rules.Refusal):
                return back.state
        return self.state

    def _play(self, hand: LocalSeat, action: rules.Action) -> Refused | None:
        if self.rewind and not isinstance(action, rules.Branch):
            return TableRefusal.REWIND
        before = self._present(hand, action)
        if isinstance(result := rules.apply(before, hand.seat, action), rules.Refusal):
            return result
        if not rules.is_ballot(action):
            if refusal := ballots.against_sealed_bid(hand, action, result.state):
                return refusal
            self._write(hand, entries.Move(**hand.heading, action=action))
        elif before is not self.state:
            self._write(hand, entries.Move(**hand.heading, action=rules.Return()))
            return self._as(hand.seat, lambda back: self._play(back, action))
        else:
            self._write(hand, hand.entry_for(action))
        return None


def _passage(node: Node) -> Passage:
    return Passage(node.depth, node.seat, node.action, node.events)
