"""Sets of entries, with the verdict on each and the tip after it."""

from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.ledger import entries as e
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.storage.store import Store
from tests.ledger.desk import Desk, identities, sealed_box
from tests.protocol.making import difference, written
from tests.protocol.states import described, plain

ANN, BEN, CY, DEE, ELI = range(5)
STRANGER = identities(1, first=9)[0]


class Script(Desk):
    def __init__(self, seats=3):
        super().__init__(identities(seats))
        self.whys = {}

    def bad(self, why, seat, entry):
        self.log.append(e.sign(entry, self.keys[seat] if isinstance(seat, int) else seat))
        self.whys[self.log[-1].id] = why

    def close(self, seat, evidence, at):
        key = self.ledger.box(at, r.open_rounds(self.hand(seat, at).state)[-1]).key
        entry = e.Close(**self.hand(seat, at).heading, round=key, evidence=tuple(evidence))
        self.write(seat, entry)
        return self.ledger.close_of(entry)

    def cast(self, seat, action, at=None):
        return self.write(seat, self.hand(seat, at).entry_for(action)).id

    def reveal(self, seat, value, commits, after=()):
        key = sealed_box(self.hand(seat)).key
        salt = sealing.salt(self.keys[seat], key)
        fields = {"value": value, "salt": salt, "commits": tuple(commits), "after": tuple(after)}
        return e.Reveal(**self.hand(seat).heading, round=key, **fields)

    def closing(self, seat, evidence):
        hand = self.hand(seat)
        return e.Close(**hand.heading, round=sealed_box(hand).key, evidence=tuple(evidence))

    def excuse(self, absent, present):
        vote = self.play(present[0], r.Propose(r.Excuse((absent,))))
        self.ack(self.close(present[0], [self.cast(present[1], r.Vote(True))], vote), present[1])

    def expect(self, node):
        assert self.tip.id == node.id
        return self


def the_start():
    return Script()


def an_auction():
    return Script().scene()


def entries_out_of_place():
    d = Script().scene()
    move = d.hand(ANN).entry_for(r.Colour("Rain."))
    d.bad("the wrong depth", ANN, replace(move, depth=move.depth + 1))
    d.bad("another game", ANN, replace(move, game=bytes(32)))
    d.bad("a stranger", STRANGER, replace(move, author=STRANGER.key))
    d.bad("out of turn", BEN, d.hand(BEN).entry_for(r.Colour("Sun.")))
    d.bad("a ballot as a move", ANN, replace(move, action=r.Vote(True)))
    d.bad("a short card", ANN, replace(move, action=r.Propose(r.Reseat(CY, STRANGER.key))))
    taken = d.keys[BEN].key + bytes(32)
    d.bad("a seated key", ANN, replace(move, action=r.Propose(r.Reseat(CY, taken))))
    d.bad("no open round", ANN, e.Commit(**d.hand(ANN).heading, round=bytes(32), digest=bytes(32)))
    d.bad("another founding", ANN, replace(e.read(d.founding).entry, name="Anne"))
    return d


def turn_order_then_the_lowest_id():
    d = Script().scene()
    fork = d.tip
    for seat in CY, BEN:
        d.expect(d.play(seat, r.Interrupt(), fork))
    twins = [d.play(ANN, r.Colour(text), fork) for text in ("Rain.", "Sun.", "Snow.")]
    return d.expect(min(twins, key=lambda node: node.id))


def talk_is_no_ack():
    d = Script().scene()
    fork = d.tip
    anns, bens = d.play(ANN, r.Colour("Rain.")), d.play(BEN, r.Interrupt(), fork)
    d.write(CY, e.Talk(**d.hand(CY, bens).heading, heard=0, text="Tea?"))
    d.write(CY, e.Watch(**d.hand(CY, bens).heading, card=STRANGER.card, name="Zed"))
    return d.expect(anns)


def most_acks_short_of_a_majority():
    d = Script(5)
    anns, dees = d.play(ANN, r.Tenet("No magic")), d.play(DEE, r.Propose(r.Finish()), d.start)
    for seat, node in (ELI, dees), (BEN, anns), (CY, dees):
        d.ack(node, seat)
        d.expect(node)
    return d


def a_padded_line():
    d = Script().scene()
    fork = d.tip
    d.ack(short := d.play(BEN, r.Interrupt()), CY)
    d.tell(ANN, fork, 8)
    return d.expect(short)


