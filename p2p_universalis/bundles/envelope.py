"""The outside of a bundle: a compressed stream that only the addressees can read.

A fresh key is sealed to each mailbox by HPKE. The stream is cut into numbered chunks with the last
one marked (the STREAM construction), so that none can be dropped, repeated or moved.
"""

import hashlib
import os
import secrets
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2p_universalis.bundles import files
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.storage.failures import TooNew

MAGIC = b"\x89UNIVERSALIS\r\n\x1a\n"
VERSION = 2
"""The newest. A file has that of its game, so the first release reads all that it can play."""
MAX_FILE_BYTES = 512 * 2**20
MAX_ADDRESSEES = 128
# Real games shrink about three times: signatures and hashes do not compress.
MAX_RATIO = 50
RATIO_GRACE = 16 * 2**20
MAX_INFLATED_BYTES = 2 * 2**30
CHUNK = 64 * 1024

_HEAD = struct.Struct(">16sHQH")  # magic, version, the file's length, addressees
_TAG = 16
_SLOT = 32 + 32 + _TAG
_INFO = b"universalis/bundle/1"
_HPKE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


class Sealer:
    """Takes the contents piece by piece; `close` completes the file."""

    def __init__(self, file: BinaryIO, mailboxes: Iterable[bytes], version: int = 1) -> None:
        key = secrets.token_bytes(32)
        slots = []
        for mailbox in set(mailboxes):
            with suppress(ValueError):  # One player's unusable key must not stop the others.
                slots.append(_HPKE.encrypt(key, X25519PublicKey.from_public_bytes(mailbox), _INFO))
        self._file, self._version, self._addressees = file, version, len(slots)
        self._cipher = _Chunks(key, b"".join(slots))
        self._deflater = zlib.compressobj(3)
        self._waiting = bytearray()
        file.write(bytes(_HEAD.size) + b"".join(slots))

    def write(self, data: bytes) -> None:
        self._keep(self._deflater.compress(data))

    def close(self) -> int:
        """Returns the length of the file."""
        self._keep(self._deflater.flush())
        self._file.write(self._cipher.seal(bytes(self._waiting), last=True))
        length = self._file.tell()
        self._file.seek(0)
        self._file.write(_HEAD.pack(MAGIC, self._version, length, self._addressees))
        return length

    def _keep(self, deflated: bytes) -> None:
        self._waiting += deflated
        while len(self._waiting) > CHUNK:
            self._file.write(self._cipher.seal(bytes(self._waiting[:CHUNK]), last=False))
            del self._waiting[:CHUNK]


class Envelope:
    """A bundle whose header is sound. Raises BadFile or TooNew."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self.path = file, path
        size = os.fstat(file.fileno()).st_size
        head = files.read(file, path, _HEAD.size)
        if not MAGIC.startswith(head[: len(MAGIC)]):
            raise BadFile(path, FileFlaw.UNKNOWN)
        if len(head) < _HEAD.size:
            raise BadFile(path, FileFlaw.TRUNCATED)
        _, version, self._length, addressees = _HEAD.unpack(head)
        if version > VERSION:
            raise TooNew(path, version)
        if size > MAX_FILE_BYTES:
            raise BadFile(path, FileFlaw.OVERSIZED)
        self._body = _HEAD.size + addressees * _SLOT
        if version < 1 or not 0 < addressees <= MAX_ADDRESSEES:
            raise BadFile(path, FileFlaw.DAMAGED)
        if not self._body + _TAG < self._length <= MAX_FILE_BYTES:
            raise BadFile(path, FileFlaw.DAMAGED)
        if size < self._length:
            raise BadFile(path, FileFlaw.TRUNCATED)
        self._slots = files.read(file, path, addressees * _SLOT)

    def key_for(self, identity: Identity) -> bytes | None:
        for start in range(0, len(self._slots), _SLOT):
            with suppress(InvalidTag, ValueError):
                return _HPKE.decrypt(self._slots[start : start + _SLOT], identity.mailbox, _INFO)
        return None

    def contents(self, key: bytes) -> Iterator[bytes]:
        """Stream the contents from their start, in pieces of bounded size."""
        inflater, deflated, inflated = zlib.decompressobj(), 0, 0
        try:
            for chunk in self._chunks(key):
                deflated += len(chunk)
                while piece := inflater.decompress(chunk, 4 * CHUNK):
                    inflated += len(piece)
                    if inflated > min(RATIO_GRACE + MAX_RATIO * deflated, MAX_INFLATED_BYTES):
                        raise BadFile(self.path, FileFlaw.INFLATING)
                    yield piece
                    chunk = inflater.unconsumed_tail
                if inflater.unused_data:
                    break
        except (InvalidTag, zlib.error) as error:
            raise BadFile(self.path, FileFlaw.DAMAGED) from error
        if inflater.unused_data or not inflater.eof:
            raise BadFile(self.path, FileFlaw.DAMAGED)

    def _chunks(self, key: bytes) -> Iterator[bytes]:
        cipher = _Chunks(key, self._slots)
        for start in range(self._body, self._length, CHUNK + _TAG):
            size = min(CHUNK + _TAG, self._length - start)
            self._file.seek(start)
            sealed = files.read(self._file, self.path, size)
            yield cipher.open(sealed, last=start + size == self._length)


def is_bundle(path: Path) -> bool:
    with files.reading(path) as file:
        return MAGIC.startswith(files.read(file, path, len(MAGIC)))


class _Chunks:
    def __init__(self, key: bytes, slots: bytes) -> None:
        self._cipher = ChaCha20Poly1305(key)
        self._slots = hashlib.sha256(slots).digest()
        self._count = 0

    def seal(self, chunk: bytes, *, last: bool) -> bytes:
        return self._cipher.encrypt(self._nonce(last), chunk, self._slots)

    def open(self, chunk: bytes, *, last: bool) -> bytes:
        return self._cipher.decrypt(self._nonce(last), chunk, self._slots)

    def _nonce(self, last: bool) -> bytes:
        self._count += 1
        return (self._count - 1).to_bytes(11) + bytes([last])
