"""A seat's real program, with its scruples taken out."""

import msgspec

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.epochs import ROOT_EPOCH
from p2p_universalis.ledger.local_seat import heading
from p2p_universalis.replica.vote_sync import Votes
from p2p_universalis.table.peers import VOTES
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.values import News
from tests import inside
from tests.ledger.desk import sealed_box
from tests.replica import forgeries


class Cheat:
    def __init__(self, table):
        self.table, self.game_loop = table, table.game_loop
        self.identity = table.exchange.sender
        self.view = SeatView(table, self.identity)
        self.withheld = []

    @property
    def local_seat(self):
        return inside.local_seat(self.table, self.identity)

    @property
    def box(self):
        return sealed_box(self.local_seat)

    def heading(self, node=None):
        return heading(inside.ledger(self.table), node or inside.tip(self.table), self.identity)

    def sign(self, entry):
        return entries.sign(entry, self.identity)

    def forge(self, action):
        return self.sign(self.local_seat.entry_for(action))

    def line(self, node, actions):
        """Moves one after another from any node, which nobody has seen yet."""
        fields, made = self.heading(node), []
        for action in actions:
            made.append(self.sign(entries.Move(**fields, action=action)))
            fields |= {"at": made[-1].id, "depth": fields["depth"] + 1}
        return made

    def reveal(self, value, salt):
        box = self.box
        commits = tuple(box.commits) if self.table.format == 1 else ()
        fields = {"round": box.key, "value": value, "salt": salt, "commits": commits}
        return self.sign(entries.Reveal(**self.heading(), **fields))

    def write(self, entry):
        """Store and send an entry that the ledger takes, though a `SeatView` would not make it."""
        self.game_loop.write(entry, self.identity)

    def stop_listening(self):
        self.game_loop.peers.received = lambda *_: None

    def shirk(self):
        """Do nothing unasked from now on: no ack, vote, reveal, close or replay."""
        self.game_loop.do_duties = self.game_loop.acknowledge = self.game_loop.report_change
        return self

    def withhold_votes(self):
        self.game_loop._duties._vote = lambda: False
        return self

    def reveal_at_once(self):
        """Without waiting for anything to be final."""
        inside.ledger(self.table).format_at(inside.tip(self.table)).may_reveal = lambda *_: True
        self.game_loop.do_duties()

    def withhold_reveals(self):
        """Keep back each reveal that falls due, in `withheld`, and pay no debt."""
        write = self.game_loop.write

        def filtered(entry, identity):
            kind = type(getattr(entry, "action", entry)).__name__
            if kind not in ("Reveal", "Disclose"):
                write(entry, identity)
            elif (signed := self.sign(entry)) not in self.withheld:
                self.withheld.append(signed)

        self.game_loop._duties._write = filtered
        return self

    def push(self, victim, *signed):
        """Send entries down the link to one table, past our own judge."""
        for chapter in sorted({each.chapter for each in signed}):
            raws = [each.raw for each in signed if each.chapter == chapter]
            self.send(victim, forgeries.push_entries(chapter, *raws))

    def send(self, victim, frame):
        assert is_linked(self.table, victim)
        self.game_loop.peers.send(key(victim), frame)

    def push_votes(self, victim, *signed):
        self.send_on_votes(victim, Votes([each.raw for each in signed]))

    def send_on_votes(self, victim, frame):
        assert is_linked(self.table, victim)
        self.game_loop.peers.transport.send(key(victim), VOTES + msgspec.json.encode(frame))


def vote_at(table, identity, **changes):
    """What makes this table's tip final, as far as one key can: it backs it, and has seen it."""
    finality = inside.ledger(table).finality
    sitting, head = finality.due(inside.tip(table))
    agreement = finality.agreement(sitting)
    epoch = max(agreement.top, 0)
    own = finality.epoch(sitting, epoch).of(identity.key)
    base = own[0].base if own else agreement.best
    fields = {
        "universalis": 2,
        "author": identity.key,
        "game": sitting.game,
        "sitting": sitting.root,
        "epoch": epoch,
        "base": base.node.id,
        "base_epoch": None if base.epoch == ROOT_EPOCH else base.epoch,
        "head": head.id,
        "seen": head.id,
    }
    return votes.sign(votes.LineVote(**fields | changes), identity)


def holds_vote(table, signed):
    return signed.raw in table.exchange.entries()


def votes_of(table, identity):
    raws = filter(votes.is_vote, table.exchange.entries())
    return [signed for signed in map(votes.read, raws) if signed.vote.author == identity.key]


def signed_by(table, identity, kind):
    """The entries of one kind that this table holds from one key."""
    held = (entries.read(raw).entry for _, raw in inside.store(table).since(0))
    return [entry for entry in held if entry.author == identity.key and isinstance(entry, kind)]


def told_of(table, news):
    return [notice.name for notice in table.notices if notice.news is news]


def key(table):
    return table.exchange.sender.key


def is_linked(one, other):
    return inside.has_link(one, key(other)) and inside.has_link(other, key(one))


def holds(table, *signed):
    return all(table.game_loop.stored.store.has(each.id) for each in signed)


def blamed(table):
    return [(n.name, n.detail) for n in table.notices if n.news is News.MISCONDUCT]


def watch_judge(table):
    """A list that gathers the reasons for which this table's ledger turns entries down."""
    ledger, errors = inside.ledger(table), []

    def receive(*arguments):
        try:
            return type(ledger).receive(ledger, *arguments)
        except BadEntry as error:
            errors.append(error)
            raise

    ledger.receive = receive
    return errors


def events(table, kind):
    passages = map(table.passage, range(table.length))
    return [event for passage in passages for event in passage.events if isinstance(event, kind)]
