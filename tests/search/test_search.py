"""The real ledger keeps its promises in every order of delivery, and no rule of it is spare."""

import pytest

from tests.search.copies import Violation
from tests.search.searches import QUICK
from tests.search.weakenings import WEAKENINGS


@pytest.mark.parametrize("name", QUICK)
def test_no_order_of_delivery_breaks_a_promise(name):
    assert QUICK[name]() > 1


@pytest.mark.parametrize(
    ("weaken", "search", "promise"), WEAKENINGS, ids=[row[0].__name__ for row in WEAKENINGS]
)
def test_the_search_finds_the_fault_in_a_weakened_ledger(monkeypatch, weaken, search, promise):
    weaken(monkeypatch)
    with pytest.raises(Violation) as found:
        search(promise)
    assert found.value.promise == promise
