"""Deliberately broken builds, which the simulator must catch."""

from contextlib import contextmanager, nullcontext
from functools import lru_cache
from unittest.mock import patch

from p2p_universalis.ledger import entries, story
from p2p_universalis.ledger.chained_reveals import ChainedReveals
from p2p_universalis.ledger.format1 import Format1
from p2p_universalis.ledger.rounds import SealedRound
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.stored_ledger import records

_check_once = lru_cache(maxsize=4096)(
    lambda raw, check=entries.check_signature: check(entries.read(raw))
)


def quick():
    """Check each signature once, not once for every replica. The result is the same."""
    return patch.object(entries, "check_signature", lambda signed: _check_once(signed.raw))


@contextmanager
def revealing_early():
    """Reveals as soon as it has sealed, and sees no harm in others doing so."""
    opened = ChainedReveals._opened

    def lenient(self, entry, seat):
        with patch.object(SealedRound, "taking_part", [seat]):
            return opened(self, entry, seat)

    with (
        patch.object(ChainedReveals, "_all_committed", lambda *_: True),
        patch.object(Format1, "may_reveal", lambda *_: True),
        patch.object(ChainedReveals, "_opened", lenient),
    ):
        yield


def preferring_the_longer_line():
    def choose(self, anchor):
        leaves, stack = [], [anchor.id]
        while stack:
            leaves.append(self._tree.nodes[stack.pop()])
            stack += leaves[-1].children
        return min(leaves, key=lambda node: (-node.depth, node.id))

    return patch.object(Format1, "tip", choose)


def sending_before_storing():
    write = GameLoop.write

    def hasty(self, entry, identity):
        self.peers.replica.add(records([entries.sign(entry, identity)]))
        with patch.object(self, "_spread", lambda accepted: None):
            write(self, entry, identity)

    return patch.object(GameLoop, "write", hasty)


def rewinding_unasked():
    return patch.object(story.Rewind, "deep", False)


def never_closing_without_the_absent():
    return patch.object(SealedRound, "taking_part", property(lambda self: list(self.state.order)))


BUILDS = {
    "sound": nullcontext,
    "revealing-early": revealing_early,
    "preferring-the-longer-line": preferring_the_longer_line,
    "sending-before-storing": sending_before_storing,
    "rewinding-unasked": rewinding_unasked,
    "waiting-for-the-excused": never_closing_without_the_absent,
}
