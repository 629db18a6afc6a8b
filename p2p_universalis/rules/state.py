"""The whole state of a game. It is immutable, and successive states share their structure.

`components` and `facts` iterate in order of play. The rpds collections do so at random.
"""

from __future__ import annotations

from enum import StrEnum, auto
from typing import Generic

from msgspec import Struct
from rpds import HashTrieMap, HashTrieSet

from p2p_universalis.rules.actions import A, Ballot, CallFine, M, Party
from p2p_universalis.rules.house import HouseRules
from p2p_universalis.rules.id_map import IdMap
from p2p_universalis.rules.ruleset import Ruleset
from p2p_universalis.rules.setup import Setup
from p2p_universalis.rules.world import Complication, Component, Fact, Record, Scene


class Phase(StrEnum):
    LOBBY = auto()
    TENETS = auto()
    BIDDING = auto()
    FRAMING = auto()
    SCENE = auto()
    CHALLENGE = auto()
    VOTE = auto()
    COMPLICATION = auto()
    ROLLING = auto()
    OUTCOME = auto()
    ENDED = auto()


NARRATION = (Phase.FRAMING, Phase.SCENE, Phase.COMPLICATION, Phase.OUTCOME)


class Player(Record, frozen=True):
    """Someone who has or had a seat. The seat is their index in `State.players`."""

    name: str
    key: bytes
    coins: int = 0  # budget and winnings not included
    winnings: int = 0  # only during an outcome
    excused: bool = False
    left: bool = False


class Purse(StrEnum):
    COINS = auto()
    BUDGET = auto()
    WINNINGS = auto()


class Transfer(Record, frozen=True):
    """Coins that moved. A seat of None is the bank."""

    payer: int | None
    source: Purse
    payee: int | None
    target: Purse
    amount: int


class Debt(Record, frozen=True):
    """A withheld bid. Until it is disclosed or forgiven, the seat cannot spend."""

    seat: int
    scene: int
    token: bytes
    winning_bid: int  # the least bid that would have won


class RoundKind(StrEnum):
    BID = auto()
    DICE = auto()  # sealed
    VOTE = auto()
    TABLE_DICE = auto()


class Round(Record, Generic[M], frozen=True):
    """Something that waits for ballots."""

    kind: RoundKind
    opened: int  # the move that opened it
    scene: int  # BID: the scene auctioned; otherwise the latest scene, or 0
    out: tuple[int, ...] = ()  # who sits a sealed round out, in order of excusing
    leads: tuple[int | None, ...] = ()  # DICE: of the initiators, then of the targets
    proposer: int | None = None  # VOTE
    motion: M | CallFine | None = None  # VOTE
    unanimous: bool = False  # VOTE: one no defeats it
    ballots: tuple[tuple[int, Ballot], ...] = ()  # (seat, ballot). Never show a bid
    sealed: bool = False  # BID: `BidsSealed` has fixed the bids, which are now being opened


class StoryFields(Struct, frozen=True):
    """The fields of `State` that statements change. Taking a statement back restores them all."""

    rules: HouseRules  # in force now
    tenets: tuple[int, ...] = ()  # ids of the facts in force, house rules included
    claims: tuple[tuple[int, int], ...] = ()  # (seat, character)
    scene: Scene | None = None  # the latest, open or ended
    complication: Complication | None = None


class Before(Record, frozen=True):
    """What a statement overwrote: enough to take it back."""

    story: StoryFields
    components: tuple[tuple[int, Component | None], ...]
    facts: tuple[tuple[int, Fact | None], ...]


class Statement(Record, Generic[A], frozen=True):
    """A recent change to the story. `challengeable` lists those open to a challenge."""

    move: int
    seat: int | None  # None for upkeep: what the table itself does to the story
    action: A
    text: str  # its prose, or else the label of what it concerns
    cost: int  # paid to the bank
    paid: tuple[Transfer, ...]
    before: Before
    open_to_challenge: bool


class Backing(Record, frozen=True):
    """A stake in a challenge (D3)."""

    seat: int
    party: Party
    amount: int
    fact: int | None = None


class Dispute(Record, frozen=True):
    """A challenge (D1 to D4)."""

    challenger: int
    author: int
    move: int
    reason: str
    escalated: bool = False
    waiting: tuple[int, ...] = ()  # who is still to stake, in order
    stakes: tuple[Backing, ...] = ()
    disallowed: tuple[int, ...] = ()
    each_fact: bool = False  # every fact doubles again: `facts each` held when it was made

    def staked(self, party: Party) -> int:
        return sum(stake.amount for stake in self.stakes if stake.party is party)

    def cited(self, party: Party) -> tuple[int, ...]:
        """The facts that arm a side."""
        facts = (stake.fact for stake in self.stakes if stake.party is party)
        return tuple(fact for fact in facts if fact is not None and fact not in self.disallowed)

    def factor(self, party: Party) -> int:
        """What the facts of a side multiply its coins by."""
        facts = len(set(self.cited(party)))
        return 1 << (facts if self.each_fact else min(facts, 1))

    def weight(self, party: Party) -> int:
        return self.staked(party) * self.factor(party)

    @property
    def leader(self) -> Party:
        ahead = self.weight(Party.CHALLENGER) > self.weight(Party.AUTHOR)
        return Party.CHALLENGER if ahead else Party.AUTHOR


