import pytest

from p2p_universalis.table import peers
from tests.table.party import Party


@pytest.fixture
async def party():
    party = Party()
    party.format = 1
    yield party
    await party.close()


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    """A peer at fault is let back at once, so that one party serves many attacks."""
    monkeypatch.setattr(peers, "LONGEST_PAUSE", 0.05)
