import pytest

from p2p_universalis.table import peers
from tests.misbehaving.honest import party_in


@pytest.fixture(params=[1, 2], ids="format {}".format)
def format(request):
    """An attack is played on both, unless it is marked `only_in` one."""
    return request.param


@pytest.fixture
async def party(format):
    party = party_in(format)
    yield party
    await party.close()


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    """A peer at fault is let back at once, so that one party serves many attacks."""
    monkeypatch.setattr(peers, "LONGEST_PAUSE", 0.05)