def rival_majorities():
    d = Script().scene()
    fork = d.tip
    rivals = {ANN: d.play(ANN, r.Colour("Rain.")), BEN: d.play(BEN, r.Interrupt(), fork)}
    low, high = sorted(rivals, key=lambda seat: rivals[seat].id)
    for seat in high, low:
        d.ack(rivals[seat], CY)
        d.expect(rivals[seat])
    deeper = d.play(high, r.Colour("Later."), rivals[high])
    d.expect(rivals[low]).ack(deeper, CY)
    return d.expect(deeper)


def closes_make_one_node_which_beats_a_move():
    d = Script()
    vote = d.play(ANN, r.Propose(r.Finish()))
    d.bad("against one's own motion", ANN, d.hand(ANN).entry_for(r.Vote(False)))
    ballots = [d.cast(seat, r.Vote(True)) for seat in (BEN, CY)]
    d.play(ANN, r.Withdraw())
    d.expect(d.close(BEN, ballots[:1], vote))
    return d.expect(d.close(CY, ballots[::-1], vote))


def the_old_roster_decides_on_a_newcomer():
    d = Script()
    d.keys.append(STRANGER)
    vote = d.play(ANN, r.Propose(r.Seat("Dee", STRANGER.card)))
    seated = d.close(ANN, [d.cast(seat, r.Vote(True)) for seat in (ANN, BEN)], vote)
    d.ack(d.play(ANN, r.Tenet("Dee stays"), seated), DEE)
    d.ack(rival := d.play(BEN, r.Propose(r.Excuse((ANN,))), vote), CY)
    return d.expect(rival)


def a_removal():
    d = Script()
    vote = d.play(ANN, r.Propose(r.Remove(CY)))
    d.ack(root := d.close(ANN, [d.cast(BEN, r.Vote(True))], vote), CY)
    d.bad("a move by the removed", CY, d.hand(CY).entry_for(r.Propose(r.Finish())))
    d.play(ANN, r.Tenet("Two of us"))
    d.bad("a later ack by the removed", CY, e.Ack(**d.hand(CY).heading))
    d.ack(rival := d.play(BEN, r.Propose(r.Finish()), root), ANN)
    return d.expect(rival)


def a_second_start():
    d = Script()
    lobby = d.play(ANN, r.Admit("Puppet", STRANGER.card), d.ledger.tree.nodes[d.start.parent])
    d.play(ANN, r.Tenet("Mine"), d.play(ANN, r.Start(), lobby))
    return d.expect(d.start)


def a_branch_seen_from_the_old_game():
    d = Script().bidding()
    stem = d.tip
    branch = d.play(BEN, r.Branch((BEN, CY)))
    d.bad("of a game not held", BEN, d.hand(BEN, branch).entry_for(r.Bid(1)))
    return d.expect(stem)


def a_branch_followed():
    d = Script().bidding()
    old = d.hand(BEN).entry_for(r.Bid(1))
    branch = d.play(BEN, r.Branch((BEN, CY)))
    d.ledger.lineage = Lineage((*d.lineage.games, branch.id), branch.id)
    d.bad("the old game's auction", BEN, replace(old, **d.hand(BEN).heading))
    d.bad("an ack by one left out", ANN, e.Ack(**d.hand(ANN).heading))
    for seat in BEN, CY:
        d.cast(seat, r.Bid(2))
    d.do_duties([BEN, CY])
    return d


def false_bids():
    d = Script().bidding()
    commits = [d.cast(seat, r.Bid(3)) for seat in (ANN, BEN, CY)]
    d.bad("before all have sealed", ANN, d.reveal(ANN, 3, commits[:2]))
    d.bad("another bid", ANN, d.reveal(ANN, 4, commits))
    twin = d.cast(CY, r.Bid(9))
    d.bad("two commits of one seat", ANN, d.reveal(ANN, 3, [*commits, twin]))
    opened = [d.write(seat, d.reveal(seat, 3, commits)).id for seat in (ANN, BEN)]
    d.bad("`after` in an auction", CY, d.reveal(CY, 3, commits, opened[:1]))
    d.bad("a reveal is lacking", ANN, d.closing(ANN, opened))
    swapped = d.write(CY, d.reveal(CY, 9, [*commits[:2], twin])).id
    d.bad("the reveals disagree", CY, d.closing(CY, [*opened, swapped]))
    d.write(ANN, d.closing(ANN, [*opened, d.write(CY, d.reveal(CY, 3, commits)).id]))
    return d


