"""Format 2: abusing votes, starts, keys and the questions of a restored seat (G4, G7)."""

import pytest
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import entries, orphans
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.finality import MAX_RIVAL_VOTES
from p2p_universalis.replica import limits
from p2p_universalis.replica.vote_sync import Have, Votes, Want
from p2p_universalis.table.audit import audit
from p2p_universalis.table.values import News
from tests import inside
from tests.ledger.desk import Desk, identities
from tests.misbehaving.cheat import (
    Cheat,
    holds,
    holds_vote,
    signed_by,
    told_of,
    vote_at,
    votes_of,
    watch_judge,
)
from tests.misbehaving.hall import Hall

BAD, FLOOD = [("Cy", "bad-entry")], [("Cy", "flood")]
PRIME = 2**255 - 19
WEAK_KEYS = {
    "the neutral point": (1).to_bytes(32, "little"),
    "order 2": (PRIME - 1).to_bytes(32, "little"),
    "order 4": bytes(32),
    "order 8": bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"),
    "a second spelling": (PRIME + 3).to_bytes(32, "little"),
}


@pytest.fixture
def hall():
    return Hall.started(2).scene()


@pytest.fixture
def cheat(hall):
    return Cheat(hall.tables[2]).shirk()


def refusal(hall, cheat, signed):
    """Why Ann's judge turns the entry down."""
    ann = hall.tables[0]
    errors = watch_judge(ann)
    cheat.push(ann, signed)
    assert hall.blames(0) == BAD and not holds(ann, signed)
    return errors[0].flaw if errors else None


def test_forged_and_foreign_votes(hall, cheat):
    ann, ben, _ = hall.tables
    hall.cut((0, 1), (1, 2))
    hall.play(0, rules.Colour("Only Cy has heard this."))
    settled, (stranger,) = ann.settled, identities(1, first=9)
    lobby = inside.ledger(ann).lineage.games[0]
    for vote in (
        vote_at(ann, cheat.identity, author=ben.exchange.sender.key),
        vote_at(ann, stranger),
        vote_at(ann, cheat.identity, game=bytes(32)),
        vote_at(ann, cheat.identity, sitting=lobby),
        vote_at(ann, cheat.identity, head=lobby, seen=None),
        vote_at(ann, cheat.identity, base=ann.tip_id, base_epoch=None),
        vote_at(ann, cheat.identity, roster=bytes(32)),
    ):
        cheat.push_votes(ann, vote)
        assert (hall.blames(0), holds_vote(ann, vote), ann.settled) == (BAD, False, settled)
    cheat.push_votes(ann, vote_at(ann, cheat.identity))
    assert (hall.blames(0), ann.settled) == ([], settled + 1)
    hall.cut()
    hall.plays_on(0, 1)


def test_votes_that_cite_a_false_certificate_or_jump_to_a_high_epoch(hall, cheat):
    ann, fork = hall.tables[0], inside.tip(hall.tables[0])
    hall.play(0, rules.Colour("Rain."))
    tip, line = ann.tip_id, cheat.line(fork, [rules.Interrupt(), rules.Colour("Sun.")])
    cheat.push(ann, *line)
    end = {"head": line[-1].id, "seen": line[-1].id}
    baseless = vote_at(ann, cheat.identity, epoch=1, base=line[-1].id, base_epoch=0, **end)
    jumps = [vote_at(ann, cheat.identity, epoch=epoch, **end) for epoch in (2, 2**32 - 1)]
    cheat.push_votes(ann, baseless, *jumps)
    hall.wait()
    assert ann.tip_id == tip and not any(holds_vote(ann, each) for each in (baseless, *jumps))
    hall.plays_on(0, 1)
    assert {each.vote.epoch for each in votes_of(ann, ann.exchange.sender)} == {0}


def test_opening_an_epoch_for_a_line_that_has_lost(hall, cheat):
    ann, fork = hall.tables[0], inside.tip(hall.tables[0])
    hall.play(0, rules.Colour("Rain."))
    tip, line = ann.tip_id, cheat.line(fork, [rules.Interrupt(), rules.Colour("Sun.")])
    cheat.push(ann, *line)
    cheat.push_votes(
        ann, vote := vote_at(ann, cheat.identity, epoch=1, head=line[-1].id, seen=None)
    )
    hall.wait()
    assert holds_vote(ann, vote) and ann.tip_id == tip
    hall.plays_on(0, 1)


