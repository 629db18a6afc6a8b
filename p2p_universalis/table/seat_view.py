"""One viewer at a table: what that seat may do, and what only that seat may see."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import entries, secret_traits
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.storage.failures import StoreDamaged, StoreFull
from p2p_universalis.table import ballots
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import (
    BranchOffer,
    Notice,
    Refused,
    ReturnedMove,
    Sealing,
    Standing,
    TableRefusal,
)


def language_setting(key: bytes) -> str:
    return f"language/{key.hex()}"


class SeatView:
    """A player or a spectator of this laptop or, with no `identity`, an onlooker.

    `name` is the one that the viewer came with. What all viewers share is on `table`.
    """

    def __init__(self, table: Table, identity: Identity | None = None, name: str = "") -> None:
        self.table = table
        self.identity = identity
        self._name = name
        self._key = identity.key if identity else b""
        self._loop = table.game_loop
        self._language = self._saved(language_setting(self._key)) or None
        self._sealing: tuple[Sealing | None, Sealing | None] = None, None

    # Who this is

    @property
    def key(self) -> bytes:
        return self._key

    @property
    def seat(self) -> int | None:
        return self._loop.shown.sitting.seats.get(self._key)

    @property
    def name(self) -> str:
        if (seat := self.seat) is not None:
            return self.state.players[seat].name
        match self._seating():
            case rules.Seat(name=name):
                return name
            case rules.Reseat(seat=seat):
                return self.state.players[seat].name
        return self._name

    @property
    def standing(self) -> Standing:
        if self.identity is None:
            return Standing.WATCHING
        if self._key not in self._loop.roster.members:
            return Standing.JOINING if self._is_expected(self.identity) else Standing.GONE
        if self._loop.peers.shut_out:
            return Standing.GONE
        if self.seat is not None:
            return Standing.SEATED
        # A leaver is a member until that is settled, and by file may never hear that it is.
        return Standing.GONE if self._key in self._loop.shown.linking.seats else Standing.WATCHING

    @property
    def language(self) -> str | None:
        """None is the program's language. Setting it writes to disk."""
        return self._language

    @language.setter
    def language(self, code: str | None) -> None:
        self._language = code
        self._save(language_setting(self._key), code or "")
        self._loop.report_change()

    # What it sees

    @property
    def state(self) -> rules.State:
        return self.table.state

    @property
    def awaited(self) -> bool:
        return self.seat in self.table.awaited

    @property
    def sealing(self) -> Sealing | None:
        """The open sealed round, with this seat's own bid and nobody else's."""
        shared = self.table.shared_sealing
        if shared is not self._sealing[0]:  # Recalling a bid means trying every amount.
            self._sealing = shared, shared
            if shared and (local := self._local_seat()):
                with self._loop.guard():
                    self._sealing = shared, ballots.with_own_bid(shared, local)
        return self._sealing[1]

    @property
    def notices(self) -> list[Notice]:
        """The table's and this seat's own. Only ever grows: remember how many have been shown."""
        return [notice for notice in self._loop.notices.all if notice.to in (None, self._key)]

    @property
    def returned(self) -> list[ReturnedMove]:
        """Its moves that lost a race and were not told again, until they are dismissed."""
        with self._loop.guard():
            lost = self._loop.shown.lost_moves.handed_back(self._key)
            if identity := self.identity:
                return [
                    replace(m, action=secret_traits.as_written(m.action, identity)) for m in lost
                ]
        return []

    def own_secrets(self, component: rules.Component) -> list[str]:
        """The words of the secret traits that this seat has put on a component."""
        seals = (t.seal for t in component.traits if t.seal and t.author == self.seat)
        opened = (secret_traits.recall(self.identity, seal) for seal in seals if self.identity)
        return [each[0] for each in opened if each]

    def dismiss(self, returned: ReturnedMove) -> None:
        with self._loop.guard():
            self._loop.shown.lost_moves.dismiss(returned.id)
        self._loop.report_change()

    @property
    def branches(self) -> list[BranchOffer]:
        """The branches of this game that have kept this seat; see `Session.follow`."""
        return self.table.branches_keeping({self._key})

    @property
    def typing(self) -> set[int]:
        """The other seats that are typing, on this laptop too."""
        return self.table.typing | self.table.seats_of(self._loop.peers.typing_here - {self._key})

    def set_typing(self, typing: bool) -> None:
        """Call on each keystroke; it lapses by itself."""
        if self.identity and not self._loop.broken:
            self._loop.peers.set_typing(self._key, typing)

    def set_present(self, present: bool) -> None:
        """For a guest: whether their phone is connected."""
        if not self._loop.broken:
            self._loop.peers.set_absent(self._key, not present)

    @property
    def receipts(self) -> list[str]:
        """The ids of a guest's latest requests, so that none is played twice. Kept on disk."""
        return self._saved(f"receipts/{self._key.hex()}").split()

    @receipts.setter
    def receipts(self, ids: list[str]) -> None:
        # Commits reach the disk in order, so the move that follows makes this one durable too.
        self._save(f"receipts/{self._key.hex()}", " ".join(ids), durable=False)

    @property
    def draft(self) -> str:
        """What it was typing; it survives a restart. Setting it writes to disk."""
        return self._saved(self._draft_name())

    @draft.setter
    def draft(self, text: str) -> None:
        self._save(self._draft_name(), text)

    # What it may do

    def offers(self) -> tuple[rules.Offer, ...]:
        return tuple(self.offers_by_kind().values())

    def offers_by_kind(self, without: Collection[rules.OfferKind] = ()) -> rules.OpenOffers:
        if (local := self._local_seat()) is None or self.table.rewind:
            return rules.OpenOffers(self.state, None)
        barred = {*without}
        if self._loop.shown.roll_pending:
            barred |= {*rules.OfferKind} - {rules.OfferKind.BRANCH}
        elif self._too_late_to_challenge(local):
            barred.add(rules.OfferKind.CHALLENGE)
        return rules.OpenOffers(self.state, local.seat, barred)

    def quote(self, action: rules.Action) -> rules.Price | Refused:
        if (local := self._local_seat()) is None:
            return TableRefusal.NO_SEAT
        if isinstance(action, rules.Challenge) and self._too_late_to_challenge(local):
            return TableRefusal.BIDS_REVEALED
        return rules.quote(self._state_to_judge(local, action), local.seat, action)

    def submit(self, action: rules.Action) -> Refused | None:
        """None means that the move is on disk and on its way."""
        return self._act(lambda local: self._play(local, action))

    def say(self, text: str) -> Refused | None:
        """Table talk."""
        if len(text) > entries.MAX_TALK:
            return TableRefusal.TOO_LONG
        if not (text := text.encode(errors="replace").decode().strip()):
            return None
        heard = self.table.remarks
        return self._act(
            lambda s: self._write(s, entries.Talk(**s.heading, heard=heard, text=text))
        )

    def admit_spectator(self, card: bytes, name: str) -> Refused | None:
        return self._act(lambda s: self._write(s, entries.Watch(**s.heading, card=card, name=name)))

    def _local_seat(self) -> LocalSeat | None:
        return self._loop.shown.local_seat(self.identity) if self.identity else None

    def _is_first(self) -> bool:
        return any(first.key == self._key for first in self._loop.identities[:1])

    def _seating(self) -> rules.Seat | rules.Reseat | None:
        card = self.identity and self.identity.card
        return next((motion for motion in self.table.seatings if motion.key == card), None)

    def _is_expected(self, identity: Identity) -> bool:
        if self._loop.roster.joining or self._seating():
            return True
        # The host has said yes to a friend, and the move that seats them is on its way.
        state = self.state
        unseen = all(player.key != identity.card for player in state.players)
        return state.phase is rules.Phase.LOBBY and unseen and bool(self._name)

    def _draft_name(self) -> str:
        if self.seat is None and not self._is_first():
            return f"draft/{self._key.hex()}"
        return f"draft/{self.seat}"

    def _saved(self, name: str) -> str:
        if self.identity:
            with self._loop.guard():
                return (self._loop.stored.store.setting(name) or b"").decode()
        return ""

    def _save(self, name: str, text: str, *, durable: bool = True) -> None:
        if self.identity and not self._loop.broken:
            with self._loop.guard():
                value = text.encode(errors="replace") or None
                self._loop.stored.store.set_setting(name, value, durable=durable)

    def _too_late_to_challenge(self, local: LocalSeat) -> bool:
        with self._loop.guard():
            return ballots.too_late_to_challenge(local)
        return False

    def _act(self, act: Callable[[LocalSeat], Refused | None]) -> Refused | None:
        if self._loop.broken:
            return TableRefusal.DAMAGED
        if (local := self._local_seat()) is None:
            return TableRefusal.NO_SEAT
        try:
            refused = act(local)
        except BadEntry as error:
            if error.flaw is Flaw.TOO_LARGE:
                return TableRefusal.TOO_LONG
            return error.refusal or TableRefusal.NOT_BY_HAND
        except StoreFull as failure:
            self._loop.report_full(failure)
            return TableRefusal.DISK_FULL
        except StoreDamaged:
            self._loop.report_damage()
            return TableRefusal.DAMAGED
        if refused is None:
            self._loop.do_duties()
        return refused

    def _write(self, local: LocalSeat, entry: entries.Placed) -> None:
        self._loop.write(entry, local.identity)

    def _state_to_judge(self, local: LocalSeat, action: rules.Action) -> rules.State:
        """A ballot brings an excused player back first (T6)."""
        if rules.is_ballot(action) and self.state.players[local.seat].excused:
            back = rules.apply(self.state, local.seat, rules.Return())
            if not isinstance(back, rules.Refusal):
                return back.state
        return self.state

    def _play(self, local: LocalSeat, action: rules.Action) -> Refused | None:
        if self.table.rewind and not isinstance(action, rules.Branch):
            return TableRefusal.REWIND
        if self._loop.shown.roll_pending and not isinstance(action, rules.Branch):
            return TableRefusal.ROLL_PENDING
        before = self._state_to_judge(local, action)
        played = local.for_the_table(action)
        if isinstance(played, rules.Refusal):
            return played
        action = played
        if isinstance(result := rules.apply(before, local.seat, action), rules.Refusal):
            return result
        if isinstance(action, rules.Start):
            self._write(local, local.start(self._loop.start_format()))
        elif not rules.is_ballot(action):
            if refusal := ballots.against_sealed_bid(local, action, result.state):
                return refusal
            self._write(local, entries.Move(**local.heading, action=action))
        elif before is not self.state:
            self._write(local, entries.Move(**local.heading, action=rules.Return()))
            return self._act(lambda back: self._play(back, action))
        else:
            self._write(local, local.entry_for(action))
        return None
