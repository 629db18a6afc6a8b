"""A seat's keys, all derived from one secret."""

import hashlib
import hmac
from functools import cached_property

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

KEY_BYTES = 32
CARD_BYTES = 2 * KEY_BYTES

_PRIME = 2**255 - 19
_ORDER_8 = 2707385501144840649318225287225658788936804267575313519463743609750303402022
_SMALL_ORDER = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}
"""The y coordinates of the eight points of Ed25519 whose order divides 8."""


class Identity:
    """Whoever holds `secret` holds the seat, and can reveal whatever the seat has sealed."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self.signer = Ed25519PrivateKey.from_private_bytes(self.derive(b"sign"))
        self.key = self.signer.public_key().public_bytes_raw()

    @cached_property
    def mailbox(self) -> X25519PrivateKey:
        """Made when first needed: the library loads a further 5 ms of itself for it."""
        return X25519PrivateKey.from_private_bytes(self.derive(b"mailbox"))

    @cached_property
    def card(self) -> bytes:
        return self.key + self.mailbox.public_key().public_bytes_raw()

    def derive(self, purpose: bytes) -> bytes:
        return hmac.digest(self.secret, b"universalis/1/" + purpose, hashlib.sha256)


def key_of(card: bytes) -> bytes:
    """The signing key on a card: the two public keys by which the roster knows a seat."""
    return card[:KEY_BYTES]


def mailbox_of(card: bytes) -> bytes:
    """The key on a card to which bundles are encrypted."""
    return card[KEY_BYTES:]


def is_sound_key(key: bytes) -> bool:
    """Whether a signing key has its one canonical spelling, and is not of small order.

    Anyone can sign for a key of small order, so its holder could disown what it has signed.
    """
    y = int.from_bytes(key, "little") & (2**255 - 1)
    return y < _PRIME and y not in _SMALL_ORDER
