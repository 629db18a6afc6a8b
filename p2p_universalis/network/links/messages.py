"""The control messages of a link, as JSON. Unknown fields are ignored."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from p2p_universalis.network.links.wire import Broken, FrameKind, Wire

MAX_CONTROL = 32 << 10

Key = Annotated[bytes, Meta(min_length=32, max_length=32)]
Digest = Key
Signature = Annotated[bytes, Meta(min_length=64, max_length=64)]
Table = Annotated[bytes, Meta(min_length=1, max_length=64)]
Element = Annotated[bytes, Meta(min_length=33, max_length=33)]
Port = Annotated[int, Meta(ge=0, le=65535)]
Version = Annotated[int, Meta(ge=0, le=9999)]
Place = tuple[Annotated[str, Meta(max_length=45)], Port]
Reason = Literal["version", "table", "nameplate", "unseated", "busy", "code", "wait"]


class Message(Struct, tag=str.lower, frozen=True, omit_defaults=True):
    pass


class Hello(Message, frozen=True):
    """Names a `table` to link, or a `nameplate` to pair.

    `format` is the newest format of a game that the sender can play, and `sitting` names the last
    roster that it knows to be final.
    """

    wire: Version
    key: Key
    nonce: Digest
    table: Table | None = None
    nameplate: Annotated[str, Meta(max_length=8)] | None = None
    format: Version = 1
    sitting: Digest | None = None


class KeyChallenge(Message, frozen=True, tag="challenge"):
    key: Key
    nonce: Digest
    table: Table
    signature: Signature
    format: Version = 1
    sitting: Digest | None = None


class Proof(Message, frozen=True):
    signature: Signature


class Proceed(Message, frozen=True):
    """After the chains: the dialler admits the listener."""


class Welcome(Message, frozen=True):
    pass


class LinkRefusal(Message, frozen=True, tag="refusal"):
    reason: Reason
    wire: Version = 0
    wait: Annotated[int, Meta(ge=0, le=3600)] = 0


class Spake(Message, frozen=True):
    element: Element


class CodeConfirmation(Message, frozen=True, tag="confirm"):
    mac: Digest


class Whereabouts(Struct, frozen=True):
    key: Key
    addresses: Annotated[list[Place], Meta(max_length=8)]


class AddressGossip(Message, frozen=True, tag="gossip"):
    """The sender's own port, and where it and its peers listen."""

    port: Port
    peers: Annotated[list[Whereabouts], Meta(max_length=48)]


class Versioned(Struct):
    """All that every version's first message is sure to have."""

    wire: Version


class LinkRefused(Exception):
    def __init__(self, refusal: LinkRefusal) -> None:
        super().__init__(refusal.reason)
        self.refusal = refusal


AnyMessage = (
    Hello
    | KeyChallenge
    | Proof
    | Proceed
    | Welcome
    | LinkRefusal
    | Spake
    | CodeConfirmation
    | AddressGossip
)
_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(AnyMessage)
_M = TypeVar("_M", bound=Message)
_MALFORMED = (msgspec.DecodeError, ValueError, RecursionError)

encode = msgspec.json.encode


def decode(body: bytes, expected: type[_M]) -> _M:
    """Raises `LinkRefused` if a refusal came instead, and `Broken` for anything else."""
    if len(body) > MAX_CONTROL:
        raise Broken("control message too long")
    try:
        message = _decoder.decode(body)
    except _MALFORMED as error:
        raise Broken("malformed message") from error
    if isinstance(message, expected):
        return message
    if isinstance(message, LinkRefusal):
        raise LinkRefused(message)
    raise Broken("unexpected message")


def version_of(hello: bytes) -> int:
    try:
        return msgspec.json.decode(hello, type=Versioned).wire
    except _MALFORMED as error:
        raise Broken("malformed hello") from error


def tell(wire: Wire, message: Message) -> None:
    wire.send(FrameKind.CONTROL, encode(message))


async def hear(wire: Wire) -> bytes:
    kind, body = await wire.read()
    if kind != FrameKind.CONTROL:
        raise Broken("data before admission")
    return body


async def expect(wire: Wire, expected: type[_M]) -> _M:
    return decode(await hear(wire), expected)