class Ruling(Record, Generic[A], frozen=True):
    """A challenge just decided, kept while a fact cited in it can be disallowed (D4)."""

    dispute: Dispute
    statements: tuple[Statement[A], ...] = ()  # if it struck a move: that one and all after it
    refunds: tuple[Transfer, ...] = ()


class Core(StoryFields, Generic[A, M], frozen=True, kw_only=True):
    """The fields of `State` that do not grow with the world. A snapshot holds them all."""

    setup: Setup
    host: int = 0
    moves: int = 0
    era: Phase = Phase.LOBBY  # LOBBY, TENETS, SCENE (from the first bid on) or ENDED

    players: tuple[Player, ...]
    order: tuple[int, ...]  # the seated players, in turn order
    seating: tuple[int, ...]  # the same, with those who left still in their places
    narrator: int | None = None  # whose turn it is once nothing else is pending
    interrupted: int | None = None  # who may still finish a sentence (U3)
    passed: tuple[int, ...] = ()  # since the last tenet (T2) or change to a pool (X8)
    pools_at_turn: tuple[tuple[int, int], ...] = ()  # (seat, dice) when this turn began
    budget: int = 0
    debts: tuple[Debt, ...] = ()

    rounds: tuple[Round[M], ...] = ()  # a suspended bid included: see `open_rounds`
    challenge: Dispute | None = None
    ruling: Ruling[A] | None = None
    fines: tuple[tuple[int, CallFine], ...] = ()  # (accuser, call), not heard yet
    outcome: tuple[int, ...] = ()  # who is still to narrate it, in order

    statements: tuple[Statement[A], ...] = ()  # since the last roll or bid, oldest first
    undo_floor: int = 0  # moves up to this one can no longer be taken back


class State(Core, frozen=True, kw_only=True):
    """A game at one moment."""

    ruleset: Ruleset
    earlier_scenes: HashTrieMap[int, Scene] = HashTrieMap()
    components: IdMap[Component] = IdMap()
    facts: IdMap[Fact] = IdMap()  # removed ones too, struck ones not
    struck: HashTrieSet[int] = HashTrieSet()  # move numbers, undone ones included

    # Indexes of the above. They decide nothing, and no snapshot holds them.
    roles: HashTrieMap[str, tuple[int, ...]] = HashTrieMap()  # by `fold`ed text
    names: HashTrieMap[str, tuple[int, ...]] = HashTrieMap()
    eliminated: HashTrieSet[int] = HashTrieSet()
    templates: HashTrieSet[int] = HashTrieSet()
    places: HashTrieSet[int] = HashTrieSet()
    world_facts: HashTrieSet[int] = HashTrieSet()  # not repealed
    secrets: HashTrieSet[int] = HashTrieSet()  # traits, neither unveiled nor removed

    @property
    def phase(self) -> Phase:
        if self.era is Phase.LOBBY or self.era is Phase.ENDED:
            return self.era
        if self.rounds and self.rounds[-1].kind is RoundKind.VOTE:
            return Phase.VOTE
        if self.challenge:
            return Phase.CHALLENGE
        if self.rounds:
            return Phase.BIDDING if self.rounds[-1].kind is RoundKind.BID else Phase.ROLLING
        if self.complication:
            return Phase.OUTCOME if self.complication.winner else Phase.COMPLICATION
        if self.scene is None:
            return Phase.TENETS
        return Phase.SCENE if self.scene.framed else Phase.FRAMING

    @property
    def turn(self) -> int | None:
        """The one seat that must act: the narrator, or the next to stake."""
        if self.era is Phase.LOBBY or self.era is Phase.ENDED:
            return None
        if self.challenge and self.phase is Phase.CHALLENGE:
            return self.challenge.waiting[0] if self.challenge.waiting else None
        if self.rounds:
            return None
        return self.outcome[0] if self.outcome else self.narrator

    @property
    def active(self) -> tuple[int, ...]:
        """The seated players who are not excused, in turn order."""
        return tuple([seat for seat in self.order if not self.players[seat].excused])

    @property
    def majority(self) -> int:
        """How many votes carry a motion (T6)."""
        return len(self.order) // 2 + 1

    @property
    def scene_number(self) -> int:
        return self.scene.number if self.scene else 0

    @property
    def stage(self) -> tuple[int, ...]:
        """The components on stage: the place, then the cast."""
        return self.scene.stage if self.scene and not self.scene.ended else ()
