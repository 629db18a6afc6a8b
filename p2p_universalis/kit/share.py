"""Serve the files that a kit's manifest lists over HTTP, and nothing else."""

import contextlib
import errno
import os
import re
import shutil
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

from p2p_universalis import system
from p2p_universalis.kit.installer import INSTALLER, WHEELS, fill_in
from p2p_universalis.kit.manifest import PAGE, Manifest, NotAKit
from p2p_universalis.network.addresses import Address, needs_zone
from p2p_universalis.network.interfaces import LocalAddress, scan

MAX_CONNECTIONS = 200
IDLE_SECONDS = 20

OnDownload = Callable[[str, str], None]
"""Told the visitor's address and the file's name."""

_HOST_HEADER = re.compile(r"[\w.:\[\]-]{1,260}", re.ASCII)


class Kit:
    """Maps the paths of requests to files. No path is ever built from a request."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        manifest = Manifest.read(self._folder)
        names = [PAGE, INSTALLER, *manifest.downloads]
        names += [f"{WHEELS}/{wheel}" for wheel in manifest.sha256]
        self._files = {f"/{name}": self._folder / name for name in names}
        self._files["/"] = self._folder / PAGE
        if not manifest.targets or not all(map(self.file, self._files)):
            raise NotAKit

    def file(self, asked: str) -> Path | None:
        path = self._files.get(asked)
        # Checked on each request: a link may have taken a file's place since the start.
        return path if path and path.is_file() and path.resolve() == path else None


class _Handler(BaseHTTPRequestHandler):
    server: "_Server"
    timeout = IDLE_SECONDS
    server_version = "universalis"
    sys_version = ""

    def do_GET(self) -> None:
        path = self.server.kit.file(unquote(self.path.partition("?")[0]))
        if path is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        with self._open(path) as body:
            self.send_response(HTTPStatus.OK)
            kind = "text/html; charset=utf-8" if path.name == PAGE else "application/octet-stream"
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(body.seek(0, os.SEEK_END)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            if self.command == "GET":
                body.seek(0)
                shutil.copyfileobj(body, self.wfile)

    do_HEAD = do_GET

    def _open(self, path: Path) -> BinaryIO:
        if self.command == "GET" and path.name != PAGE and path.suffix != ".whl":
            self.server.on_download(self.client_address[0].removeprefix("::ffff:"), path.name)
        if path.name != INSTALLER:
            return path.open("rb")
        # The address that reached us this time will reach us for the wheels too.
        host = self.headers.get("Host", "")
        if not _HOST_HEADER.fullmatch(host):
            host = str(Address(*self.connection.getsockname()[:2]))
        return BytesIO(fill_in(path.read_bytes(), "SHARE", f"http://{host}/"))

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are strangers' text, and stay out of the terminal."""


# Not HTTPServer, which starts with a DNS look-up that hangs where there is no internet.
class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, host: str, port: int, kit: Kit, on_download: OnDownload) -> None:
        self.kit = kit
        self.on_download = on_download
        self._places = threading.Semaphore(MAX_CONNECTIONS)
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
        self.address_family = found[0][0]
        super().__init__(found[0][4], _Handler)  # type: ignore[arg-type]

    def server_bind(self) -> None:
        system.reclaim_port(self.socket)
        if self.server_address[0] == "::":
            self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        super().server_bind()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._places.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with contextlib.suppress(OSError):  # A visitor who leaves is no error.
                super().finish_request(request, client_address)
        finally:
            self._places.release()


@contextlib.contextmanager
def sharing(
    kit: Kit, confined_to: Sequence[str], port: int, on_download: OnDownload
) -> Iterator[list[Address]]:
    """Serve on the given addresses, or on all if there are none. Yields where to find us."""
    everywhere = "::" if socket.has_dualstack_ipv6() else "0.0.0.0"
    hosts = list(map(_host, scan(confined_to))) if confined_to else [everywhere]
    addresses: list[Address] = []
    with contextlib.ExitStack() as stack:
        for host in hosts:
            try:
                server = _Server(host, port, kit, on_download)
            except OSError as error:
                if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                    raise
                server = _Server(host, 0, kit, on_download)
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            shown = [host] if confined_to else _for_browsers(with_ipv6=host == "::")
            addresses += [Address(own, server.socket.getsockname()[1]) for own in shown]
        yield addresses


def _host(local: LocalAddress) -> str:
    return f"{local.ip}%{local.index}" if needs_zone(local.ip) else str(local.ip)


def _for_browsers(with_ipv6: bool) -> list[str]:
    """This computer's addresses, best first. Browsers take none that needs a zone."""
    usable = [
        str(local.ip)
        for local in scan(None)
        if not (local.ip.is_loopback or needs_zone(local.ip))
        and (with_ipv6 or local.ip.version == 4)
    ]
    return usable or ["127.0.0.1"]
