import pytest

from tests.table.party import Party


@pytest.fixture
async def party():
    party = Party()
    yield party
    await party.close()
