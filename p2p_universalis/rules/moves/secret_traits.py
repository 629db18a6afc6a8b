"""Secret traits (A5).

The rules hold a seal and never look inside. `ledger.secret_traits` turns a `Secret` into a
`SealTrait` before anything is signed, fills in an `Unveil`, and checks it against the seal.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis.rules.actions import Action, Telling
from p2p_universalis.rules.area import Area, MenuView
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.limits import MAX_LABEL, SEAL_BYTES
from p2p_universalis.rules.moves.components import add_trait, change_fact
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase, State
from p2p_universalis.rules.text import check_bytes, check_text
from p2p_universalis.rules.world import Fact, FactKind

AREA = Area(since=2)

UNSAID = "???"
"""The text of a trait while it is secret."""


class Secret(Telling, frozen=True, tag="secret"):
    """A secret trait as its author writes it. It never leaves their program."""

    component: int
    text: str


@AREA.move(Secret, "A5")
def _secret(d: Draft, seat: int, action: Secret) -> str:
    check_text(action.text, MAX_LABEL, "A5")
    return _seal_trait(d, seat, SealTrait(action.component, bytes(SEAL_BYTES)))


AREA.offer(
    "secret", "A5", Moment.BUYING, 105, lambda v: (Secret(c.id, BLANK) for c in v.everything())
)


class SealTrait(Telling, frozen=True, tag="seal-trait"):
    """A secret trait as the table sees it. Every seal has the same length."""

    component: int
    seal: bytes


@AREA.move(SealTrait, "A5")
def _seal_trait(d: Draft, seat: int, action: SealTrait) -> str:
    if len(action.seal) != SEAL_BYTES:
        raise Refused(Reason.BAD_SEAL, "A5")
    component = d.component(action.component, "A5")
    return add_trait(d, seat, component, FactKind.SECRET, UNSAID, seal=action.seal)


class Unveil(Telling, frozen=True, tag="unveil"):
    """Open one's own secret trait: by default, the oldest on this component."""

    component: int
    trait: int | None = None
    text: str = ""  # the author's program fills in the words and the salt
    salt: bytes = b""


class Unveiled(Event, frozen=True):
    by: Who
    thing: Thing
    id: int
    text: str


def unveiled_by(state: State, seat: int, action: Unveil) -> Fact | None:
    """The secret that this would open."""
    component = state.components.get(action.component)
    secrets = (t for t in component.traits if t.kind is FactKind.SECRET) if component else ()
    return next((t for t in secrets if t.author == seat and action.trait in (None, t.id)), None)


def _after_the_start(d: Draft, action: Unveil) -> None:
    if d.state.era is Phase.LOBBY:
        raise d.wrong_phase("A5")


@AREA.move(Unveil, "A5", timing=_after_the_start)
def _unveil(d: Draft, seat: int, action: Unveil) -> str:
    component = d.component(action.component, "A5")
    if (secret := unveiled_by(d.state, seat, action)) is None:
        raise d.refuse(Reason.NO_SECRET, "A5", component)
    text = action.text or BLANK
    check_text(text, MAX_LABEL, "A5")
    check_bytes(action.salt, "A5")
    change_fact(d, replace(secret, kind=FactKind.TRAIT, text=text, seal=b""))
    thing = d.thing(component)
    d.emit(Unveiled(d.who(seat), thing, secret.id, text))
    return f"{thing.label}: {text}"


def _unveilings(view: MenuView) -> Iterator[Action]:
    seen = set()
    for secret in (view.state.facts[id] for id in sorted(view.state.secrets)):
        if secret.author == view.seat:
            yield Unveil(secret.about[0], secret.id if secret.about in seen else None)
            seen.add(secret.about)


AREA.offer("unveil", "A5", Moment.ANY_TIME, 62, _unveilings)
