"""Each player's colour and sign. They go by the seat, so every screen shows the same."""

from collections.abc import Iterable

from msgspec import Struct

from p2p_universalis.present.text import Text, listing
from p2p_universalis.rules import State
from p2p_universalis.words.lines import Role, Span, one_line


class Badge(Struct, frozen=True):
    """The sign tells players apart where there is no colour. Windows' console fonts have all."""

    sign: str
    on_dark: str
    on_light: str


BADGES = (
    Badge("●", "#6fc3e8", "#0f6188"),
    Badge("▲", "#f291b0", "#ab2558"),
    Badge("♣", "#8fd18a", "#256b2a"),
    Badge("♠", "#b9a3f5", "#6040b5"),
    Badge("♥", "#f59a72", "#a8400f"),
    Badge("☼", "#e3dc7a", "#6b6300"),
    Badge("♪", "#62d6c3", "#006b5e"),
    Badge("▼", "#e596e8", "#8f2a96"),
    Badge("Ω", "#9db2ff", "#2f48b8"),
    Badge("∞", "#d4b596", "#745231"),
    Badge("¤", "#c0d96a", "#506b00"),
    Badge("≈", "#b5c2cc", "#48555f"),
)


def badge(seat: int) -> Badge:
    return BADGES[seat % len(BADGES)]


def sign(seat: int) -> Text:
    return (Span(badge(seat).sign, Role.PLAYER, seat),)


def signed(seat: int, name: str) -> Text:
    return (Span(f"{badge(seat).sign} {one_line(name)}", Role.PLAYER, seat),)


def player(state: State, seat: int) -> Text:
    return signed(seat, state.players[seat].name)


def several(state: State, seats: Iterable[int]) -> Text:
    return listing(*(player(state, seat) for seat in seats), by=", ")
