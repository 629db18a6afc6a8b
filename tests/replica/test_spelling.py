"""Pages of changes are spelled without Automerge, for speed. They must be Automerge's bytes."""

from hypothesis import example, given
from hypothesis import strategies as st

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica.changes import screen_entry_change, spell_entry_change
from p2p_universalis.replica.documents import entry_change
from p2p_universalis.replica.limits import ENTRY_BYTES


@given(st.binary(min_size=65, max_size=2000))
@example(bytes(ENTRY_BYTES))
@example(b"\x7f\0" * 8192)
def test_our_spelling_is_automerges(raw):
    change = entry_change(raw).raw_bytes
    assert spell_entry_change(raw) == change
    assert screen_entry_change(change) == (entry_id(raw).hex(), raw)
