import gc

import pytest

from tests.table.conftest import party as party


@pytest.fixture(autouse=True)
def _collect_seldom():
    """Textual makes many short-lived cycles, and each full collection walks all of pytest."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    yield
    gc.set_threshold(*usual)
