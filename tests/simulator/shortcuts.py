"""Stand-ins that save most runs half their time. The other runs use the real parts."""

import hashlib
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from types import SimpleNamespace
from unittest.mock import patch

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries, signatures
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.replica import changes, limits
from p2p_universalis.replica.documents import Documents
from p2p_universalis.replica.jobs import Describe, Supply, Unpack
from tests.replica import inline_worker

_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.decode
_LIST = b"list"


class HashingIdentity(Identity):
    """Its signature is a hash, which anyone could forge. No simulated player tries."""

    def __init__(self, secret):
        super().__init__(secret)
        self.signer = SimpleNamespace(sign=lambda body: hashlib.sha512(self.key + body).digest())


def _is_hashed_by(author, raw):
    return hashlib.sha512(author + raw[:-64]).digest() == raw[-64:]


class PlainDocuments(Documents):
    """Reads and writes the changes for entries directly, with no Automerge document."""

    def run(self, job):
        match job:
            case Unpack(message):
                held = changes.read_message(message, limits.PAGE_ENTRIES)[1]
                return dict.fromkeys(changes.screen_entry_changes(held).values())
            case Describe(_, raws):
                return _LIST + _encode([raw[-8:] for raw in raws])
            case Supply(_, raws, message):
                held = set(_decode(message[len(_LIST) :]) if message.startswith(_LIST) else ())
                return changes.spell_message([raw for raw in raws if raw[-8:] not in held])
        return super().run(job)


def _once_for_each_state(rule):
    """The rules are pure, so replicas can share their results, and thus the states that follow."""
    results = {}

    def remembered(state, *move):
        if (known := results.get(key := (id(state), *move))) is None:
            known = results[key] = state, rule(state, *move)  # Kept, so that no id is used again.
        return known[1]

    return remembered


@contextmanager
def shortcuts():
    replacements = [
        (entries, "is_signed_by", _is_hashed_by),
        (signatures, "is_signed_by", _is_hashed_by),
        (inline_worker, "Documents", PlainDocuments),
        (rules, "apply", _once_for_each_state(rules.apply)),
        (rules, "close", _once_for_each_state(rules.close)),
    ]
    pure = (entries, "read"), (votes, "read"), (rules, "restore"), (rules, "new_game")
    replacements += [(owner, name, lru_cache(None)(getattr(owner, name))) for owner, name in pure]
    with ExitStack() as stack:
        for replacement in replacements:
            stack.enter_context(patch.object(*replacement))
        yield
