import pytest

from tests.cli.laptops import laptops_in
from tests.players import Players


@pytest.fixture
def players(tmp_path):
    with Players(tmp_path) as made:
        yield made
        assert [p.errors for p in made.all if p.process and p.errors] == []


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def either_format(laptops, request):
    laptops.format = request.param
    return request.param


@pytest.fixture
async def laptops(tmp_path):
    async with laptops_in(tmp_path) as made:
        yield made
