"""A seat's real program, with its scruples taken out."""

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.local_seat import heading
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
        fields = {"round": box.key, "value": value, "salt": salt, "commits": tuple(box.commits)}
        return self.sign(entries.Reveal(**self.heading(), **fields))

    def write(self, entry):
        """Store and send an entry that the ledger takes, though a `SeatView` would not make it."""
        self.game_loop.write(entry, self.identity)

    def stop_listening(self):
        self.game_loop.peers.received = lambda *_: None

    def shirk(self):
        """Do nothing unasked from now on: no ack, reveal, close or replay."""
        self.game_loop.do_duties = self.game_loop.acknowledge = self.game_loop.report_change
        return self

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


def key(table):
    return table.exchange.sender.key


def is_linked(one, other):
    return inside.has_link(one, key(other)) and inside.has_link(other, key(one))


def holds(table, *signed):
    return all(table.exchange.holds(each.id) for each in signed)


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
