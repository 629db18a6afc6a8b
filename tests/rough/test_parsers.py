"""The fuzzer's harnesses still fit their parsers, and what it has found stays fixed."""

import pytest

from tests.rough.fuzz import FOUND
from tests.rough.parsers import PARSERS


@pytest.mark.parametrize("name", PARSERS)
def test_samples_and_past_faults_are_read_or_refused(name):
    read, samples = PARSERS[name]
    found = [path.read_bytes() for path in FOUND.glob(f"{name}-*")]
    for data in *samples()[:20], *found:
        read(data)
        read(data[: len(data) // 2])
