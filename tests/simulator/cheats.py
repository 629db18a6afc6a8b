"""Programs changed to hold things back. The other cheat, one key run twice, needs no change."""

from p2p_universalis.ledger import entries
from p2p_universalis.table.game_loop import GameLoop


class WithholdingReveals(GameLoop):
    def write(self, entry, identity):
        if not isinstance(entry, entries.Reveal):
            super().write(entry, identity)


class WithholdingVotes(GameLoop):
    """It signs votes and says that it has them, but they leave only in a file, and so late."""

    def open(self, *arguments):
        super().open(*arguments)
        send = self.peers.send_votes
        self.peers.send_votes = lambda peer, frame: b'"votes"' in frame or send(peer, frame)
