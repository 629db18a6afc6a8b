"""The arithmetic of commit-reveal: round keys, commitments and dice."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count

from p2p_universalis.ledger.identity import Identity
from p2p_universalis.rules import limits

_FAIR_BYTES = 250  # The largest multiple of ten that fits a byte; higher bytes are skipped.
_BLOCK = 256


def _tagged(tag: str, *fields: bytes | int) -> bytes:
    """Every field follows its length, so no two lists of fields have the same bytes."""
    parts = [f"universalis/1/{tag}".encode()]
    parts += (field.to_bytes(8) if isinstance(field, int) else field for field in fields)
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def digest(tag: str, *fields: bytes | int) -> bytes:
    return hashlib.sha256(_tagged(tag, *fields)).digest()


@lru_cache(maxsize=16)
def auction_key(start: bytes, scene: int) -> bytes:
    """Keyed by scene, so that reopening an auction frees nobody from a sealed bid.

    Keyed by the start too: a founder can grow another one, whose puppets share our seat numbers.
    """
    return digest("auction", start, scene)


@lru_cache(maxsize=16)
def round_key(game: bytes, opening: bytes) -> bytes:
    return digest("round", game, opening)


def salt(identity: Identity, round: bytes) -> bytes:
    """Derived, not stored: a restored backup reveals the same bid and rolls the same dice."""
    return identity.derive(b"salt/" + round)


def commitment(game: bytes, round: bytes, seat: int, value: int, salt: bytes) -> bytes:
    return digest("commit", game, round, seat, value, salt)


@lru_cache(maxsize=64)
def recall(identity: Identity, game: bytes, round: bytes, seat: int, sealed: bytes) -> int | None:
    """Find the value in the seat's own commit by trying each, so that no bid is kept on disk."""
    own = salt(identity, round)
    values = range(limits.MAX_NUMBER + 1)
    return next((v for v in values if commitment(game, round, seat, v, own) == sealed), None)


def dice(round: bytes, secrets: Mapping[int, bytes]) -> Iterator[int]:
    """An endless stream of faces from 1 to 10, uniform if any one seat's secret is."""
    fields: list[bytes | int] = [field for pair in sorted(secrets.items()) for field in pair]
    stream = hashlib.shake_256(_tagged("dice", round, *fields))
    for start in count(0, _BLOCK):
        for byte in stream.digest(start + _BLOCK)[start:]:
            if byte < _FAIR_BYTES:
                yield byte % 10 + 1
