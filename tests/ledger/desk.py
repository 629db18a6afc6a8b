"""One set of books and every seat's key, to sign anything at any node."""

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.format2 import voter, votes
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.storage.store import Store
from p2p_universalis.table.stored_ledger import StoredLedger
from tests.simulator.players import toward_dice

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus"]
FRAMING = (
    rules.Create(rules.Kind.PLACE, "mill"),
    rules.SetTime(rules.When.NOW),
    rules.Create(rules.Kind.CHARACTER, "ranger"),
)


def identities(count, first=1):
    return [Identity(bytes([number]) * 32) for number in range(first, first + count)]


def sealed_box(hand):
    return hand.ledger.sealed_round(hand.node).box


class Desk:
    """A game that has just started, with seat 0 as its founder."""

    def __init__(self, keys=None, founding=None, names=NAMES, format=1):
        self.keys = keys or identities(3)
        self.founding = (
            founding or entries.found(self.keys[0], "Ann", rules.Setup("Desk"), format).raw
        )
        self.lineage = Lineage((entries.entry_id(self.founding),))
        self.stored = StoredLedger(Store.memory(), self.founding, self.lineage)
        self.log = []
        for name, identity in zip(names[1:], self.keys[1:], strict=False):
            self.play(0, rules.Admit(name, identity.card))
        self.start = self.play(0, rules.Start())

    @property
    def ledger(self):
        return self.stored.ledger

    @property
    def tip(self):
        return self.stored.proposed

    @property
    def state(self):
        return self.ledger.states.after(self.tip)

    def hand(self, seat, at=None):
        node = at or self.tip
        return LocalSeat(self.ledger, node, self.ledger.states.after(node), self.keys[seat], seat)

    def write(self, seat, entry):
        signed = entries.sign(entry, self.keys[seat])
        self.log += self.stored.write(signed)
        return signed

    def play(self, seat, action, at=None):
        """Returns the node, if the action is a move."""
        signed = self.write(seat, self.hand(seat, at).entry_for(action))
        return self.ledger.tree.nodes.get(signed.id)

    def ack(self, node, *seats):
        for seat in seats:
            self.write(seat, entries.Ack(**self.hand(seat, node).heading))

    def settle(self, seats=None):
        """Format 2: these seats vote until they have no more to say. Returns whether any did."""
        ledger, before = self.ledger, self.stored.vote_seq
        keys = [self.keys[seat] for seat in seats or range(len(self.keys))]
        while ledger.votes_at(self.tip):
            due = (
                (voter.next_vote(ledger.tree, ledger.finality, self.tip, k.key), k) for k in keys
            )
            if (signed := next((votes.sign(d.vote, k) for d, k in due if d), None)) is None:
                break
            self.stored.receive_votes([signed.raw], b"")
        return self.stored.vote_seq != before

    def branch(self):
        """Go on in a branch that keeps everyone. Its root is settled with no votes cast."""
        root = self.play(0, rules.Branch(self.state.order))
        self.lineage = Lineage((*self.lineage.games, root.id), root.id)
        self.stored = StoredLedger(Store.memory(), self.founding, self.lineage)
        self.stored.receive(self.log, b"")
        return root

    def carry(self, motion, at):
        """Seat 0 proposes, and the next seats agree until it is carried. Returns the close."""
        node = self.play(0, rules.Propose(motion), at)
        for seat in self.ledger.states.after(node).order[1:]:
            self.play(seat, rules.Vote(True), node)
            if isinstance(close := self.hand(0, node).duty(), entries.Close):
                self.write(0, close)
                return self.ledger.close_of(close)
        raise AssertionError("not carried")

    def tell(self, seat, at, moves):
        """Take the turn at a node if need be, and narrate. Returns the last node."""
        if self.ledger.states.after(at).turn != seat:
            at = self.play(seat, rules.Interrupt(), at)
        for _ in range(moves):
            at = self.play(seat, rules.Colour(f"Line {len(self.log)}."), at)
        return at

    def do_duties(self, seats=None):
        seats = seats or range(len(self.keys))
        while True:
            if due := next(((s, e) for s in seats if (e := self.hand(s).duty())), None):
                self.write(*due)
            elif not self.settle(seats):
                return

    def bidding(self):
        for seat in range(len(self.keys)):
            self.play(seat, rules.Pass())
        return self

    def scene(self):
        """Seat 0 narrates, with a ranger on stage, and that is settled."""
        self.bidding()
        for seat in range(len(self.keys)):
            self.play(seat, rules.Bid(1 if seat else 5))
        self.do_duties()
        for action in FRAMING:
            self.play(0, action)
        if not self.settle():
            self.ack(self.tip, *range(len(self.keys)))
        return self

    def complication(self):
        """Seat 1 leads the initiators and seat 0 the targets. Only the last seat's vote is due."""
        self.scene()
        self.play(1, rules.Obstacle(self.state.stage[-1:], 4))
        while self.state.phase != "vote":
            self.play(self.state.turn, toward_dice(self.state, self.state.turn, None))
        for seat in self.state.order[:-1]:
            self.play(seat, rules.Vote(True))
        return self
