"""Checking the signature that ends an entry or a vote. The worker's process loads this too."""

import re
from base64 import b64decode
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

SIGNATURE_BYTES = 64

_AUTHOR = re.compile(rb'"author":"([A-Za-z0-9+/]{43}=)"')
_public_key = lru_cache(maxsize=64)(Ed25519PublicKey.from_public_bytes)


def is_signed_by(author: bytes, raw: bytes) -> bool:
    try:
        _public_key(author).verify(raw[-SIGNATURE_BYTES:], raw[:-SIGNATURE_BYTES])
    except (InvalidSignature, ValueError):
        return False
    return True


def signer_of(raw: bytes) -> bytes | None:
    """The key that an entry seems to name as its author, if that key has signed it.

    The entry is not decoded, so whoever decodes it must still compare the two.
    """
    found = _AUTHOR.search(raw, 0, 128)
    return key if found and is_signed_by(key := b64decode(found[1]), raw) else None
