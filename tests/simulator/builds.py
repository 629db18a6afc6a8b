"""Deliberately broken builds, which the simulator must catch."""

from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from p2p_universalis.ledger import entries, story
from p2p_universalis.ledger.chained_reveals import ChainedReveals
from p2p_universalis.ledger.format1 import Format1
from p2p_universalis.ledger.format2 import epochs
from p2p_universalis.ledger.format2.format import Format2
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.ledger.rounds import SealedRound
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.recovery import Recovery
from p2p_universalis.table.stored_ledger import records
from p2p_universalis.table.voting import Voting
from tests.simulator.machine import Disk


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


def settling_what_is_certified():
    return patch.object(epochs, "is_half", lambda count, voters: True)


def revealing_before_it_is_final():
    return patch.object(Format2, "may_reveal", lambda *_: True)


def showing_dice_at_once():
    return patch.object(Format2, "first_hidden", lambda *_: None)


def keeping_bids_through_a_fine():
    return patch.object(LocalSeat, "bid_to_seal_again", LocalSeat.lapsed_bid)


def voting_at_once_after_a_restore():
    return patch.object(Recovery, "_holds", lambda *_: True)


def never_opening_an_epoch():
    return patch.object(Voting, "_has_paused", lambda *_: False)


def keeping_no_proof():
    return patch.object(epochs, "broken_promises", lambda _: {})


def never_syncing_the_disk():
    write = Disk.write
    return patch.object(Disk, "write", lambda disk, work, **_: write(disk, work, durable=False))


BUILDS = {
    "sound": nullcontext,
    # Format 1
    "revealing-early": revealing_early,
    "preferring-the-longer-line": preferring_the_longer_line,
    "sending-before-storing": sending_before_storing,
    "rewinding-unasked": rewinding_unasked,
    "waiting-for-the-excused": never_closing_without_the_absent,
    # Format 2
    "settling-what-is-certified": settling_what_is_certified,
    "revealing-before-it-is-final": revealing_before_it_is_final,
    "showing-dice-at-once": showing_dice_at_once,
    "keeping-bids-through-a-fine": keeping_bids_through_a_fine,
    "voting-at-once-after-a-restore": voting_at_once_after_a_restore,
    "never-opening-an-epoch": never_opening_an_epoch,
    "keeping-no-proof": keeping_no_proof,
    "never-syncing-the-disk": never_syncing_the_disk,
}
