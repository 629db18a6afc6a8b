"""The inside of a bundle: a manifest, every entry, the notebook, and the sender's signature."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Annotated

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p_universalis.bundles.envelope import Envelope
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import FormatNumber
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES
from p2p_universalis.replica.limits import SIGNED_NOTES_BYTES

MAX_ENTRIES = 2_000_000
_MAX_MANIFEST_BYTES = 64 * 1024
_SIGNED = b"universalis/bundle/1\0"


class BundleManifest(msgspec.Struct, frozen=True, omit_defaults=True):
    lineage: Lineage
    sender: entries.Digest
    entries: Annotated[int, msgspec.Meta(ge=1)]
    digest: bytes = b""
    """In a watched folder: the writer's `Exchange.digest`."""
    format: FormatNumber = 1
    """The newest format of a game that the sender's program can play."""


def pack(
    manifest: BundleManifest, raws: Iterable[bytes], notebook: bytes, sender: Identity
) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for parts in ([msgspec.json.encode(manifest)], raws, [notebook]):
        for part in parts:
            digest.update(frame := _framed(part))
            yield frame
    yield _framed(sender.signer.sign(_SIGNED + digest.digest()))


class Contents:
    """One reading of a bundle, from start to end. Raises BadFile."""

    def __init__(self, envelope: Envelope, key: bytes) -> None:
        self._path = envelope.path
        self._pieces = envelope.contents(key)
        self._buffer, self._place = b"", 0
        self._digest = hashlib.sha256()
        self.notebook = b""
        """Set once `entries` has been read to its end."""
        try:
            self.manifest = msgspec.json.decode(
                self._frame(_MAX_MANIFEST_BYTES), type=BundleManifest
            )
        except (ValueError, RecursionError) as error:
            raise BadFile(self._path, FileFlaw.DAMAGED) from error
        if not self.manifest.lineage.games:
            raise BadFile(self._path, FileFlaw.DAMAGED)
        if self.manifest.entries > MAX_ENTRIES:
            raise BadFile(self._path, FileFlaw.OVERSIZED)

    def entries(self) -> Iterator[bytes]:
        """The entries, unjudged. If this ends without raising, the file is as it was signed."""
        for _ in range(self.manifest.entries):
            yield self._frame(entries.MAX_ENTRY_BYTES)
        notebook = self._frame(SIGNED_NOTES_BYTES)
        signed = _SIGNED + self._digest.digest()
        signature = self._frame(SIGNATURE_BYTES)
        if self._place < len(self._buffer) or next(self._pieces, None):
            raise BadFile(self._path, FileFlaw.DAMAGED)
        try:
            Ed25519PublicKey.from_public_bytes(self.manifest.sender).verify(signature, signed)
        except (InvalidSignature, ValueError) as error:
            raise BadFile(self._path, FileFlaw.DAMAGED) from error
        self.notebook = notebook

    def _frame(self, limit: int) -> bytes:
        if (size := int.from_bytes(self._take(4))) > limit:
            raise BadFile(self._path, FileFlaw.DAMAGED)
        return self._take(size)

    def _take(self, size: int) -> bytes:
        while len(self._buffer) - self._place < size:
            if (piece := next(self._pieces, None)) is None:
                raise BadFile(self._path, FileFlaw.DAMAGED)
            self._buffer, self._place = self._buffer[self._place :] + piece, 0
        self._place += size
        self._digest.update(taken := self._buffer[self._place - size : self._place])
        return taken


def _framed(part: bytes) -> bytes:
    return len(part).to_bytes(4) + part
