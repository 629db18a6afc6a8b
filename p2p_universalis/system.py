"""All that the program does differently on Windows, macOS and Linux."""

import os
import re
import signal
import socket
import string
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:  # The child process starts faster without it.
    import asyncio

if sys.platform == "win32":
    import ctypes
    import faulthandler
    import msvcrt
    from ctypes import wintypes
else:
    import fcntl
    import resource
    import termios

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"
LINUX = sys.platform == "linux"

# Files

_RENAME_SECONDS = 2.0


def sync(descriptor: int) -> None:
    """Put a file on the disk itself. On macOS, fsync leaves it in the drive's cache."""
    if sys.platform == "darwin":
        with suppress(OSError):  # Some network drives lack it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_name(path: Path) -> None:
    """Make a file's new name last. Windows cannot open a folder, but logs names with the file."""
    descriptor = os.open(path, os.O_RDWR) if WINDOWS else os.open(path.parent, os.O_RDONLY)
    try:
        sync(descriptor)
    finally:
        os.close(descriptor)


def replace(source: Path, target: Path) -> Path:
    """Windows refuses while anyone has either file open, as virus scanners do for a moment."""
    deadline = time.monotonic() + _RENAME_SECONDS
    while WINDOWS and time.monotonic() < deadline:
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(0.02)
    return source.replace(target)


SQLITE_WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


def sqlite_uri(absolute: PurePath) -> str:
    """Not `as_uri`, which makes the server of a network folder a host, and SQLite takes none."""
    name = absolute.as_posix()
    return "file://" + quote(os.fsencode(name if name.startswith("/") else f"/{name}"), safe="/:")


@contextmanager
def scratch_file() -> Iterator[Path]:
    """In memory where possible, so that it works on a full disk."""
    if sys.platform == "linux" and hasattr(os, "memfd_create") and Path("/proc/self").exists():
        with open(os.memfd_create("scratch"), "wb") as file:  # noqa: PTH123
            yield Path(f"/proc/self/fd/{file.fileno()}")
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "scratch")


def drives() -> list[Path]:
    """Where a USB stick turns up."""
    places: list[Path] = []
    if WINDOWS:
        places += [Path(f"{letter}:\\") for letter in string.ascii_uppercase[2:]]
    else:
        for pattern in ("Volumes/*", "media/*", "media/*/*", "run/media/*/*"):
            with suppress(OSError):
                places += Path("/").glob(pattern)
    return [path for path in places if os.path.ismount(path) and os.path.isdir(path)]  # noqa: PTH112


def unescape_path(dropped: str) -> str:
    """Terminals put backslashes into the path of a dropped file, unless those part its folders."""
    return dropped if WINDOWS else re.sub(r"\\(\W)", r"\1", dropped)


# Processes


def on_request_to_stop(loop: "asyncio.AbstractEventLoop", stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl-C, on a request to end, and when the terminal closes."""
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                loop.add_signal_handler(number, stop)


def start_child(command: list[str]) -> "subprocess.Popen[bytes]":
    """On pipes, and apart from the terminal, so that Ctrl-C is for the parent alone."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def limit_own_memory(most: int) -> None:
    """Only Linux keeps to such a limit. Elsewhere the parent must ask `has_outgrown`."""
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


def has_outgrown(pid: int, most: int) -> bool:
    if LINUX:
        return False
    import psutil  # Not installed on Linux.

    with suppress(psutil.Error, OSError):
        return bool(psutil.Process(pid).memory_info().rss > most)
    return False


def die_after(seconds: int) -> None:
    """End this process even if it is stuck in native code. 0 calls that off."""
    if sys.platform != "win32":
        signal.alarm(seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


# The terminal

if sys.platform == "win32":
    _ECHO_INPUT, _KEY_EVENT, _ALT, _UP = 0x04, 0x01, 0x12, 0x26

    class _ConsoleEvent(ctypes.Structure):
        """INPUT_RECORD, as it is for a key."""

        _fields_ = (
            ("kind", wintypes.WORD),
            ("down", wintypes.BOOL),
            ("repeats", wintypes.WORD),
            ("key", wintypes.WORD),
            ("scan_code", wintypes.WORD),
            ("letter", wintypes.WORD),
            ("modifiers", wintypes.DWORD),
        )

        @property
        def begins_a_line(self) -> bool:
            if self.kind != _KEY_EVENT:
                return False
            if self.down:
                return bool(self.letter or self.key == _UP)
            return bool(self.letter and self.key == _ALT)  # A letter that no key has.

    def _console() -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(0))

    def _console_mode(new: int | None = None) -> int | None:
        """Read or set standard input's mode. None if it is no console."""
        console, mode = _console(), wintypes.DWORD()
        if new is not None:
            ctypes.windll.kernel32.SetConsoleMode(console, new)
        found = ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode))
        return mode.value if found else None

    def hide_typing() -> int | None:
        """Returns what `show_typing` needs, or None if standard input cannot hide anything."""
        if (usual := _console_mode()) is not None:
            _console_mode(usual & ~_ECHO_INPUT)
        return usual

    def show_typing(usual: int) -> None:
        _console_mode(usual)

    def await_typing() -> None:
        """Call before reading. A console's read keeps the echo that it began with."""
        kernel, event, count = ctypes.windll.kernel32, _ConsoleEvent(), wintypes.DWORD()
        arguments = (_console(), ctypes.byref(event), 1, ctypes.byref(count))
        while kernel.PeekConsoleInputW(*arguments):
            if not count.value:
                time.sleep(0.02)
            elif event.begins_a_line:
                return
            else:
                kernel.ReadConsoleInputW(*arguments)

