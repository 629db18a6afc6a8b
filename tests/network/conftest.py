import asyncio

import pytest

from p2p_universalis.network.discovery.browser import Browser
from tests.network.seats import LOOPBACK, Seat, until


@pytest.fixture
async def strict_loop():
    """Fails the test if a callback or a task raised, which asyncio would only log."""
    errors = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
    yield
    assert not errors


@pytest.fixture
async def sit(strict_loop):
    """Starts seats, and closes them afterwards."""
    seats = []

    async def start(*arguments, **options):
        seats.append(seat := Seat(*arguments, **options))
        await seat.mesh.start()
        return seat

    yield start
    await asyncio.gather(*(seat.mesh.close() for seat in seats))


@pytest.fixture
async def linked(sit):
    """Two linked seats that advertise nothing."""
    a = await sit()
    b = await sit(a.table, known={a.id: [a.address]})
    a.admit(b)
    b.admit(a)
    await until(lambda: a.mesh.links and b.mesh.links)
    return a, b


@pytest.fixture
async def browser(strict_loop):
    browser = Browser(LOOPBACK)
    await browser.start()
    await until(lambda: browser.hearing)
    yield browser
    await browser.close()
