"""Every condition of docs/networks.md plays through. How long it takes is not judged here."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.lan import require_namespaces
from tests.lanparty import hall, joining, recovering
from tests.lanparty.room import play

GROUPS = {
    "joining": joining.CONDITIONS,
    "recovering": [hall.forty_tables, *recovering.CONDITIONS],  # 12 players: on loopback.
}


@pytest.mark.parametrize("group", GROUPS)
def test_conditions(group):
    """Side by side, as they spend much of their time waiting out real time-outs."""
    require_namespaces()
    turn = threading.Semaphore(3)
    with ThreadPoolExecutor(6) as pool:
        runs = {each.__name__: pool.submit(play, each, turn) for each in GROUPS[group]}
    if failed := {name: error for name, run in runs.items() if (error := run.exception())}:
        raise ExceptionGroup(", ".join(failed), list(failed.values()))
    assert all(run.result() for run in runs.values())
