"""Dice are fair (G3), and bids stay sealed (G2)."""

import base64
import hashlib
from collections import Counter
from itertools import islice

import pytest
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import entries, rounds, sealing
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.network.links.wire import Wire
from p2p_universalis.rules import events as ev
from p2p_universalis.table.session import Session
from tests import inside
from tests.ledger.desk import Desk, identities, sealed_box
from tests.misbehaving.cheat import events
from tests.misbehaving.hall import Hall
from tests.table.conftest import party as party
from tests.table.party import agree, play, until

ROUND = bytes(32)
# What chi-squared exceeds once in a thousand, by degrees of freedom.
CRITICAL = {9: 27.88, 99: 148.23}


def is_uniform(values, cells):
    counts, expected = Counter(values), len(values) / cells
    spread = sum((count - expected) ** 2 / expected for count in counts.values())
    return len(counts) == cells and spread < CRITICAL[cells - 1]


def roll(number, dice):
    """Two seats never change their secrets; only the third is honest."""
    secrets = {0: bytes(32), 1: bytes(32), 2: hashlib.sha256(b"%d" % number).digest()}
    return list(islice(sealing.dice(ROUND, secrets), dice))


def many_faces():
    return [face for number in range(1000) for face in roll(number, 400)]


def test_faces_are_uniform_and_independent():
    faces = many_faces()
    assert set(faces) == set(range(1, 11))
    assert is_uniform(faces, 10)
    assert is_uniform(list(zip(faces[::2], faces[1::2], strict=True)), 100)


def test_the_same_test_catches_dice_without_rejection(monkeypatch):
    monkeypatch.setattr(sealing, "_FAIR_BYTES", 256)
    assert not is_uniform(many_faces(), 10)


def test_one_honest_secret_makes_each_roll_independent_of_the_last():
    firsts = [roll(number, 1)[0] for number in range(10_000)]
    assert is_uniform(list(zip(firsts[::2], firsts[1::2], strict=True)), 100)


def test_the_stream_skips_high_bytes_and_runs_on_across_blocks():
    fields = [b"universalis/1/dice", ROUND, (3).to_bytes(8), b"s" * 32]
    seed = b"".join(len(field).to_bytes(4) + field for field in fields)
    expected = [byte % 10 + 1 for byte in hashlib.shake_256(seed).digest(2000) if byte < 250]
    assert list(islice(sealing.dice(ROUND, {3: b"s" * 32}), len(expected))) == expected


def test_a_restored_backup_rolls_the_same_dice():
    hall = Hall(Desk().complication())
    backups = {machine: machine.folder() for machine in hall.world.machines}
    rolls = []
    for _ in range(2):
        hall.play(2, rules.Vote(True))
        rolls.append(events(hall.tables[0], ev.DiceRolled))
        for machine in hall.world.machines:
            machine.restore(backups[machine])
        for machine in hall.world.machines:
            machine.start()
        hall.tables = [machine.table for machine in hall.world.machines]
        assert not events(hall.tables[0], ev.DiceRolled)
    assert rolls[0] and rolls[0] == rolls[1]


def test_a_lead_cannot_reveal_before_the_others():
    desk = Desk().complication()
    desk.play(2, rules.Vote(True))
    desk.do_duties([0, 1])
    desk.write(2, desk.hand(2).duty())
    assert desk.hand(0).duty() is desk.hand(1).duty() is None
    early = replace(desk.hand(2).duty(), author=desk.keys[1].key)
    with pytest.raises(BadEntry) as caught:
        desk.write(1, replace(early, salt=sealing.salt(desk.keys[1], early.round)))
    assert caught.value.flaw is Flaw.EARLY_REVEAL


def test_an_accomplice_cannot_make_a_withheld_bid_cheaper():
    desk = Desk(identities(5)).bidding()
    for seat, amount in enumerate((5, 3, 2, 0, 20)):
        desk.play(seat, rules.Bid(amount))
    desk.do_duties([0, 1, 2])
    hand, reveal = desk.hand(4), desk.hand(3).duty()
    box = sealed_box(hand)
    (true,) = box.commits_of(4)
    # A second commit, ground until it sorts first, which only the accomplice's reveal names.
    ground = (sealing.commitment(box.game, box.key, 4, 0, n.to_bytes(32)) for n in range(10**6))
    second = desk.write(4, replace(hand.commit(box, 0), digest=next(d for d in ground if d < true)))
    desk.write(3, replace(reveal, commits=(*reveal.commits[:4], second.id)))
    desk.play(0, rules.Propose(rules.Excuse((4,))))
    for seat in 1, 2:
        desk.play(seat, rules.Vote(True))
    desk.do_duties([0])
    assert [rounds.split_token(debt.token)[-1] for debt in desk.state.debts] == [true]


def spellings(data):
    """Bytes as they are, in hex, and in both base64 alphabets at each alignment."""
    yield from (data, data.hex().encode(), data.hex().upper().encode())
    for encode in base64.b64encode, base64.urlsafe_b64encode:
        for shift in range(3):
            if len(form := encode(data[shift:][: (len(data) - shift) // 3 * 3])) > 8:
                yield form


async def test_nothing_sent_before_the_last_commit_holds_a_bid_or_its_salt(party, monkeypatch):
    sent, send = [], Wire.send

    def recording(wire, kind, data):
        sent.append(bytes(data))  # Every frame of every link, just before TLS.
        send(wire, kind, data)

    monkeypatch.setattr(Wire, "send", recording)
    host = await party.keep(Session.host("Ann", rules.Setup("Rich", coins=10**6)))
    everyone = [host, await party.join(host, "Ben"), await party.join(host, "Cy")]
    await until(lambda: all(len(s.table.online) == 3 for s in everyone))
    await play(everyone, host, rules.Start())
    for session in everyone:
        await play(everyone, session, rules.Pass())
    # Small enough to recall quickly, and sought only in forms too long to occur by chance.
    bids, secrets = (41_873, 27_659), []
    for session, amount in zip(everyone, bids, strict=False):
        await play(everyone, session, rules.Bid(amount))
        hand = inside.local_seat(session.table, session.view.identity)
        box = sealed_box(hand)
        secrets.append((b":%d," % amount, sealing.salt(hand.identity, box.key), amount))
    await until(lambda: all(inside.is_idle(s.table) for s in everyone))

    def leaked(data):
        return any(form in frame for form in spellings(data) for frame in sent)

    assert all(leaked(commit.digest) for commit in box.commits.values())
    for text, salt, amount in secrets:
        assert not any(map(leaked, (salt, text, amount.to_bytes(8), amount.to_bytes(8, "little"))))
    # And a commit has no other room for them: it is this and nothing more.
    assert set(entries.Commit.__struct_fields__) == {*hand.heading, "round", "digest"}

    assert everyone[2].view.submit(rules.Bid(0)) is None
    await until(lambda: host.table.state.phase == "framing")
    await agree(everyone)
    assert all(leaked(text) and leaked(salt) for text, salt, _ in secrets)
