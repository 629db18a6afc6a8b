"""Both sides of proving a code, by SPAKE2 bound to one connection and its two keys.

The joiner confirms first, so the table knows of every guess and can count it.
"""

import asyncio
import hmac
from collections import deque
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2p_universalis.network.allowance import Allowance, Rate
from p2p_universalis.network.links.handler import Handler
from p2p_universalis.network.links.handshake import TOO_OLD, Handshake, challenge, refuse
from p2p_universalis.network.links.messages import (
    CodeConfirmation,
    Hello,
    LinkRefusal,
    Spake,
    expect,
    tell,
)
from p2p_universalis.network.links.wire import Broken, FrameKind, Wire
from p2p_universalis.network.pairing import codes

MAX_REQUEST = 64 << 10
MAX_TOO_OLD = 32

WRONG_EACH, WRONG_TOGETHER = Rate(6, 10.0), Rate(40, 3.0)
# An exchange costs tens of milliseconds, whether or not it ends in a guess.
TRIES_EACH, TRIES_TOGETHER = Rate(32, 1.0), Rate(96, 0.25)

_JOINER = b"universalis/joiner/1\0"
_TABLE = b"universalis/table/1\0"


async def offer(wire: Wire, session: Handshake, password: bytes) -> None:
    """Returns only if the other end knows the code too."""
    spake, element = await asyncio.to_thread(_start, True, password, session.transcript)
    tell(wire, Spake(element))
    shared = await asyncio.to_thread(_finish, spake, (await expect(wire, Spake)).element)
    tell(wire, CodeConfirmation(_mac(shared, _JOINER)))
    if not hmac.compare_digest((await expect(wire, CodeConfirmation)).mac, _mac(shared, _TABLE)):
        raise Broken("pretends to know the code")


class CodeChecker:
    """Checks codes for one table, too slowly for guessing to pay."""

    def __init__(self, key: Ed25519PrivateKey, table: bytes, handler: Handler) -> None:
        self.key = key
        self._table = table
        self._handler = handler
        self._wrong = Allowance(WRONG_EACH, WRONG_TOGETHER)
        self._tries = Allowance(TRIES_EACH, TRIES_TOGETHER)
        self._too_old: deque[tuple[bytes, int]] = deque(maxlen=MAX_TOO_OLD)

    async def answer(self, wire: Wire, hello: Hello, raw: bytes) -> None:
        """The table's whole side of a pairing."""
        offered = self._handler.codes().items()
        fitting = [pair for pair in offered if codes.nameplate(pair[1]) == hello.nameplate]
        if not fitting:
            raise refuse(wire, LinkRefusal("nameplate"))
        if (hello.key, hello.format) in self._too_old:
            raise refuse(wire, TOO_OLD)
        role, code = fitting[0]
        session = await challenge(wire, self.key, self._table, hello, raw)
        await self._check(wire, session, codes.password(code))
        kind, payload = await wire.read(MAX_REQUEST)
        if kind != FrameKind.DATA or self._handler.codes().get(role) != code:
            raise Broken("no request, or the code was withdrawn meanwhile")
        if (reply := self._handler.answer_join(session.peer, role, payload)) is None:
            # The first release has no words for this as a reply. Given none, it calls again.
            self._too_old.append((session.peer, hello.format))
        else:
            wire.send(FrameKind.DATA, reply)

    async def _check(self, wire: Wire, session: Handshake, password: bytes) -> None:
        """Returns only if the other end knows the code."""
        now = asyncio.get_running_loop().time
        theirs = (await expect(wire, Spake)).element
        if wait := max(limit.wait(wire.remote, now()) for limit in (self._wrong, self._tries)):
            raise refuse(wire, LinkRefusal("wait", wait=wait))
        self._tries.spend(wire.remote, now())
        spake, element = await asyncio.to_thread(_start, False, password, session.transcript)
        tell(wire, Spake(element))
        shared = await asyncio.to_thread(_finish, spake, theirs)
        mac = (await expect(wire, CodeConfirmation)).mac
        # Asked again, or many connections opened at once would each get a guess.
        if wait := self._wrong.wait(wire.remote, now()):
            raise refuse(wire, LinkRefusal("wait", wait=wait))
        if not hmac.compare_digest(mac, _mac(shared, _JOINER)):
            self._wrong.spend(wire.remote, now())
            raise refuse(wire, LinkRefusal("code"))
        tell(wire, CodeConfirmation(_mac(shared, _TABLE)))


def _start(joining: bool, password: bytes, transcript: bytes) -> tuple[Any, bytes]:
    # Costs 30 ms, so not at start-up.
    from spake2 import SPAKE2_A, SPAKE2_B  # type: ignore[import-untyped]

    side = SPAKE2_A if joining else SPAKE2_B
    spake = side(password, idA=_JOINER + transcript, idB=_TABLE + transcript)
    return spake, spake.start()


def _finish(spake: Any, element: bytes) -> bytes:
    try:
        return bytes(spake.finish(element))
    except Exception as error:  # spake2 rejects a bad point with several unrelated types.
        raise Broken("bad SPAKE2 element") from error


def _mac(shared: bytes, side: bytes) -> bytes:
    return hmac.digest(shared, side, "sha256")
