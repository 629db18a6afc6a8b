"""Every test runs in English, on loopback, with a data folder of its own."""

import os

import pytest
from hypothesis import HealthCheck, settings

from p2p_universalis.storage import error_reports
from p2p_universalis.words.i18n import set_language
from tests import loopback

CONFINED = {"UNIVERSALIS_INTERFACES": loopback.ADDRESS, "UNIVERSALIS_LANGUAGE": "en"}

collect_ignore = ["browser", "systems"]  # They are slow and need more, so they run when named.

# Set at once too, for fixtures of a wider scope than the one below.
os.environ.update(CONFINED)


def _roomy_memory(folder="/dev/shm"):
    """Linux's folder in memory, if programs can run from it and it has 2 GB to spare."""
    if not (hasattr(os, "ST_NOEXEC") and os.access(folder, os.W_OK)):
        return None
    found = os.statvfs(folder)
    roomy = found.f_bavail * found.f_frsize > 2 * 2**30
    return folder if roomy and not found.f_flag & os.ST_NOEXEC else None


# Every move is synced to disk, and on a real one the tests spend most of their time waiting.
if memory := _roomy_memory():
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", memory)

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_home(tmp_path_factory):
    os.environ["UNIVERSALIS_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["UNIVERSALIS_VOTE_RECORDS"] = str(tmp_path_factory.mktemp("votes"))


@pytest.fixture(autouse=True)
def _scratch_surroundings(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("UNIVERSALIS_HOME", str(home))
    for name, value in CONFINED.items():
        monkeypatch.setenv(name, value)
    set_language("en")
    yield
    set_language("en")
    # The program outlives an error of its own, but a test must not.
    assert not [report.read_text() for report in home.glob(f"{error_reports.FOLDER}/*")]