def a_withheld_bid():
    d = Script().bidding()
    for seat, amount in (ANN, 4), (BEN, 2), (CY, 9):
        d.cast(seat, r.Bid(amount))
    d.excuse(CY, (ANN, BEN))
    d.bad("a seat that is out", CY, d.hand(CY).entry_for(r.Bid(1)))
    d.do_duties([ANN, BEN])
    honest = d.hand(CY).duty()
    d.bad("a cheaper bid", CY, replace(honest, action=replace(honest.action, amount=1)))
    d.write(CY, honest)
    return d


def the_commitment_that_most_name():
    d = Script(4).bidding()
    commits = [d.cast(seat, r.Bid(1)) for seat in (ANN, BEN, CY)]
    twins = [d.cast(DEE, r.Bid(amount)) for amount in (0, 9)]
    low, high = sorted(twins, key=lambda id: sealed_box(d.hand(ANN)).commits[id].digest)
    vote = d.play(ANN, r.Propose(r.Excuse((DEE,))))
    d.close(ANN, [d.cast(seat, r.Vote(True)) for seat in (BEN, CY)], vote)
    named = (ANN, low), (BEN, high), (CY, high)
    opened = [d.write(seat, d.reveal(seat, 1, [*commits, twin])).id for seat, twin in named]
    d.write(ANN, d.closing(ANN, opened))
    return d


def dice_sealed():
    d = Script().complication()
    d.cast(CY, r.Vote(True))
    d.write(ANN, d.hand(ANN).duty())
    d.commits = [d.write(seat, d.hand(seat).duty()).id for seat in (ANN, BEN, CY)]
    return d


def a_roll():
    d = dice_sealed()
    d.bad("the first lead goes first", BEN, d.reveal(BEN, 0, d.commits))
    cys = d.write(CY, d.reveal(CY, 0, d.commits)).id
    d.bad("the second lead goes before the first", ANN, d.reveal(ANN, 0, d.commits, [cys]))
    bens = d.write(BEN, d.reveal(BEN, 0, d.commits, [cys])).id
    d.bad("the second lead names two", ANN, d.reveal(ANN, 0, d.commits, [cys, bens]))
    d.bad("not the last lead's reveal", BEN, d.closing(BEN, [bens]))
    d.do_duties()
    return d


def a_forfeit():
    d = dice_sealed()
    d.do_duties([BEN, CY])
    d.excuse(ANN, (BEN, CY))
    d.do_duties([BEN, CY])
    assert d.tip.closing.forfeit == ANN
    return d


SCRIPTS = (
    the_start, an_auction, entries_out_of_place, turn_order_then_the_lowest_id, talk_is_no_ack,
    most_acks_short_of_a_majority, a_padded_line, rival_majorities,
    closes_make_one_node_which_beats_a_move, the_old_roster_decides_on_a_newcomer, a_removal,
    a_second_start, a_branch_seen_from_the_old_game, a_branch_followed, false_bids, a_withheld_bid,
    the_commitment_that_most_name, dice_sealed, a_roll, a_forfeit,
)  # fmt: skip


def _steps(d, lineage):
    ledger, states = Ledger(lineage, Store.memory()), {}
    for signed in e.read(d.founding), *d.log:
        step = {}
        try:
            node = ledger.enter(signed)
        except BadEntry as bad:
            step = {"why": d.whys.pop(signed.id), "flaw": bad.flaw.value}
        if not step and isinstance(signed.entry, e.Founding | e.Move | e.Close):
            states[node.id] = described(ledger.states.after(node))
            patch = difference(states.get(node.parent), states[node.id])
            step = plain({"node": node.id.hex(), "closing": node.closing}) | {"state": patch}
        yield step | written(signed.raw) | {"tip": ledger.tip().id.hex()}
    assert not d.whys, "meant to be invalid"


def cases():
    made, whole = {}, {}
    for script in SCRIPTS:
        d, name = script(), script.__name__.replace("_", " ")
        lineage = Lineage(d.ledger.lineage.games, d.ledger.anchor)
        steps = list(_steps(d, lineage))
        made[name] = {"games": [id.hex() for id in lineage.games], "anchor": lineage.anchor.hex()}
        if stems := [other for other, its in whole.items() if steps[: len(its)] == its]:
            made[name]["extends"] = max(stems, key=lambda other: len(whole[other]))
        made[name]["steps"] = steps[len(whole.get(made[name].get("extends"), ())) :]
        whole[name] = steps
    return made
