"""The signatures of a large batch are checked by the worker, ahead of the judging."""

import pytest

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.changes import spell_message
from p2p_universalis.replica.documents import Documents
from p2p_universalis.replica.host import Verdict
from p2p_universalis.replica.jobs import Unpack
from p2p_universalis.storage.store import Store
from p2p_universalis.table.stored_ledger import StoredLedger
from tests.ledger.desk import Desk


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def books(desk):
    books = StoredLedger(Store.memory(), desk.founding, Lineage(desk.lineage.games))
    books.receive(list(desk.log), b"peer")
    return books


def remark(desk, number, signer=0):
    talk = entries.Talk(**desk.hand(0).heading, heard=number, text="Tea?")
    return entries.sign(talk, desk.hand(signer).identity)


@pytest.mark.parametrize("place", [0, 39])
def test_a_forgery_is_found_at_either_end_of_a_batch(desk, books, place):
    batch = [remark(desk, number, signer=int(number == place)) for number in range(40)]

    signers = Documents().run(Unpack(spell_message([signed.raw for signed in batch])))
    verdicts, accepted = books.receive(batch, b"peer", signers=signers)

    assert list(signers.values()).count(desk.hand(0).identity.key) == len(accepted) == 39
    assert [n for n, verdict in enumerate(verdicts) if verdict is not Verdict.ACCEPTED] == [place]
    assert not books.store.has(batch[place].id)


def test_a_true_signature_by_another_than_the_author_is_a_forgery(desk, books):
    forged = remark(desk, 0, signer=1)

    signers = {forged.raw: desk.hand(1).identity.key}

    assert books.receive([forged], b"peer", signers=signers) == ([Verdict.BAD], [])
