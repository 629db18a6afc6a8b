import os
import shutil

import platformdirs
import pytest

from p2p_universalis.kit.gather import gather
from p2p_universalis.kit.targets import SYSTEMS
from tests.lan import require_namespaces
from tests.setup.conftest import no_internet  # noqa: F401

TOOLS = ("chromium", "curl", "wine", "x86_64-w64-mingw32-ld")


@pytest.fixture(scope="session", autouse=True)
def _tools():
    require_namespaces()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {missing}")


@pytest.fixture(scope="session")
def downloads():
    """Kept between runs. Nothing in it holds our own code for longer than one."""
    return platformdirs.user_cache_path("universalis-tests", ensure_exists=True)


@pytest.fixture(scope="session")
def kit_for(downloads):
    """Makes a real kit with one system's download."""

    def report(step, lack):
        assert lack is None, step

    def make(key):
        (system,) = (one for one in SYSTEMS if one.key == key)
        gather(downloads / key, [*system.targets(), system], online=True, report=report)
        return downloads / key

    return make
