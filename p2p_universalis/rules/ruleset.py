"""A version of the rules, as a value: its moves, its menu and its house rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, Union

from msgspec import Struct, field

from p2p_universalis.rules.actions import A, Action, M, Motion, P, Purchase, Tagged
from p2p_universalis.rules.house import RuleKey


class MoveRule(Struct, frozen=True):
    """All that the engine knows of one action or motion. `Area.move` declares it."""

    action: type[Tagged]
    rule: str  # the number that a refusal gives if it comes at the wrong time
    play: Callable[..., Any]
    keeps_ruling: bool = False  # a fact of the challenge just decided can still be disallowed

    # A telling: by default it is for the narrator of a scene, and can be challenged.
    out_of_turn: bool = False
    in_tenet_round: bool = False
    builds_world: Callable[[Any], bool] | None = None  # then `world-building` lets it in that round
    timing: Callable[..., None] | None = None  # its own test, in place of phase and turn
    finishes_sentence: bool = False  # an interrupted narrator may still play it (U3)
    challengeable: bool = True
    ends_scene: bool = False

    # Any other action.
    aside: bool = False  # no part of the play: it closes nobody's chance to do anything
    keeps_undo: bool = False  # what came before it can still be taken back

    # A motion.
    check: Callable[..., object] | None = None  # must hold from the proposal to the close
    opening: Callable[..., bool] | None = None  # checks the proposer; True if all must agree
    upkeep: Callable[..., None] | None = None  # its change to the story: see `story.record`
    urgent: bool = False  # gets a table past an absent player, so goes on top of any other vote
    in_lobby: bool = False
    backed: bool = True  # its proposer counts as a yes
    excused_agree: bool = False
    lets_sealed_close: bool = False  # a sealed round may close beneath the vote


class Moment(IntEnum):
    """When a menu entry is worth trying. A menu lists its entries in this order."""

    LOBBY = auto()
    IN_SCENE = auto()  # in or out of turn
    BUYING = auto()  # the narrator of a scene, with coins to spend
    NARRATING = auto()
    BUYING_TENETS = auto()  # the same as BUYING, or in the tenet round
    AWAITED = auto()  # the table waits for this player
    UNPAUSED = auto()  # no vote, challenge or roll is under way
    ANY_TIME = auto()


class MenuEntry(Struct, frozen=True):
    """A kind of offer. `Area.offer` declares it."""

    kind: str
    rule: str
    moment: Moment
    rank: int  # its place among the entries of that moment
    candidates: Callable[[Any], Iterable[Action]]
    price_varies: bool = False  # from one choice to another
    most: Callable[[Any], int] | None = None
    rule_in_phase: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Ruleset:
    version: int
    moves: Mapping[type, MoveRule]
    closings: Mapping[type, tuple[tuple[str, ...], Callable[..., None]]]  # see `Area.closing`
    menu: tuple[MenuEntry, ...]
    house_rules: tuple[RuleKey, ...]
    before_moves: tuple[Callable[..., None], ...]
    after_moves: tuple[Callable[..., None], ...]

    def __repr__(self) -> str:
        return f"Ruleset({self.version})"

    @cached_property
    def actions(self) -> Any:
        """The type by which msgspec decodes the actions of this version, and no others."""
        return self._union(Action)

    def decodable(self, holder: Any) -> Any:
        """A generic struct that holds only this version's actions, motions and purchases."""
        bases = {A: Tagged, M: Motion, P: Purchase}
        parameters = getattr(holder, "__parameters__", ())
        return holder[tuple(self._union(bases[p]) for p in parameters)] if parameters else holder

    def _union(self, base: type) -> Any:
        members = tuple(self.decodable(each) for each in self.moves if issubclass(each, base))
        return Union[members]  # noqa: UP007
