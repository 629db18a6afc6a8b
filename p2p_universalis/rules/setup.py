"""What a table is founded with (T1, A6). It is signed, so it is a permanent wire format."""

from msgspec import Struct

from p2p_universalis.rules.actions import Kind, SetRule
from p2p_universalis.rules.house import HouseRules
from p2p_universalis.rules.world import FactKind


class _Given(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class WorldTrait(_Given, frozen=True):
    text: str = ""  # none for `owns` and `member`
    kind: FactKind = FactKind.TRAIT  # or FLAW, LINK, OWNS, MEMBER
    other: int | None = None  # for the last three: a place in `World.cast`, from 0


class WorldCard(_Given, frozen=True):
    kind: Kind
    role: str
    name: str = ""
    traits: tuple[WorldTrait, ...] = ()
    is_template: bool = False
    template: int | None = None  # of an instance: an earlier place in `World.cast`
    eliminated: bool = False


class World(_Given, frozen=True):
    """What is true before the game starts, at nobody's cost."""

    tenets: tuple[str | SetRule, ...] = ()
    facts: tuple[str, ...] = ()
    cast: tuple[WorldCard, ...] = ()


class Setup(_Given, frozen=True):
    """The host's choices."""

    title: str
    pitch: str = ""
    language: str = ""
    coins: int = 25
    rules: HouseRules = HouseRules()
    world: World | None = None
