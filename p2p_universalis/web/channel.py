"""The sealed channel between a page and the laptop. See protocol/phones.md and page/channel.js."""

from collections.abc import Iterable
from hashlib import sha512
from hmac import compare_digest

from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey
from nacl.secret import SecretBox

SECRET_BYTES = 16
PADDING = 512  # so that a message's length does not give a bid away
_KEY_BYTES, _TAG_BYTES = 32, 16
_FROM_PAGE, _FROM_LAPTOP = b"\x01", b"\x02"


class BadFrame(Exception):
    """It is malformed, altered, repeated or out of order."""


class UnknownSecret(Exception):
    """The page holds no secret that this laptop answers to."""


class SealedChannel:
    """The laptop's end. `reply` goes back to the page; `secret` is the one that it holds."""

    def __init__(self, hello: bytes, secrets: Iterable[bytes]) -> None:
        theirs, tags = hello[:_KEY_BYTES], hello[_KEY_BYTES:]
        if len(tags) not in (_TAG_BYTES, 2 * _TAG_BYTES):
            raise BadFrame
        which, self.secret = _recognise(theirs, tags, list(secrets))
        private = PrivateKey.generate()
        ours = bytes(private.public_key)
        try:
            shared = Box(private, PublicKey(theirs)).shared_key()
        except CryptoError as error:
            raise BadFrame from error
        key = sha512(b"universalis phones 1 key" + theirs + ours + shared + self.secret).digest()
        self.reply = ours + bytes([which])
        self._box = SecretBox(key[:_KEY_BYTES])
        self._sent = self._received = 0

    def seal(self, message: bytes) -> bytes:
        padded = message + b" " * (-len(message) % PADDING)
        self._sent += 1
        return self._box.encrypt(padded, _nonce(_FROM_LAPTOP, self._sent)).ciphertext

    def open(self, frame: bytes) -> bytes:
        self._received += 1
        try:
            return self._box.decrypt(frame, _nonce(_FROM_PAGE, self._received))
        except CryptoError as error:
            raise BadFrame from error


def _recognise(theirs: bytes, tags: bytes, secrets: list[bytes]) -> tuple[int, bytes]:
    for which, start in enumerate(range(0, len(tags), _TAG_BYTES)):
        for secret in secrets:
            tag = sha512(b"universalis phones 1 tag" + theirs + secret).digest()[:_TAG_BYTES]
            if compare_digest(tag, tags[start : start + _TAG_BYTES]):
                return which, secret
    raise UnknownSecret


def _nonce(direction: bytes, count: int) -> bytes:
    return direction + count.to_bytes(SecretBox.NONCE_SIZE - 1)
