import asyncio
import gc
import socket

import pytest

from p2p_universalis import rules
from p2p_universalis.network.discovery import multicast
from p2p_universalis.table.session import Session


@pytest.fixture(autouse=True)
def _a_hall_of_our_own(monkeypatch):
    """Real mDNS on a spare port, so that tests running side by side do not see each other."""
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        monkeypatch.setattr(multicast, "PORT", spare.getsockname()[1])


@pytest.fixture(autouse=True)
async def _no_stray_errors():
    """An error in a callback is only logged by asyncio, and would garble a real terminal."""
    errors = []
    asyncio.get_running_loop().set_exception_handler(lambda _loop, context: errors.append(context))
    yield
    assert not errors


@pytest.fixture(autouse=True)
def _rare_collections():
    """Widgets are many and cyclic: collecting after every 700 objects is dear."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture
async def friend(tmp_path_factory, monkeypatch):
    """Opens sessions as on another laptop, with another data folder."""
    sessions, folder = [], tmp_path_factory.mktemp("friend")

    async def open_session(opening):
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("UNIVERSALIS_HOME", str(folder))
            sessions.append(await opening)
        return sessions[-1]

    yield open_session
    for session in sessions:
        await session.close()


@pytest.fixture
async def host(friend):
    setup = rules.Setup("The Salt Road", "Smugglers and saints", "en")
    return await friend(Session.host("Ann", setup))
