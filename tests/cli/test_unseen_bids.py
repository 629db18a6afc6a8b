"""Plain mode on one laptop, at a real terminal."""

import asyncio
import os
import select
import subprocess
import sys

import pytest

from p2p_universalis import rules
from p2p_universalis.table.session import Session

termios = pytest.importorskip("termios", reason="needs a POSIX terminal")


async def bidding():
    session = await Session.one_laptop(["Ann", "Ben"], rules.Setup("One Laptop"))
    for seat in 0, 1:
        assert session.view_of(seat).submit(rules.Pass()) is None
    await session.close()


def test_a_bid_is_not_echoed_and_the_terminal_is_left_as_it_was():
    def after(typed, awaited):
        os.write(keyboard, typed.encode())
        shown = b""
        while awaited.encode() not in shown:
            assert select.select([keyboard], [], [], 60)[0], shown
            shown += os.read(keyboard, 4096)
        return shown.decode()

    asyncio.run(bidding())
    keyboard, terminal = os.openpty()
    usual = termios.tcgetattr(terminal)
    command = [sys.executable, "-m", "p2p_universalis", "resume", "--plain"]
    program = subprocess.Popen(command, stdin=terminal, stdout=terminal)
    try:
        after("", "Ann, your typing is hidden")
        shown = after("/bid 17\n", "Still to seal: Ben.")
        shown += after("/sit Ben\n", "Ben, your typing is hidden")
        assert "/sit Ben" in shown and "17" not in shown
        assert termios.tcgetattr(terminal) != usual
        program.terminate()
        assert program.wait(60) == 0
        assert termios.tcgetattr(terminal) == usual
    finally:
        program.kill()
        os.close(keyboard)
        os.close(terminal)
