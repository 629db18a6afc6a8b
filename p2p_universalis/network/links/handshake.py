"""How both ends prove their keys and tie them to one TLS connection.

Each signs a transcript that holds the listener's certificate as that end sees it. Whoever relays
the conversation through a TLS connection of their own has another certificate, so both
signatures fail.
"""

import hashlib
import os
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2p_universalis.ledger.entries import NEWEST
from p2p_universalis.network.discovery.adverts import WIRE_VERSION
from p2p_universalis.network.links.messages import (
    Hello,
    KeyChallenge,
    LinkRefusal,
    LinkRefused,
    Proof,
    decode,
    encode,
    expect,
    hear,
    tell,
    version_of,
)
from p2p_universalis.network.links.wire import Broken, FrameKind, Wire

HANDSHAKE_TIME = 5.0

# What any conversation with a stranger may end in. OSError includes time-outs.
FAILURES = (Broken, LinkRefused, OSError)

# For a program that lacks the game's format: the one refusal that every release words as "update".
TOO_OLD = LinkRefusal("version", wire=WIRE_VERSION + 1)

_LISTENER = b"universalis/listener/1\0"
_DIALLER = b"universalis/dialler/1\0"


class Handshake(NamedTuple):
    """The other end's proven key, a hash that is unique to this connection, and what it said."""

    peer: bytes
    table: bytes
    transcript: bytes
    format: int = 1
    sitting: bytes | None = None


def public(key: Ed25519PrivateKey) -> bytes:
    return key.public_key().public_bytes_raw()


def transcript(certificate: bytes, hello: bytes, key: bytes, nonce: bytes, table: bytes) -> bytes:
    parts = (certificate, hello, key, nonce, table)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


async def greet(
    wire: Wire,
    key: Ed25519PrivateKey,
    table: bytes | None = None,
    nameplate: str | None = None,
    sitting: bytes | None = None,
) -> Handshake:
    """The dialler's first half: learn who is listening."""
    await wire.secured()
    hello = encode(
        Hello(WIRE_VERSION, public(key), os.urandom(32), table, nameplate, NEWEST, sitting)
    )
    wire.send(FrameKind.CONTROL, hello)
    said = await expect(wire, KeyChallenge)
    if table not in (None, said.table):
        raise Broken("another table")
    digest = transcript(wire.certificate, hello, said.key, said.nonce, said.table)
    _verify(said.key, said.signature, _LISTENER + digest)
    return Handshake(said.key, said.table, digest, said.format, said.sitting)


def prove(wire: Wire, key: Ed25519PrivateKey, handshake: Handshake) -> None:
    """The dialler's second half."""
    tell(wire, Proof(key.sign(_DIALLER + handshake.transcript)))


async def hear_hello(wire: Wire) -> tuple[Hello, bytes]:
    """The listener's first half. The hello comes with its bytes, which are signed as they are."""
    raw = await hear(wire)
    if version_of(raw) != WIRE_VERSION:
        raise refuse(wire, LinkRefusal("version", wire=WIRE_VERSION))
    hello = decode(raw, Hello)
    if (hello.table is None) == (hello.nameplate is None):
        raise Broken("neither a link nor a pairing")
    return hello, raw


async def challenge(
    wire: Wire,
    key: Ed25519PrivateKey,
    table: bytes,
    hello: Hello,
    raw: bytes,
    sitting: bytes | None = None,
) -> Handshake:
    """The listener's second half."""
    nonce = os.urandom(32)
    digest = transcript(wire.certificate, raw, public(key), nonce, table)
    tell(
        wire, KeyChallenge(public(key), nonce, table, key.sign(_LISTENER + digest), NEWEST, sitting)
    )
    _verify(hello.key, (await expect(wire, Proof)).signature, _DIALLER + digest)
    return Handshake(hello.key, table, digest, hello.format, hello.sitting)


def refuse(wire: Wire, refusal: LinkRefusal) -> LinkRefused:
    """Tell the other end why not. Raise the result."""
    tell(wire, refusal)
    return LinkRefused(refusal)


def _verify(key: bytes, signature: bytes, signed: bytes) -> None:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, signed)
    except (InvalidSignature, ValueError) as error:
        raise Broken("false signature") from error
