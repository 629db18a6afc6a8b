"""The plain HTTP side: the page's files, and the checks before a socket is opened."""

import asyncio
import gzip
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import cache
from hashlib import sha256
from importlib import resources
from typing import cast

from aiohttp import web
from msgspec import json

from p2p_universalis.network.addresses import Address, ip_of
from p2p_universalis.web.labels import labels

MAX_MESSAGE_BYTES = 96 * 1024
MAX_UNPROVEN = 96
PROOF_SECONDS = 15.0
_KINDS = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)

log = logging.getLogger("p2p_universalis.web")
log.addHandler(logging.NullHandler())  # Or a stranger's bad request would print over the table.

Converse = Callable[[web.WebSocketResponse, Callable[[], None]], Awaitable[None]]
"""Runs an open socket. It calls back once the page has proved a secret."""


@cache
def _files() -> dict[str, tuple[str, bytes, bytes]]:
    """By path: the kind, the bytes, and the same compressed. No request ever names a file."""
    page = resources.files("p2p_universalis.web") / "page"
    found = {"/labels.js": b"export default " + json.encode(labels())}
    for prefix, folder in (("/", page), ("/vendor/", page / "vendor")):
        served = (file for file in folder.iterdir() if file.name.rpartition(".")[2] in _KINDS)
        found |= {prefix + file.name: file.read_bytes() for file in served}
    return {
        path: (_KINDS[path.rpartition(".")[2]], data, gzip.compress(data, mtime=0))
        for path, data in found.items()
    }


class _Arrival(asyncio.Protocol):
    """Counts a connection before aiohttp reads from it."""

    def __init__(self, admit: Callable[[asyncio.Transport], asyncio.Protocol]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        handler = self._admit(cast(asyncio.Transport, transport))
        transport.set_protocol(handler)
        handler.connection_made(transport)


class Site:
    def __init__(self, converse: Converse) -> None:
        self._converse = converse
        self._server = web.Server(self._answer, logger=log, access_log=None)
        self._unproven: dict[asyncio.Transport, tuple[str, asyncio.TimerHandle]] = {}

    def accept(self) -> asyncio.Protocol:
        return _Arrival(self._admit)

    async def close(self) -> None:
        for transport in list(self._unproven):
            self._turn_out(transport)
        await self._server.shutdown(timeout=1)

    def _admit(self, transport: asyncio.Transport) -> asyncio.Protocol:
        """When full, the oldest from the busiest address goes, so a flood locks nobody out."""
        for closed in [each for each in self._unproven if each.is_closing()]:
            self._turn_out(closed)
        if len(self._unproven) >= MAX_UNPROVEN:
            crowd = Counter(remote for remote, _timer in self._unproven.values())
            self._turn_out(max(self._unproven, key=lambda each: crowd[self._unproven[each][0]]))
        timer = asyncio.get_running_loop().call_later(PROOF_SECONDS, self._turn_out, transport)
        self._unproven[transport] = (transport.get_extra_info("peername") or "?")[0], timer
        return self._server()

    def _forget(self, transport: asyncio.Transport) -> None:
        if waiting := self._unproven.pop(transport, None):
            waiting[1].cancel()

    def _turn_out(self, transport: asyncio.Transport) -> None:
        self._forget(transport)
        transport.abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        transport, host = request.transport, request.headers.get("Host", "")
        # Only the address itself: a name could be another site's, pointed at this laptop.
        if transport is None or host != _own_address(transport):
            return _refuse(421)
        if request.method not in ("GET", "HEAD") or request.can_read_body:
            return _refuse(405)
        if request.path != "/socket":
            return _file(request, host)
        if request.headers.get("Origin") != f"http://{host}":
            return _refuse(403)
        socket = web.WebSocketResponse(
            timeout=1, autoping=False, compress=False, max_msg_size=MAX_MESSAGE_BYTES
        )
        await socket.prepare(request)
        try:
            await self._converse(socket, lambda: self._forget(transport))
        finally:
            transport.abort()  # A page that reads nothing must not hold it open.
        return socket


def _own_address(transport: asyncio.Transport) -> str:
    host, port, *_ = transport.get_extra_info("sockname")
    return str(Address(str(ip_of(host)), port))


def _refuse(status: int) -> web.Response:
    response = web.Response(status=status)
    response.force_close()
    return response


def _file(request: web.BaseRequest, host: str) -> web.Response:
    path = "/index.html" if request.path in ("/", "/watch") else request.path
    if path not in _files():
        return _refuse(404)
    kind, body, packed = _files()[path]
    headers = {
        "Content-Security-Policy": _POLICY.format(host=host),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "ETag": f'W/"{sha256(body).hexdigest()[:16]}"',
    }
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = packed, "gzip"
    return web.Response(body=body, headers=headers, content_type=kind, charset="utf-8")
