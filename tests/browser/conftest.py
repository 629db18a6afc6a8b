import pytest

from tests.lan import Lan
from tests.players import Players


@pytest.fixture
def lan():
    with Lan() as lan:
        yield lan


@pytest.fixture
def players(tmp_path, lan):
    with Players(tmp_path) as players:
        yield players
        assert [player.errors for player in players.all if player.errors] == []
