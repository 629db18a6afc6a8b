"""The real program on a terminal that is not UTF-8, and on one that goes away."""

import os
import select
import subprocess
import sys
import time

import pytest

pty = pytest.importorskip("pty")

# The locale is named here, as few machines have one for KOI8-R installed.
PROGRAM = """
import locale
locale.getencoding = lambda: {!r}
from p2p_universalis.cli import main
main([])
"""


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    started = []

    def start(encoding):
        command = [sys.executable, "-c", PROGRAM.format(encoding)]
        env = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
        started.append(
            subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
        )
        os.close(theirs)
        wait_for(ours, b"Learn to play")
        os.write(ours, b"2")
        wait_for(ours, b"Your name")
        return ours, started[0]

    yield start
    for process in started:
        process.kill()
        process.wait()


def wait_for(ours, wanted):
    shown, deadline = b"", time.monotonic() + 60
    while wanted not in shown:
        assert time.monotonic() < deadline, shown[-2000:]
        if select.select([ours], [], [], 1)[0]:
            shown += os.read(ours, 1 << 16)


def test_a_stray_byte_is_left_out_and_a_closed_terminal_ends_the_program(terminal):
    ours, process = terminal("UTF-8")
    os.write(ours, b"Zo\xe9ya")
    wait_for(ours, b"UTF-8")
    os.write(ours, b"!")
    wait_for(ours, b"Zoya!")
    os.close(ours)  # With no SIGHUP, since it is not the process's controlling terminal.
    assert process.wait(60) == 0


def test_a_terminal_is_read_and_written_in_the_encoding_of_its_locale(terminal):
    ours, _ = terminal("KOI8-R")
    os.write(ours, "Вера".encode("koi8-r"))
    wait_for(ours, "Вера".encode("koi8-r"))
    os.close(ours)
