"""The signature that goes with each change of a signed notebook.

A signed change is stored as its bytes, then its author's key, then the signature.
"""

import hashlib
from collections.abc import Sequence

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p_universalis.ledger.identity import KEY_BYTES, Identity
from p2p_universalis.replica import limits
from p2p_universalis.replica.changes import ByteReader, read_message, require, uleb, write_message

BLANK = bytes(64)
"""Stands for the signature on a change that the worker made: it holds no secret key."""
ACTOR_PREFIX = 10
"""An actor begins with this much of its author's key, so nobody else can take it over."""
_TRAILER = KEY_BYTES + len(BLANK)
_SIGNED = b"universalis/note/2\0"
_MESSAGE = b"\x53"


def split(stored: bytes) -> tuple[bytes, bytes, bytes]:
    """The change, its author and the signature."""
    return stored[:-_TRAILER], stored[-_TRAILER : -len(BLANK)], stored[-len(BLANK) :]


def sign(change: bytes, game: bytes, author: Identity) -> bytes:
    return change + author.key + author.signer.sign(_statement(change, game))


def is_genuine(stored: bytes, game: bytes) -> bool:
    change, author, signature = split(stored)
    try:
        Ed25519PublicKey.from_public_bytes(author).verify(signature, _statement(change, game))
    except (InvalidSignature, ValueError):
        return False
    return True


def write_signed(stored: Sequence[bytes]) -> bytes:
    """The signatures, then an ordinary sync message with the changes."""
    trailers = b"".join(each[-_TRAILER:] for each in stored)
    changes = write_message([each[:-_TRAILER] for each in stored])
    return _MESSAGE + uleb(len(stored)) + trailers + changes


def read_signed(message: bytes) -> list[bytes]:
    reader = ByteReader(message)
    require(reader.take(1) == _MESSAGE)
    trailers = [reader.take(_TRAILER) for _ in range(reader.count(limits.NOTE_CHANGES))]
    changes = read_message(reader.take(reader.left), limits.NOTE_CHANGES)[1]
    require(len(changes) == len(trailers))
    return [change + trailer for change, trailer in zip(changes, trailers, strict=True)]


def _statement(change: bytes, game: bytes) -> bytes:
    return _SIGNED + game + hashlib.sha256(change[8:]).digest()
