"""What a page may ask of the laptop. protocol/phones.md gives the answers."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from p2p_universalis.present.composing import Purpose
from p2p_universalis.present.intents import Intent, SendCard, Submit
from p2p_universalis.web.channel import SECRET_BYTES

_Short = Annotated[str, Meta(max_length=200)]


class _Request(Struct, frozen=True, kw_only=True, tag_field="ask"):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,32}\Z")] = ""
    """A request with an id gets a reply."""


class Pulse(_Request, frozen=True, tag="beat"):
    pass


class ReadIn(_Request, frozen=True, tag="language"):
    language: _Short


class TakeSeat(_Request, frozen=True, tag="join"):
    name: _Short
    secret: Annotated[bytes, Meta(min_length=SECRET_BYTES, max_length=SECRET_BYTES)]


class ReadEarlier(_Request, frozen=True, tag="earlier"):
    pass


class PageFailed(_Request, frozen=True, tag="error"):
    """The page's own script has failed. Nothing but places in it can get into the report."""

    places: Annotated[
        list[Annotated[str, Meta(pattern=r"\A[a-z]{1,20}\.js:[0-9]{1,6}\Z")]], Meta(max_length=10)
    ]


class Act(_Request, frozen=True, kw_only=True):
    """It may change the game, so it is done once however often it is sent."""

    seen: int = 0  # how long the story was on the page
    again: bool = False  # sent before, on a connection that broke


class SendLine(Act, frozen=True, tag="line"):
    text: str
    purpose: Purpose | None = None


class Press(Act, frozen=True, tag="do"):
    intent: Intent
    draft: str = ""


class TryLine(_Request, frozen=True, tag="try"):
    text: str
    purpose: Purpose
    typing: bool = False


class PriceForm(_Request, frozen=True, tag="price"):
    intent: Submit | SendCard


class Invent(_Request, frozen=True, tag="invent"):
    part: _Short
    typed: _Short


GuestRequest = SendLine | Press | TryLine | PriceForm | Invent
PageRequest = Pulse | ReadIn | TakeSeat | ReadEarlier | PageFailed | GuestRequest

read_request = msgspec.json.Decoder(PageRequest).decode
