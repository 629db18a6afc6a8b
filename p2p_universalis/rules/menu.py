"""What a player may do now: the ruleset's menu, with each candidate judged and priced."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import EnumType, StrEnum
from functools import partial
from typing import TYPE_CHECKING, cast

from msgspec import Struct

from p2p_universalis.rules.actions import Action
from p2p_universalis.rules.area import Candidates, MenuView
from p2p_universalis.rules.engine import apply, quote
from p2p_universalis.rules.event import Accepted
from p2p_universalis.rules.moves.seats import Return
from p2p_universalis.rules.prices import Price
from p2p_universalis.rules.rounds import awaited
from p2p_universalis.rules.ruleset import MenuEntry, Moment
from p2p_universalis.rules.rulesets import AREAS
from p2p_universalis.rules.state import NARRATION, Phase, State

if TYPE_CHECKING:

    class _Declared(EnumType):
        def __getattr__(cls, name: str) -> "OfferKind": ...

    class OfferKind(StrEnum, metaclass=_Declared):
        """One entry of a menu. There is a member for each `Area.offer`."""

        PASS = "pass"
        VOTE = "vote"

else:
    OfferKind = StrEnum("OfferKind", {e.kind.upper(): e.kind for a in AREAS for e in a.menu})

_KINDS: dict[str, OfferKind] = {kind: kind for kind in OfferKind}


class Choice(Struct, frozen=True):
    """An action that is legal as it stands, and its price.

    Its texts are `BLANK` and its numbers the least allowed: fill them in with
    `msgspec.structs.replace`. Its other fields name the target.
    """

    action: Action
    price: Price


class Offer(Struct, frozen=True):
    """A kind of thing that a player may do now. It has at least one choice."""

    kind: OfferKind
    rule: str
    price: Price | None  # None: it depends on the choice. For dice and stakes, of one coin
    choices: Callable[[], Iterator[Choice]]  # lazy: the stage first, then the newest first
    most: int | None = None  # the largest bid, stake or number of dice that can be paid for


class OpenOffers(Mapping[OfferKind, Offer]):
    """What a player may do now, in the menu's order. A kind is tried when it is first asked for."""

    def __init__(self, state: State, seat: int | None, without: Collection[str] = ()) -> None:
        self._state = state
        self._menu: dict[str, MenuEntry] = {}
        self._tried: dict[str, Offer | None] = {}
        if seat is None or seat not in state.order:
            return
        # Any move brings an excused player back, so they are offered what they could do then.
        back = apply(state, seat, Return())
        present = back.state if isinstance(back, Accepted) else state
        self._quick = MenuView(present, seat, ordered=False)
        self._ordered = MenuView(present, seat, ordered=True)
        moments = _moments(self._quick)
        timely = (entry for entry in state.ruleset.menu if moments[entry.moment])
        self._menu = {entry.kind: entry for entry in timely if entry.kind not in without}

    def __getitem__(self, kind: OfferKind) -> Offer:
        if (offer := self._offer(kind)) is None:
            raise KeyError(kind)
        return offer

    def __contains__(self, kind: object) -> bool:
        return isinstance(kind, str) and self._offer(kind) is not None

    def __iter__(self) -> Iterator[OfferKind]:
        return (offer.kind for kind in self._menu if (offer := self._offer(kind)))

    def __len__(self) -> int:
        return sum(1 for _kind in self)

    def __eq__(self, other: object) -> bool:
        """Comparing what they hold would try every kind."""
        return self is other

    def _offer(self, kind: str) -> Offer | None:
        if kind in self._menu and kind not in self._tried:
            self._tried[kind] = self._try(self._menu[kind])
        return self._tried.get(kind)

    def _try(self, entry: MenuEntry) -> Offer | None:
        state = self._state
        if (first := next(_choices(state, self._quick, entry.candidates), None)) is None:
            return None
        return Offer(
            _KINDS.get(entry.kind, cast("OfferKind", entry.kind)),
            entry.rule_in_phase.get(state.phase, entry.rule),
            None if entry.price_varies else first.price,
            partial(_choices, state, self._ordered, entry.candidates),
            entry.most(self._quick) if entry.most else None,
        )


def offers(state: State, seat: int) -> tuple[Offer, ...]:
    """Every kind of thing that a player may do now, with its price and its choices."""
    return tuple(OpenOffers(state, seat).values())


def first_offer(state: State, seat: int, kinds: Iterable[OfferKind]) -> Offer | None:
    """The first of `kinds` that a player is offered. It is quicker than `offers`."""
    offered = OpenOffers(state, seat)
    return next((offered[kind] for kind in kinds if kind in offered), None)


def _moments(view: MenuView) -> dict[Moment, bool]:
    """Which entries are worth trying: one that is bound to fail could scan the whole world."""
    state, phase = view.state, view.state.phase
    in_scene, my_turn = phase in NARRATION, state.turn == view.seat
    may_buy = my_turn and view.funds > 0
    return {
        Moment.LOBBY: phase is Phase.LOBBY,
        Moment.IN_SCENE: in_scene,
        Moment.BUYING: in_scene and may_buy,
        Moment.NARRATING: in_scene and my_turn,
        Moment.BUYING_TENETS: (in_scene or phase is Phase.TENETS) and may_buy,
        Moment.AWAITED: view.seat in awaited(state),
        Moment.UNPAUSED: in_scene or phase in (Phase.TENETS, Phase.BIDDING),
        Moment.ANY_TIME: True,
    }


def _choices(state: State, view: MenuView, candidates: Candidates) -> Iterator[Choice]:
    for action in candidates(view):
        if isinstance(price := quote(state, view.seat, action), Price):
            yield Choice(action, price)
