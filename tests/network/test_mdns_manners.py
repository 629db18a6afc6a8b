"""What RFC 6762 and 6763 ask of us, with real packets on a simulated wire and clock."""

import itertools
import random

import pytest
from zeroconf import DNSIncoming, DNSOutgoing, DNSPointer, DNSQuestion

from p2p_universalis.network.addresses import ip_of
from p2p_universalis.network.discovery import adverts, records
from p2p_universalis.network.discovery.adverts import Advert, OwnAdvert
from p2p_universalis.network.discovery.directory import Directory
from p2p_universalis.network.discovery.participant import Participant
from p2p_universalis.network.links.handshake import public
from tests.network.seats import new_key
from tests.replica.world import Clock

A, PTR, TXT, AAAA, SRV, NSEC = 1, 12, 16, 28, 33, 47
STRANGER = "10.0.9.9"


class Hall:
    def __init__(self):
        self.clock, self.present, self.log, self.loss = Clock(), {}, [], 0
        self._numbers = itertools.count(1)

    def send(self, packet, source=STRANGER):
        if source in self.present or source == STRANGER:
            self.log.append((self.clock.now, source, packet))
            self.clock.call_later(0.002, lambda: self._deliver(packet, source))

    def _deliver(self, packet, source):
        for one in list(self.present.values()):
            if random.random() >= self.loss:
                one.heard(packet, source)

    def _enter(self, directory):
        ip = f"10.0.0.{next(self._numbers)}"
        one = Participant(self.clock, lambda packet: self.send(packet, ip), directory, lambda: 0)
        one.ip, one.directory, self.present[ip] = ip, directory, one
        return one

    def table(self):
        key = new_key()
        one = self._enter(Directory(public(key)))
        one.key, one.names = key, records.names(public(key), public(key))
        retitle(one, "A table")
        return one

    def lobby(self):
        one = self._enter(Directory())
        one.querier.seek(None)
        one.querier.restart()

        def tick():
            if one.directory.expire(self.clock.now):
                one.querier.restart()
            self.clock.call_later(0.5, tick)

        tick()
        return one

    def kill(self, one):
        del self.present[one.ip]

    def run(self, seconds):
        """Returns what was sent meanwhile, each with its delay and its source."""
        began, before = self.clock.now, len(self.log)
        self.clock.run(seconds)
        return [(at - began, ip, DNSIncoming(data)) for at, ip, data in self.log[before:]]

    def ask(self, name, kind, known=(), flags=0):
        self.send(question(name, kind, known, flags))


def question(name, kind, known=(), flags=0, number=0):
    packet = DNSOutgoing(flags, multicast=not number, id_=number)
    if name:
        packet.add_question(DNSQuestion(name, kind, 1))
    for instance, ttl in known:
        packet.add_answer_at_time(DNSPointer(records.SERVICE, PTR, 1, ttl, instance), 0)
    return packet.packets()[0]


def retitle(table, title):
    peer = public(table.key)
    txt = adverts.encode(Advert(peer, title), table.key, 4000)
    table.responder.advertise(OwnAdvert(peer, peer, txt, 4000), [ip_of(table.ip)])


@pytest.fixture
def hall():
    state = random.getstate()
    random.seed(1)
    yield Hall()
    random.setstate(state)


@pytest.fixture
def table(hall):
    table = hall.table()
    first, second = (at for at, _, _ in hall.run(60))
    assert (first, second) == (0, 1)
    return table


@pytest.mark.parametrize("count", [1, 8, 40])
def test_a_hall_of_any_size_falls_quiet_and_stays_listed(hall, count):
    for _ in range(count):
        hall.table()
        hall.run(0.5)
    hall.run(2)
    lobbies = [hall.lobby() for _ in range(5)]
    hall.run(0.3)
    assert {len(lobby.directory) for lobby in lobbies} == {count}
    hall.run(2)
    sent = 0
    for _ in range(600):
        sent += len(hall.run(0.5))
        assert {len(lobby.directory) for lobby in lobbies} == {count}
    assert sent / 300 < 0.8  # For each IP version.


def test_a_lossy_network_does_not_make_a_table_flicker(hall, table):
    lobby = hall.lobby()
    hall.run(1)
    hall.loss = 0.1
    missing = sum(hall.run(0.5) is not None and not lobby.directory for _ in range(1200))
    assert missing <= 2


def test_an_empty_lobby_asks_half_as_often_each_time(hall):
    hall.lobby()
    times = [at for at, _, _ in hall.run(300)]
    gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
    assert 0.02 <= times[0] <= 0.12 and gaps[0] >= 1 and len(gaps) >= 6
    assert all(later >= 2 * earlier - 1e-6 for earlier, later in itertools.pairwise(gaps))


def test_a_killed_table_is_gone_in_ten_seconds_at_home(hall, table):
    lobby = hall.lobby()
    hall.run(0.5)
    assert len(lobby.directory) == 1
    hall.kill(table)
    hall.run(10.5)
    assert not lobby.directory


