"""Large batches have their signatures checked on two threads."""

import pytest

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.host import Verdict
from p2p_universalis.storage.store import Store
from p2p_universalis.table import signatures
from p2p_universalis.table.stored_ledger import StoredLedger
from tests.ledger.desk import Desk


@pytest.mark.parametrize("place", [0, 39])
def test_a_forgery_is_found_at_either_end_of_a_batch(place):
    desk = Desk()
    books = StoredLedger(Store.memory(), desk.founding, Lineage(desk.lineage.games))
    books.receive(list(desk.log), b"peer")
    heading, ann = desk.hand(0).heading, desk.hand(0).identity
    batch = [entries.sign(entries.Talk(**heading, heard=n, text="Tea?"), ann) for n in range(40)]
    batch[place] = entries.read(batch[place].raw[:-64] + batch[1].raw[-64:])

    books.signatures.precheck([signed.raw for signed in batch])
    signatures._helper.submit(int).result()  # Now the helper has been through them.
    verdicts, accepted = books.receive(batch, b"peer")

    assert [n for n, verdict in enumerate(verdicts) if verdict is not Verdict.ACCEPTED] == [place]
    assert len(accepted) == 39
    assert not books.store.has(batch[place].id)