def test_floods_of_votes_and_of_talk_about_them(hall, cheat, monkeypatch):
    ann, count = hall.tables[0], hall.tables[0].exchange.count
    monkeypatch.setattr(orphans, "MAX_WAITING_BYTES", 20_000)
    monkeypatch.setattr(limits, "WANTED_EPOCHS", 1000)
    monkeypatch.setattr(limits, "VOTE_CREDIT", 1000)
    cheat.push_votes(ann, *(vote_at(ann, cheat.identity, epoch=n) for n in range(2, 100)))
    assert hall.blames(0) == BAD
    cheat.stop_listening()
    real = vote_at(ann, cheat.identity)
    for frames in (
        [Have([(bytes(32), number, bytes(32)) for number in range(2000)])],
        [Want([(real.vote.sitting, 0)] * limits.WANT_EPOCHS)] * 40,
        [Votes([real.raw] * 600)] * 2,
    ):
        for frame in frames:
            cheat.send_on_votes(ann, frame)
        assert hall.blames(0) == FLOOD
    assert ann.exchange.count == count
    hall.plays_on(0, 1)


def test_offering_votes_and_never_sending_them(hall, cheat):
    cheat.stop_listening()
    for table in hall.tables[:2]:
        cheat.send_on_votes(table, Have([(bytes(32), 0, bytes(32))]))
    hall.plays_on(0, 1)


def test_rival_votes_in_one_epoch(hall, cheat):
    ann, ben, _ = hall.tables
    fork = inside.tip(ann)
    hall.play(0, rules.Colour("Rain."))
    tip, interrupt = ann.tip_id, cheat.line(fork, [rules.Interrupt()])[0].entry
    rivals = [cheat.sign(replace(interrupt, again=bytes([n]) * 32)) for n in range(10)]
    cheat.push(ann, *rivals)
    cheat.push_votes(ann, *(vote_at(ann, cheat.identity, head=r.id, seen=r.id) for r in rivals))
    hall.wait()
    for table in ann, ben:
        assert (told_of(table, News.SIGNED_BOTH), told_of(table, News.FORK)) == (["Cy"], [])
        assert table.tip_id == tip and len(votes_of(table, cheat.identity)) == MAX_RIVAL_VOTES
    hall.plays_on(0, 1)


def test_a_late_second_vote_for_a_line_that_has_lost(hall, cheat):
    """The counterpart of a withheld ack: with Ben's own, it would make a rival majority."""
    ann, ben, _ = hall.tables
    hall.cut((0, 1), (1, 2))
    for action in rules.Interrupt(), rules.Create(rules.Kind.PROP, "lamp"), rules.Pass():
        hall.play(1, action)
    late = vote_at(ben, cheat.identity)
    hall.play(0, rules.Colour("Rain."))
    cheat.push_votes(ann, vote_at(ann, cheat.identity))
    hall.cut()
    hall.plays_on(0, 1)
    tip, rewinds = ann.tip_id, ann.rewinds
    cheat.push_votes(ann, late)
    hall.wait()
    assert (ann.tip_id, ann.rewinds, ann.rewind, ben.tip_id) == (tip, rewinds, None, tip)
    assert told_of(ann, News.SIGNED_BOTH) == told_of(ben, News.SIGNED_BOTH) == ["Cy"]
    hall.plays_on(0, 1)


