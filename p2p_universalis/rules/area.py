"""How a file in `moves/` declares the moves of its area of the game."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from p2p_universalis.rules.actions import Action, Tagged
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.id_map import IdMap
from p2p_universalis.rules.limits import MAX_NUMBER
from p2p_universalis.rules.lookup import funds
from p2p_universalis.rules.ruleset import MenuEntry, Moment, MoveRule, Ruleset
from p2p_universalis.rules.state import RoundKind, State
from p2p_universalis.rules.world import Component

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Any])


class MenuView:
    """The world for one player. Unless `ordered`, it spares the sorting of indexes."""

    def __init__(self, state: State, seat: int, *, ordered: bool) -> None:
        self.state, self.seat, self.ordered = state, seat, ordered
        self.others = [each for each in state.order if each != seat]
        self.stage = [state.components[key] for key in state.stage]
        self.mine = [each.id for each in self.stage if each.controller == seat]
        self.theirs = [each.id for each in self.stage if each.controller != seat]
        self.funds = funds(state, seat)

    def newest(self, things: IdMap[T], keys: Iterable[int] | None = None) -> Iterator[T]:
        if keys is None:
            return things.newest_first()
        return (things[key] for key in (sorted(keys, reverse=True) if self.ordered else keys))

    def off_stage(self) -> Iterator[Component]:
        return (each for each in self.newest(self.state.components) if each.controller is None)

    def own_coins(self) -> int:
        """The most that can be bid or staked."""
        return min(self.funds, self.state.players[self.seat].coins, MAX_NUMBER)

    def everything(self) -> Iterator[Component]:
        yield from self.stage
        yield from self.off_stage()


Candidates = Callable[[MenuView], Iterable[Action]]


def just(*actions: Action) -> Candidates:
    return lambda view: actions


class Area:
    """Declarations that came with one version of the rules, and hold in all later ones."""

    def __init__(self, since: int) -> None:
        self.since = since
        self.moves: list[MoveRule] = []
        self.closings: dict[type, tuple[tuple[str, ...], Callable[..., None]]] = {}
        self.menu: list[MenuEntry] = []
        self.house_rules: list[RuleKey] = []
        self.before_moves: list[Callable[[Draft, int, Action], None]] = []  # these may refuse
        self.after_moves: list[Callable[[Draft, State], None]] = []  # given the state before

    def move(self, action: type[Tagged], rule: str, **traits: Any) -> Callable[[Handler], Handler]:
        """Decorate the function that plays an action. `traits` are fields of `MoveRule`.

        It gets the draft, the seat and the action. For a telling it returns a few words that
        identify the statement, and for a ballot the round that takes it. For a motion it gets
        no seat, and is called once the motion is carried.
        """

        def declare(play: Handler) -> Handler:
            self.moves.append(MoveRule(action, rule, play, **traits))
            return play

        return declare

    def closing(self, closing: type[Tagged], *kinds: RoundKind) -> Callable[[Handler], Handler]:
        """Decorate the function that gets the draft, a round of these kinds, and its closing."""

        def declare(close: Handler) -> Handler:
            self.closings[closing] = kinds, close
            return close

        return declare

    def offer(
        self, kind: str, rule: str, moment: Moment, rank: int, candidates: Candidates, **traits: Any
    ) -> None:
        """Add a menu entry. It lists candidates only: `quote` judges and prices each."""
        self.menu.append(MenuEntry(kind, rule, moment, rank, candidates, **traits))


def gather(version: int, areas: Iterable[Area]) -> Ruleset:
    """The rules of a version. A move or an offer that is declared again replaces the older one."""
    known = sorted((each for each in areas if each.since <= version), key=lambda each: each.since)
    menu = {entry.kind: entry for area in known for entry in area.menu}
    return Ruleset(
        version,
        {move.action: move for area in known for move in area.moves},
        {closing: how for area in known for closing, how in area.closings.items()},
        tuple(sorted(menu.values(), key=lambda entry: (entry.moment, entry.rank))),
        tuple(key for area in known for key in area.house_rules),
        tuple(check for area in known for check in area.before_moves),
        tuple(follow for area in known for follow in area.after_moves),
    )
