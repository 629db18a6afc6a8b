"""Checking the signatures of a batch on two cores. The library lets go of the GIL meanwhile."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed
from p2p_universalis.ledger.flaws import BadEntry

_WORTH_A_THREAD = 16
_helper = ThreadPoolExecutor(1, "signatures")


def checker(batch: Sequence[Signed]) -> Callable[[Signed], None]:
    """`entries.check_signature` for a batch that is about to be judged in order."""
    if len(batch) < _WORTH_A_THREAD:
        return entries.check_signature
    # The larger share, since the caller has the judging to do as well.
    later = batch[2 * len(batch) // 5 :]
    promised, good = {signed.raw for signed in later}, _helper.submit(_good, later)

    def check(signed: Signed) -> None:
        if signed.raw not in promised or signed.raw not in good.result():
            entries.check_signature(signed)

    return check


def _good(batch: Sequence[Signed]) -> set[bytes]:
    good = set()
    for signed in batch:
        with suppress(BadEntry):
            entries.check_signature(signed)
            good.add(signed.raw)
    return good
