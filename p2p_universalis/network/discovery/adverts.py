"""What a table says about itself, and its form as a signed TXT record."""

import re
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from p2p_universalis.network.addresses import Address

WIRE_VERSION = 1

# Bytes of UTF-8. Together they keep an announcement within one Ethernet frame.
TITLE_LIMIT = 600
HOST_LIMIT = 120
TEXT_LIMIT = 940  # Title, host and pitch together.
TXT_LIMIT = 1300
MAX_NAMEPLATES = 4

_CHUNK = 250
_DOMAIN = b"universalis/advert/1\0"
_SIGNATURE = bytes([4 + 64]) + b"sig="
# Controls and direction overrides would let a stranger redraw the lobby.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Discovery(Enum):
    """Whether tables can be advertised and found. Links work whatever this says."""

    STARTING = "starting"
    ON = "on"
    PORT_TAKEN = "port-taken"  # Another program keeps UDP 5353 to itself.
    NO_INTERFACE = "no-interface"
    NO_MULTICAST = "no-multicast"
    OFF = "off"  # Not started, or closed.


class Advert(Struct, frozen=True):
    table: bytes
    title: str
    pitch: str = ""
    language: str = "en"
    seats: int = 1
    open: bool = True
    started: bool = False
    host: str = ""
    nameplates: tuple[str, ...] = ()
    version: int = WIRE_VERSION
    branch: bool = False


class Advertiser(Struct, frozen=True):
    """One key's advert. It proves the key, not that the key has a seat at that table."""

    peer: bytes
    advert: Advert
    addresses: tuple[Address, ...]  # The first is where the advert came from.


class Sighting(Struct, frozen=True):
    """One table, merged over all who advertise it."""

    advert: Advert
    addresses: tuple[Address, ...]
    advertisers: tuple[Advertiser, ...] = ()


class OwnAdvert(NamedTuple):
    table: bytes
    peer: bytes
    txt: bytes
    port: int


def encode(advert: Advert, key: Ed25519PrivateKey, port: int) -> bytes:
    """The TXT record's data. Overlong texts are cut."""
    title = _cut(advert.title, TITLE_LIMIT)
    host = _cut(advert.host, HOST_LIMIT)
    pitch = _cut(advert.pitch, TEXT_LIMIT - len(title) - len(host))
    fields = {
        "txtvers": b"1",
        "v": b"%d" % advert.version,
        "id": advert.table,
        "key": key.public_key().public_bytes_raw(),
        "np": ",".join(advert.nameplates[:MAX_NAMEPLATES]).encode(),
        "lang": advert.language.encode()[:8],
        "seats": b"%d" % advert.seats,
        "open": b"%d" % advert.open,
        "started": b"%d" % advert.started,
        "host": host,
    }
    if advert.branch:
        fields["branch"] = b"1"
    for name, text in (("t", title), ("p", pitch)):
        for number, start in enumerate(range(0, len(text), _CHUNK)):
            fields[f"{name}{number}"] = text[start : start + _CHUNK]
    strings = (name.encode() + b"=" + value for name, value in fields.items())
    body = b"".join(bytes([len(string)]) + string for string in strings)
    return body + _SIGNATURE + key.sign(_DOMAIN + port.to_bytes(2) + body)


def decode(txt: bytes, port: int) -> tuple[bytes, Advert] | None:
    """The advertiser's key and its advert, or None if malformed or not signed by that key."""
    body, marker, signature = txt[:-69], txt[-69:-64], txt[-64:]
    if len(txt) > TXT_LIMIT or marker != _SIGNATURE:
        return None
    with suppress(KeyError, ValueError, InvalidSignature):
        fields = _fields(body)
        advert = _advert(fields)
        signed = _DOMAIN + port.to_bytes(2) + body
        Ed25519PublicKey.from_public_bytes(fields[b"key"]).verify(signature, signed)
        return fields[b"key"], advert
    return None


def _fields(body: bytes) -> dict[bytes, bytes]:
    fields: dict[bytes, bytes] = {}
    while body:
        end = 1 + body[0]
        if end > len(body):
            raise ValueError("string runs past the record")
        name, _, value = body[1:end].partition(b"=")
        fields.setdefault(name, value)
        body = body[end:]
    return fields


def _advert(fields: dict[bytes, bytes]) -> Advert:
    def match(name: bytes, pattern: bytes) -> str:
        if not re.fullmatch(pattern, fields[name]):
            raise ValueError(name)
        return fields[name].decode()

    def text(*names: bytes) -> str:
        return _CONTROLS.sub(" ", b"".join(fields.get(name, b"") for name in names).decode())

    match(b"txtvers", rb"1")
    if not 0 < len(fields[b"id"]) <= 64:
        raise ValueError("id")
    nameplates = match(b"np", rb"([0-9]{1,8}(,[0-9]{1,8}){0,3})?")
    return Advert(
        table=fields[b"id"],
        title=text(b"t0", b"t1", b"t2"),
        pitch=text(b"p0", b"p1", b"p2", b"p3"),
        language=match(b"lang", rb"[A-Za-z_-]{0,8}"),
        seats=int(match(b"seats", rb"[0-9]{1,3}")),
        open=match(b"open", rb"[01]") == "1",
        started=match(b"started", rb"[01]") == "1",
        host=text(b"host"),
        nameplates=tuple(nameplates.split(",")) if nameplates else (),
        version=int(match(b"v", rb"[0-9]{1,4}")),
        branch=fields.get(b"branch") == b"1",
    )


def _cut(text: str, limit: int) -> bytes:
    whole = text.encode(errors="replace")
    if len(whole) <= limit:
        return whole
    return (whole[: limit - 3].decode(errors="ignore") + "…").encode()
