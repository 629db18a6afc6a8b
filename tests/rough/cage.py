"""A monkey types any path and any address. This keeps it in one folder and to its own sockets."""

import contextlib
import errno
import os
import sys
import tempfile
from pathlib import Path
from weakref import WeakSet

from p2p_universalis.network.addresses import is_loopback

_WRITING = os.O_WRONLY | os.O_RDWR


@contextlib.contextmanager
def around(folder):
    """For a process of its own, since Python cannot take an audit hook off again."""
    folder, closed, bound = Path(folder).resolve(), True, WeakSet()

    def refuse_the_rest(event, arguments):
        match event, arguments:
            case "open", (str() | Path() as path, _, flags) if flags & _WRITING:
                unnamed = str(path).startswith((os.devnull, "/proc/self/fd/"))
                allowed = unnamed or Path(path).resolve().is_relative_to(folder)
            case (("os.mkdir" | "os.remove"), (path, *_)) | ("os.rename", (_, path, *_)):
                allowed = Path(os.fsdecode(path)).resolve().is_relative_to(folder)
            case "socket.bind", (socket, (_, _, *_)):
                bound.add(socket)
                allowed = True
            case "socket.connect", (_, (host, port, *_)):
                ours = {each.getsockname()[1] for each in [*bound] if each.fileno() >= 0}
                allowed = is_loopback(host) and port in ours
            case "socket.getaddrinfo", (str(host), *_):
                allowed = is_loopback(host)
            case _:
                allowed = True
        if closed and not allowed:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    os.environ.update(
        HOME=str(folder), TMPDIR=str(folder), UNIVERSALIS_VOTE_RECORDS=f"{folder}/votes"
    )
    tempfile.tempdir = str(folder)
    sys.addaudithook(refuse_the_rest)
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        closed = False