else:

    def hide_typing() -> int | None:
        """Returns what `show_typing` needs, or None if standard input cannot hide anything."""
        with suppress(termios.error):
            modes = termios.tcgetattr(0)
            usual, modes[3] = modes[3], modes[3] & ~termios.ECHO | termios.ECHONL
            termios.tcsetattr(0, termios.TCSANOW, modes)
            return int(usual)
        return None

    def show_typing(usual: int) -> None:
        with suppress(termios.error):
            modes = termios.tcgetattr(0)
            modes[3] = usual
            termios.tcsetattr(0, termios.TCSANOW, modes)

    def await_typing() -> None:
        """Here the echo can change during a read."""


# Sockets

_IP_MULTICAST_ALL = 49
_GET_FLAGS, _RUNNING = 0x8913, 0x40  # SIOCGIFFLAGS, IFF_RUNNING

SLOW_TO_LIST_ADAPTERS = WINDOWS


def reclaim_port(sock: socket.socket) -> None:
    """Let a restart have its TCP port at once. On Windows this would let others steal it."""
    if not WINDOWS:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)


def share_port(sock: socket.socket) -> None:
    """Use a UDP port together with other programs."""
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    # macOS needs this too. Linux does not, and with it hands one interface's packets to
    # another's socket.
    if not LINUX and hasattr(socket, "SO_REUSEPORT"):
        with suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)


def bind_to_group(sock: socket.socket, group: tuple[object, ...], own: tuple[object, ...]) -> None:
    """To hear a multicast group, and only on the interfaces where this socket joins it."""
    if LINUX and sock.family == socket.AF_INET:
        # Otherwise Linux also delivers what other programs have joined on other interfaces.
        sock.setsockopt(socket.IPPROTO_IP, _IP_MULTICAST_ALL, 0)
    # Windows cannot bind to a group, and delivers it to the interface's own address instead.
    sock.bind(own if WINDOWS else group)


def is_connected(adapter: str, family: socket.AddressFamily, own: tuple[object, ...]) -> bool:
    """Systems go on listing the addresses of an adapter that is down or unplugged."""
    try:
        with socket.socket(family) as probe:
            if sys.platform == "linux":
                reply = fcntl.ioctl(probe, _GET_FLAGS, struct.pack("16s24x", adapter.encode()))
                return bool(struct.unpack_from("H", reply, 16)[0] & _RUNNING)
            probe.bind(own)  # Windows keeps such an address tentative, and refuses it.
    except OSError:
        return LINUX
    return True


async def serve(
    loop: "asyncio.AbstractEventLoop", sock: socket.socket, accept: Callable[[], "asyncio.Protocol"]
) -> Callable[[], None]:
    """Take connections on a listening socket. Returns what stops that and closes it."""
    if not WINDOWS:
        return (await loop.create_server(accept, sock=sock)).close
    # One connection reset before it is accepted would end a server of Windows's event loop
    # (python/cpython#93821).
    sock.settimeout(1)
    threading.Thread(target=_keep_accepting, args=(loop, sock, accept), daemon=True).start()
    return sock.close


def _keep_accepting(
    loop: "asyncio.AbstractEventLoop", sock: socket.socket, accept: Callable[[], "asyncio.Protocol"]
) -> None:
    from asyncio import run_coroutine_threadsafe
    from concurrent.futures import CancelledError

    while sock.fileno() != -1:
        try:
            connection = sock.accept()[0]
        except (ConnectionError, TimeoutError):
            continue
        except OSError:
            time.sleep(0.1)  # Out of sockets, say.
            continue
        adoption = loop.connect_accepted_socket(accept, connection)
        try:
            run_coroutine_threadsafe(adoption, loop).result()
        except (OSError, CancelledError):
            connection.close()
        except RuntimeError:  # The loop has closed.
            adoption.close()
            connection.close()
            return
