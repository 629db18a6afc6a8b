import os
import socket

import pytest

from p2p_universalis.kit.gather import gather
from p2p_universalis.kit.targets import Target


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """A real kit for this computer alone. Tests that change it work on a copy."""
    folder = tmp_path_factory.mktemp("kit")
    gather(folder, [Target.here()], online=False, report=lambda target, lack: None)
    return folder


@pytest.fixture
def no_internet(monkeypatch):
    """pip's only index is a port of ours that refuses every connection."""
    for name in list(os.environ):
        if name.startswith("PIP_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        yield
