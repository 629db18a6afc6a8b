import pytest

from tests.cli.laptops import laptops_in
from tests.races.post import Post


@pytest.fixture
async def post(tmp_path):
    async with laptops_in(tmp_path) as laptops:
        yield Post(laptops)
