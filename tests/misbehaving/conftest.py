import pytest

from p2p_universalis.table import peers
from tests.table.conftest import party as party


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    """A peer at fault is let back at once, so that one party serves many attacks."""
    monkeypatch.setattr(peers, "LONGEST_PAUSE", 0.05)
