"""Asking for a seat by file. A request is plain text, so it can be pasted into a messenger."""

import base64
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p_universalis import rules
from p2p_universalis.bundles import files
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.ledger.entries import NEWEST
from p2p_universalis.ledger.identity import CARD_BYTES, Identity, key_of
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES
from p2p_universalis.network.pairing import codes
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.atomic import write_privately
from p2p_universalis.storage.failures import TooNew
from p2p_universalis.storage.seats import home, make_folder
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.founding import new_identity

VERSION = 1
MAX_REQUEST_BYTES = 64 * 1024
_SIGNED = b"universalis/request/1\0"
_REQUEST = re.compile(rb"universalisrequest([0-9]{1,4}):([a-z2-7]*)(\.?)")
_FORMAT = re.compile(rb"universalisformat([1-9][0-9]{0,3})\.")


@dataclass(frozen=True)
class SeatRequest:
    name: str
    card: bytes
    format: int = NEWEST
    """The newest format of a game that the newcomer's program can play."""

    def check_words(self, language: str) -> str:
        """What the newcomer and the player compare, by voice or by another channel."""
        return codes.check_words(self.card + self.name.encode(), language)


class PendingRequest(msgspec.Struct, frozen=True):
    """The newcomer's half of a request, kept until a bundle answers it."""

    format: Annotated[int, msgspec.Meta(le=VERSION)]
    name: str
    secret: Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]


def ask(name: str, path: Path) -> SeatRequest:
    """Keep a new identity in the data folder, and write a request for a seat to `path`."""
    with files.replacing(path, is_request) as file:
        name, identity = keep(name)
        file.write(encode(name, identity))
    return SeatRequest(name, identity.card)


def keep(name: str) -> tuple[str, Identity]:
    """Make the newcomer's half of a request."""
    name, identity = tidy_name(name), new_identity()
    if not rules.is_fit_name(name):
        raise Denied(Denial.BAD_NAME)
    kept = _kept_at(identity)
    make_folder(kept.parent)
    write_privately(kept, msgspec.json.encode(PendingRequest(VERSION, name, identity.secret)))
    return name, identity


def unanswered() -> Iterator[PendingRequest]:
    for path in sorted((home() / "requests").glob("*.key")):
        with suppress(OSError, ValueError, RecursionError):
            yield msgspec.json.decode(path.read_bytes(), type=PendingRequest)


def is_unanswered(identity: Identity) -> bool:
    return _kept_at(identity).exists()


def answered(identity: Identity) -> None:
    with suppress(OSError):
        _kept_at(identity).unlink()


def encode(name: str, identity: Identity, format: int = NEWEST) -> bytes:
    body = identity.card + name.encode()
    letters = base64.b32encode(identity.signer.sign(_SIGNED + body) + body).decode().rstrip("=")
    lines = [f"universalis request {VERSION}:", *textwrap.wrap(letters.lower(), 60)]
    # The first release reads up to the full stop, and no further.
    ending = f".\nuniversalis format {format}.\n" if format > 1 else ".\n"
    return ("\n".join(lines) + ending).encode()


def read_request(path: Path) -> SeatRequest:
    """Raises BadFile or TooNew."""
    found = _find(path)
    if found is None:
        raise BadFile(path, FileFlaw.UNKNOWN)
    version, letters, full_stop = found.groups()
    if int(version) > VERSION:
        raise TooNew(path, int(version))
    if not full_stop:
        raise BadFile(path, FileFlaw.TRUNCATED)
    try:
        data = base64.b32decode(letters + b"=" * (-len(letters) % 8), casefold=True)
        signature, body = data[:SIGNATURE_BYTES], data[SIGNATURE_BYTES:]
        Ed25519PublicKey.from_public_bytes(key_of(body)).verify(signature, _SIGNED + body)
        name = body[CARD_BYTES:].decode()
    except (InvalidSignature, ValueError) as error:
        raise BadFile(path, FileFlaw.DAMAGED) from error
    # The name is shown before any table has judged it.
    if not rules.is_fit_name(name):
        raise BadFile(path, FileFlaw.DAMAGED)
    named = _FORMAT.match(found.string, found.end())
    return SeatRequest(name, body[:CARD_BYTES], int(named[1]) if named else 1)


def is_request(path: Path) -> bool:
    return _find(path) is not None


def _find(path: Path) -> re.Match[bytes] | None:
    with files.reading(path) as file:
        data = files.read(file, path, MAX_REQUEST_BYTES + 1)
    if len(data) > MAX_REQUEST_BYTES:
        return None
    # What is left is the same in any encoding, however an editor or a messenger wrapped it.
    return _REQUEST.search(re.sub(rb"[^a-z0-9:.]", b"", data.lower()))


def _kept_at(identity: Identity) -> Path:
    return home() / "requests" / f"{identity.key.hex()[:16]}.key"