@pytest.mark.parametrize(("newcomer", "seconds"), [(True, 11), (False, 123)])
def test_a_killed_table_leaves_a_hall_too(hall, newcomer, seconds):
    tables = [hall.table() for _ in range(40)]
    hall.run(3)
    lobby = hall.lobby()
    hall.run(3)
    hall.kill(tables[0])
    if newcomer:
        hall.lobby()
    hall.run(seconds)
    assert {one.peer for one in lobby.directory.advertisers()} == {
        public(table.key) for table in tables[1:]
    }


def test_a_copy_of_an_advert_does_not_silence_the_original(hall, table):
    lobby = hall.lobby()
    *_, (_, _, answer) = hall.run(0.5)
    for _ in range(120):
        hall.send(answer.data)
        hall.run(0.5)
        assert table.ip in {one.addresses[0].host for one in lobby.directory.advertisers()}


def test_a_forged_goodbye_is_denied(hall, table):
    lobby = hall.lobby()
    hall.run(2)
    txt = adverts.encode(Advert(public(table.key), "A table"), table.key, 4000)
    own = records.OwnRecords(table.names, txt, 4000, [ip_of(table.ip)], 0)
    hall.send(own.response(own.announced)[0], source=table.ip)
    for _ in range(6):
        hall.run(0.5)
        assert len(lobby.directory) == 1


def test_a_shared_answer_waits_and_brings_all_that_is_needed(hall, table):
    hall.ask(records.SERVICE.upper(), PTR)
    ((delay, _, answer),) = hall.run(2)
    assert 0.02 <= delay <= 0.125
    assert (answer.num_questions, answer.num_answers, answer.flags) == (0, 1, 0x8400)
    kinds = [(record.type, record.unique) for record in answer.answers()]
    assert kinds == [(PTR, False), (SRV, True), (TXT, True), (A, True)]


def test_what_the_asker_knows_well_is_not_repeated(hall, table):
    hall.ask(records.SERVICE, PTR, known=[(table.names.instance, 4)])
    assert not hall.run(2)
    hall.ask(records.SERVICE, PTR, known=[(table.names.instance, 3)])
    assert len(hall.run(2)) == 1


@pytest.mark.parametrize("known", [True, False])
def test_known_answers_may_follow_in_another_packet(hall, table, known):
    hall.ask(records.SERVICE, PTR, flags=0x0200)
    assert not hall.run(0.39)
    hall.ask(None, None, known=[(table.names.instance if known else "other.local.", 8)])
    assert len(hall.run(0.12)) == (not known)


def test_questions_and_changes_without_end_are_answered_once_a_second(hall, table):
    times = []
    for number in range(100):
        hall.ask(table.names.instance, SRV)
        retitle(table, f"Title {number}")
        times += [number / 10 + at for at, _, _ in hall.run(0.1)]
    assert len(times) in (10, 11)
    assert all(later - earlier > 0.999 for earlier, later in itertools.pairwise(times))


def test_a_missing_kind_of_record_is_denied(hall, table):
    hall.ask(table.names.server, AAAA)
    ((delay, _, answer),) = hall.run(2)
    assert delay < 0.01
    assert [(record.type, record.rdtypes) for record in answer.answers()] == [(NSEC, [A])]


def test_other_names_and_other_operations_get_no_answer(hall, table):
    hall.ask("_printer._tcp.local.", PTR)
    hall.ask(records.SERVICE, TXT)
    hall.ask(records.SERVICE, PTR, flags=0x2800)
    assert not hall.run(2)


def test_a_hall_names_its_kind_of_service_about_once(hall):
    for _ in range(20):
        hall.table()
    hall.run(5)
    hall.ask(records.ALL_SERVICES, PTR)
    answers = [[record.alias for record in answer.answers()] for _, _, answer in hall.run(2)]
    assert answers in ([[records.SERVICE]] * count for count in (1, 2, 3))


def test_a_one_shot_query_is_answered_as_dns_would_within_a_limit(hall, table):
    asked = question(records.SERVICE, PTR, number=77)
    reply = DNSIncoming(table.reply(asked, STRANGER))
    assert (reply.id, [one.name for one in reply.questions]) == (77, [records.SERVICE])
    assert [record.type for record in reply.answers()] == [PTR, SRV, TXT, A]
    assert all(record.ttl <= 10 and not record.unique for record in reply.answers())
    assert sum(bool(table.reply(asked, STRANGER)) for _ in range(100)) == 19
    assert table.reply(asked, "10.0.9.10")


def test_a_new_key_withdraws_the_old_name(hall, table):
    lobby = hall.lobby()
    hall.run(2)
    table.key = new_key()
    retitle(table, "A table")
    hall.run(2)
    assert [one.peer for one in lobby.directory.advertisers()] == [public(table.key)]