@pytest.mark.parametrize("second", [1, 2], ids="a start in format {}".format)
def test_a_second_start_that_puppets_make_final(second):
    keys = identities(3)
    desk = Desk(keys)
    lobby = desk.ledger.tree.nodes[desk.start.parent]
    desk.log[-1:] = [entries.sign(desk.hand(0, lobby).start(2), keys[0])]
    desk.start = desk.log[-1]
    hall = Hall(desk).scene()
    (ann, ben, cy), tip = hall.tables, hall.tables[1].tip_id
    puppets = Desk([keys[0], *identities(2, first=20)], desk.founding)
    if second == 2:
        lobby = puppets.ledger.tree.nodes[puppets.start.parent]
        puppets.log[-1:] = [entries.sign(puppets.hand(0, lobby).start(2), keys[0])]
    start, founder = puppets.log[-1].id, Cheat(ann)
    founder.push(ben, *puppets.log)
    if second == 2:
        root = dict.fromkeys(["sitting", "base", "head", "seen"], start) | {"base_epoch": None}
        founder.push_votes(ben, *(vote_at(ben, key, **root) for key in puppets.keys))
    hall.wait()
    assert second == 1 or votes_of(cy, puppets.keys[2])
    assert told_of(ben, News.TWO_STARTS) == told_of(cy, News.TWO_STARTS) == ["Ann"]
    for table in ben, hall.restart(2):
        assert holds(table, *puppets.log)
        assert (table.tip_id, table.format, table.rewind) == (tip, 2, None)
    report = audit(ben.exchange.entries(), ben.exchange.lineage)
    assert report.signed_both == (["Ann"] if second == 2 else [])
    hall.plays_on(1, 2)


def test_an_upgrade_where_none_belongs(format):
    hall = Hall.started(format).scene()
    cheat = Cheat(hall.tables[2]).shirk()
    lobby = inside.ledger(cheat.table).tree.nodes[hall.desk.start.parent]
    for node, claimed in (None, 1), (None, 2), (lobby, 1), (lobby, 2):
        fields = cheat.heading(node) | {"universalis": claimed}
        upgrade = cheat.sign(entries.Upgrade(**fields, rules_version=2))
        if claimed == 2:
            refusal(hall, cheat, upgrade)
        else:  # Format 1 has no such kind, so it could be a later program's.
            cheat.push(hall.tables[0], upgrade)
            hall.cut((0, 2))
            hall.cut()
            assert not holds(hall.tables[0], upgrade)
    assert hall.tables[0].format == format
    hall.plays_on(0, 1)


def test_seating_a_key_that_anyone_can_sign_for():
    hall = Hall.started(2).bidding()
    cheat, (dee,) = Cheat(hall.tables[2]).shirk(), identities(1, first=9)
    for key in WEAK_KEYS.values():
        card = key + dee.card[32:]
        for motion in rules.Seat("Dee", card), rules.Reseat(2, card):
            assert refusal(hall, cheat, cheat.forge(rules.Propose(motion))) is Flaw.WEAK_KEY
        # A lobby of format 1 has to take it, but no game of format 2 starts from there.
        desk = Desk()
        lobby = desk.play(0, rules.Admit("Dee", card), desk.ledger.tree.nodes[desk.start.parent])
        with pytest.raises(BadEntry) as caught:
            desk.write(0, desk.hand(0, lobby).start(2))
        assert caught.value.flaw is Flaw.WEAK_KEY
    cheat.push(hall.tables[0], sound := cheat.forge(rules.Propose(rules.Seat("Dee", dee.card))))
    assert hall.blames(0) == [] and holds(hall.tables[0], sound)


def test_false_answers_to_a_restored_seat(hall, cheat):
    ann, ben, _ = hall.tables
    anns, bens = (votes_of(ann, table.exchange.sender)[-1] for table in (ann, ben))
    made_up = votes.sign(replace(anns.vote, epoch=7), cheat.identity)
    fields = cheat.heading() | {"to": anns.vote.author, "nonce": bytes(32)}
    for sitting, raw, flaw in (
        (anns.vote.sitting, made_up.raw, Flaw.FORGED),
        (anns.vote.sitting, bens.raw, Flaw.FALSE_VOTE),
        (bytes(32), anns.raw, Flaw.FALSE_VOTE),
        (anns.vote.sitting, b"no vote", Flaw.MALFORMED),
    ):
        answer = entries.AskAnswer(**fields, sitting=sitting, votes=(raw,))
        assert refusal(hall, cheat, cheat.sign(answer)) is flaw
    hall.plays_on(0, 1)


def test_a_flood_of_asks(hall, cheat):
    ann = hall.tables[0]
    asks = [cheat.sign(entries.Ask(**cheat.heading(), nonce=n.to_bytes(32))) for n in range(200)]
    cheat.push(ann, *asks)
    assert hall.blames(0) == FLOOD
    assert 100 < len(signed_by(ann, cheat.identity, entries.Ask)) < 140
    assert len(signed_by(ann, ann.exchange.sender, entries.AskAnswer)) < 10
    hall.plays_on(0, 1)
