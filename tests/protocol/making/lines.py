"""Format 2: entries and votes in turn, with the verdict on each, the tip and the final node.

Each script asserts what it is meant to show, so the vectors do not merely record our code.
"""

from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.ledger import entries as e
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.voter import next_vote
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.storage.store import Store
from tests.ledger.desk import FRAMING, NAMES, identities
from tests.protocol.making import written
from tests.protocol.making.spellings import WEAK
from tests.protocol.states import plain
from tests.protocol.steps import final_of, outcome, signed_both

ANN, BEN, CY, DEE = range(4)
STRANGER = identities(1, first=9)[0]


class Script:
    def __init__(self, seats=3, format=2, *, start=True):
        self.keys, self.log = identities(seats), []
        founding = e.found(self.keys[ANN], "Ann", r.Setup("Desk"), format)
        self.ledger = Ledger(Lineage((founding.id,)), Store.memory())
        self.take(founding.raw)
        for seat in range(1, seats):
            self.play(ANN, r.Admit(NAMES[seat], self.keys[seat].card))
        self.lobby = self.tip
        self.start = self.play(ANN, r.Start()) if start else None

    @property
    def tip(self):
        return self.ledger.tip()

    def hand(self, seat, at=None):
        node = at or self.tip
        return LocalSeat(self.ledger, node, self.ledger.states.after(node), self.keys[seat], seat)

    def take(self, raw, why=None, flaw=None, *, waits=False, honest=False):
        found = outcome(self.ledger, raw)
        assert (found.get("flaw"), "waits" in found) == (flaw, waits), (why, found)
        self.log.append((raw, plain({"why": why, "honest": honest or None})))

    def write(self, seat, entry, why=None, flaw=None):
        signed = e.sign(entry, self.keys[seat])
        self.take(signed.raw, why, flaw)
        if isinstance(entry, e.Close) and not flaw:
            return self.ledger.close_of(entry)
        return self.ledger.tree.nodes.get(signed.id) or signed.id

    def play(self, seat, action, at=None, **verdict):
        """Returns the node, or the id of a ballot."""
        return self.write(seat, self.hand(seat, at).entry_for(action), **verdict)

    def duty(self, seat):
        return self.write(seat, self.hand(seat).duty())

    def carry(self, proposer, motion, *voters):
        self.play(proposer, r.Propose(motion))
        for seat in voters:
            self.play(seat, r.Vote(True))
        return self.duty(proposer)

    def spelled(self, seat, head, epoch=0, base=None, seen=None, sitting=None):
        """`base` is an epoch and a node."""
        root = sitting or self.start
        base_epoch, base = base or (None, root)
        sitting = self.ledger.tree.sittings[root.id]
        roster = self.ledger.finality.roster_after(sitting, head.place)
        fields = root.id, epoch, base.id, head.id, base_epoch, seen and seen.id, roster
        return votes.LineVote(2, self.keys[seat].key, sitting.game, *fields)

    def vote(self, seat, head, why=None, flaw=None, *, waits=False, **fields):
        raw = votes.sign(self.spelled(seat, head, **fields), self.keys[seat]).raw
        self.take(raw, why, flaw, waits=waits)

    def due(self, seat):
        return next_vote(self.ledger.tree, self.ledger.finality, self.tip, self.keys[seat].key)

    def settle(self, *seats):
        """These seats vote as honest programs do, until they have nothing to add."""
        while seat := next(([s] for s in seats or (ANN, BEN) if self.due(s)), None):
            self.take(votes.sign(self.due(*seat).vote, self.keys[seat[0]]).raw, honest=True)
        return self

    def rivals(self):
        """By one author, so that the lower id is preferred."""
        pair = [self.play(ANN, r.Tenet(text), self.start) for text in ("No magic", "No guns")]
        return sorted(pair, key=lambda node: node.id)

    def expect(self, tip, final):
        assert (self.tip.id, final_of(self.ledger)) == (tip.id, final and final.id)
        return self


def a_provisional_start():
    d = Script()
    return d.expect(d.start, None)


def a_move_becomes_final():
    d = Script()
    move = d.play(ANN, r.Tenet("No magic"))
    d.vote(ANN, move)
    d.vote(BEN, move, "certified, but seen by one", seen=move)
    d.expect(move, None).vote(ANN, move, "seen by half", seen=move)
    d.expect(move, move).vote(ANN, move, "covered, but valid", seen=d.start)
    return d


def half_of_four_have_seen():
    d = Script(4)
    move = d.play(ANN, r.Tenet("No magic"))
    for seat in ANN, BEN:
        d.vote(seat, move, seen=move)
    d.expect(move, None).vote(CY, move, "only now is it certified")
    return d.expect(move, move)


def false_votes():
    d = Script()
    low, high = d.rivals()
    sound = d.spelled(BEN, low)
    for why, flaw, changes in [
        ("another game", "other_game", {"game": bytes(32)}),
        ("a sitting that is none", "false_vote", {"sitting": low.id, "base": low.id}),
        ("in the lobby", "false_vote", {"sitting": d.lobby.id, "base": d.lobby.id}),
        ("a base beside the head", "false_vote", {"base": high.id, "base_epoch": 0}),
        ("seen beside the head", "false_vote", {"seen": high.id}),
        ("seen above the root", "false_vote", {"seen": d.lobby.id}),
        ("a base with no epoch", "false_vote", {"base": low.id}),
        ("a base from a later epoch", "false_vote", {"base": low.id, "base_epoch": 1}),
        ("a roster where none changes", "false_vote", {"roster": bytes(32)}),
    ]:
        d.take(votes.sign(replace(sound, **changes), d.keys[BEN]).raw, why, flaw)
    d.take(votes.sign(replace(sound, author=STRANGER.key), STRANGER).raw, "a stranger", "no_seat")
    d.take(votes.sign(sound, STRANGER).raw, "signed by another key", "forged")
    return d


def a_certificate_beats_turn_order():
    d = Script()
    anns, bens = d.play(ANN, r.Tenet("No magic")), d.play(BEN, r.Propose(r.Finish()), d.start)
    d.vote(BEN, bens, "one vote sways nothing")
    d.expect(anns, None).vote(CY, bens)
    return d.expect(bens, None)


def a_split_is_mended_in_the_next_epoch():
    d = Script()
    low, high = d.rivals()
    d.vote(ANN, low)
    d.vote(BEN, high)
    d.settle()
    assert d.ledger.finality.agreement(d.ledger.tree.sittings[d.start.id]).final_epoch == 1
    d.expect(low, low).vote(CY, high, "too late: epoch 1 outranks it", seen=high)
    return d.expect(low, low)


def votes_that_wait():
    d = Script()
    low, high = d.rivals()
    d.vote(ANN, high, "no majority in epoch 0 yet", epoch=1, waits=True)
    d.vote(ANN, low)
    d.vote(BEN, high)
    d.vote(BEN, high, "its base is not certified", epoch=1, base=(0, high), waits=True)
    d.expect(low, None).vote(CY, high)
    return d.expect(high, None)


def a_vote_backs_nothing_above_its_base():
    d = Script()
    stem = d.play(ANN, r.Tenet("No magic"))
    d.settle()
    low, high = sorted((d.play(BEN, r.Tenet(t), stem) for t in "AB"), key=lambda node: node.id)
    for seat in ANN, BEN:
        d.vote(seat, high, seen=stem)
    d.vote(CY, low, epoch=1, base=(0, stem))
    d.vote(ANN, high, "the stem is not certified in epoch 1", epoch=1, base=(0, high))
    return d.expect(high, stem)


def seen_is_not_summed_over_epochs():
    d = Script()
    move = d.play(ANN, r.Tenet("No magic"))
    d.vote(ANN, move)
    d.vote(BEN, move, seen=move)
    d.vote(CY, move, epoch=1, base=(0, move))
    d.vote(ANN, move, epoch=1, base=(0, move), seen=move)
    return d.expect(move, None)


def a_key_signs_both():
    d = Script()
    low, high = d.rivals()
    for node, other in (high, ANN), (low, BEN):
        for seat in other, CY:
            d.vote(seat, node, seen=node)
    assert signed_both(d.ledger) == [d.keys[CY].key.hex()] and not d.due(ANN)
    return d.expect(high, high)


def a_key_goes_back_on_what_it_has_seen():
    d = Script()
    low, high = d.rivals()
    for seat in ANN, CY:
        d.vote(seat, high, seen=high)
    for seat in BEN, CY:
        d.vote(seat, low, epoch=1)
    assert signed_both(d.ledger) == [d.keys[CY].key.hex()]
    return d.expect(high, high)


def a_removal():
    d = Script().settle()
    change = d.carry(ANN, r.Remove(CY), BEN)
    later = d.play(ANN, r.Tenet("Two of us"))
    d.vote(ANN, later, "a head beyond the change", "false_vote")
    unsigned = votes.sign(replace(d.spelled(ANN, change), roster=None), d.keys[ANN])
    d.take(unsigned.raw, "it must sign the new roster", "false_vote")
    d.vote(CY, later, "by the removed", "no_seat", sitting=change)
    for seat in ANN, BEN:
        d.vote(seat, later, "the change is not final", sitting=change, seen=later, waits=True)
    return d.expect(later, d.start).settle(ANN, CY).expect(later, later)


def an_upgrade():
    d = Script(format=1, start=False)
    upgrade = d.hand(ANN).start(2)
    d.write(BEN, d.hand(BEN).start(2), "not by the host", "against_rules")
    d.write(ANN, replace(upgrade, rules_version=1), "with the old rules", "other_version")
    move = d.hand(ANN).entry_for(r.Start())
    d.write(ANN, replace(move, universalis=2), "format 2 before the upgrade", "malformed")
    d.start = d.write(ANN, upgrade)
    move = d.hand(ANN).entry_for(r.Tenet("No magic"))
    d.write(ANN, replace(move, universalis=1), "format 1 after it", "malformed")
    d.write(ANN, e.Upgrade(**d.hand(ANN).heading, rules_version=2), "twice", "malformed")
    return d.settle().expect(d.start, d.start)


def weak_keys():
    d, card = Script(2, format=1, start=False), WEAK[2] + bytes(32)
    d.play(ANN, r.Admit("Weak", card))
    d.write(ANN, d.hand(ANN).start(2), "one is seated", "weak_key")
    d.play(ANN, r.Dismiss(2))
    d.start = d.write(ANN, d.hand(ANN).start(2))
    for motion in r.Seat("Weak", card), r.Reseat(BEN, card):
        d.play(ANN, r.Propose(motion), why="one is proposed", flaw="weak_key")
    return d


def two_starts():
    d = Script()
    other = d.play(ANN, r.Start(), d.play(ANN, r.Arrange((BEN, ANN, CY)), d.lobby))
    low, high = sorted((d.start, other), key=lambda node: node.id)
    assert not d.expect(low, None).due(BEN)
    d.vote(ANN, high, "the host's vote decides", sitting=high)
    return d.expect(high, None).settle().expect(high, high)


def a_question_and_its_answers():
    d = Script(start=False)
    d.write(BEN, e.Ask(**d.hand(BEN).heading, nonce=bytes(32)), "in the lobby", "malformed")
    d.start = d.play(ANN, r.Start())
    d.settle().write(BEN, e.Ask(**d.hand(BEN).heading, nonce=bytes(32)))
    answer = d.hand(ANN).answer()
    d.write(ANN, replace(answer, to=d.keys[CY].key), "another key's votes", "false_vote")
    forged = (answer.votes[0][:-64] + bytes(64),)
    d.write(ANN, replace(answer, votes=forged), "a forged vote", "forged")
    d.write(ANN, answer)
    return d


def bidding():
    d = Script()
    for seat in ANN, BEN, CY:
        d.play(seat, r.Pass())
    d.commits = [d.play(seat, r.Bid(amount)) for seat, amount in ((ANN, 5), (BEN, 1), (CY, 9))]
    return d


def _reveal(d, seat, value, commits=()):
    key = d.ledger.sealed_round(d.tip).box.key
    salt = sealing.salt(d.keys[seat], key)
    return e.Reveal(**d.hand(seat).heading, round=key, value=value, salt=salt, commits=commits)


def a_seal():
    d = bidding()
    seal = d.hand(ANN).duty()
    d.write(ANN, _reveal(d, ANN, 5), "before the seal", "early_reveal")
    d.write(ANN, replace(seal, evidence=seal.evidence[:2]), "a bidder is lacking", "false_close")
    twin = d.play(CY, r.Bid(2))
    d.write(ANN, replace(seal, evidence=(*d.commits, twin)), "a bidder twice", "false_close")
    rival = d.write(ANN, replace(seal, evidence=(*d.commits[:2], twin)))
    sealed = d.write(ANN, seal)
    assert sealed.id != rival.id and sealed.closing == rival.closing
    for seat in ANN, BEN:
        d.vote(seat, sealed, seen=sealed)
    d.play(BEN, r.Bid(3), why="after the seal", flaw="no_such_round")
    d.play(BEN, r.CallFine(ANN, "Late"), why="play waits", flaw="against_rules")
    d.write(CY, _reveal(d, CY, 2), "the bid that the rival seal lists", "false_reveal")
    d.write(CY, _reveal(d, CY, 9, tuple(d.commits)), "it names commits", "false_reveal")
    d.reveals = [d.duty(seat) for seat in (ANN, BEN)]
    early = e.Close(**d.hand(ANN).heading, round=seal.round, evidence=tuple(d.reveals))
    d.write(ANN, early, "a reveal is lacking", "false_close")
    return d.expect(sealed, sealed)


def all_reveal():
    d = a_seal()
    d.duty(CY)
    assert d.duty(ANN).closing == r.BidsOpened(((ANN, 5), (BEN, 1), (CY, 9)))
    return d


def a_withheld_bid():
    d = a_seal()
    d.carry(ANN, r.Excuse((CY,)), BEN)
    assert [seat for seat, _ in d.duty(ANN).closing.withheld] == [CY]
    honest = d.settle().hand(CY).duty()
    cheaper = replace(honest, action=replace(honest.action, amount=2))
    d.write(CY, cheaper, "the bid that the seal does not list", "false_reveal")
    d.write(CY, honest)
    return d


def a_change_of_funds_gives_a_new_key():
    d = bidding()
    d.carry(ANN, r.AdjustCoins(CY, 20, take=True), BEN)
    key = d.ledger.sealed_round(d.tip).box.key
    assert key == sealing.auction_key(d.tip.id, 1)
    stale = e.Close(**d.hand(ANN).heading, round=key, evidence=tuple(d.commits))
    d.write(ANN, stale, "commits under the old key", "false_close")
    for seat in ANN, BEN:
        d.duty(seat)
    assert d.hand(CY).duty() is None
    d.play(CY, r.Bid(4))
    assert d.duty(ANN).closing == r.BidsSealed((ANN, BEN, CY))
    return d


def _dice_sealed(d, framer):
    """Ben leads the initiators, and the framer the targets. Everyone has committed."""
    everyone = range(len(d.keys))
    for action in FRAMING:
        d.play(framer, action)
    d.play(BEN, r.Obstacle(d.hand(BEN).state.stage[-1:], 2))
    d.play(framer, r.BuyDice(2))
    d.carry(framer, r.Resolve(), *(seat for seat in everyone if seat != framer))
    for seat in everyone:
        d.duty(seat)
    assert d.hand(ANN).duty() is None
    return d


def dice_sealed():
    return _dice_sealed(all_reveal(), CY).settle()


def a_roll():
    opening = (d := dice_sealed()).tip
    for seat in ANN, BEN, CY:
        d.duty(seat)
    return d.expect(d.duty(ANN), opening).settle()


def a_forfeit():
    d = dice_sealed()
    for seat in ANN, BEN:
        d.duty(seat)
    d.carry(ANN, r.Excuse((CY,)), BEN)
    assert d.duty(ANN).closing.forfeit == CY
    return d


def a_roll_in_doubt():
    d, everyone = Script(6), range(6)
    for action in r.Pass(), r.Bid(0):
        for seat in everyone:
            d.play(seat, action)
    d.duty(ANN)
    d.settle(ANN, BEN, CY, DEE)
    for seat in *everyone, ANN:
        d.duty(seat)
    _dice_sealed(d, ANN).carry(ANN, r.Excuse((5,)), BEN, CY, DEE)
    d.settle(ANN, BEN, CY, DEE)
    for seat in CY, DEE, 4, BEN, ANN:
        d.duty(seat)
    assert d.duty(ANN).closing.withheld == (5,)
    return d


def a_branch():
    d = Script()
    branch = d.play(BEN, r.Branch((BEN, CY)))
    d.ledger = Ledger(Lineage((*d.ledger.lineage.games, branch.id), branch.id), Store.memory())
    for raw, _ in d.log:
        outcome(d.ledger, raw)
    d.expect(branch, branch).vote(BEN, d.start, "of the game that was left", "other_game")
    move = d.play(BEN, r.Tenet("Two of us"))
    return d.settle(BEN, CY).expect(move, move)


SCRIPTS = (
    a_provisional_start, a_move_becomes_final, half_of_four_have_seen, false_votes,
    a_certificate_beats_turn_order, a_split_is_mended_in_the_next_epoch, votes_that_wait,
    a_vote_backs_nothing_above_its_base, seen_is_not_summed_over_epochs, a_key_signs_both,
    a_key_goes_back_on_what_it_has_seen, a_removal, an_upgrade, weak_keys, two_starts,
    a_question_and_its_answers, bidding, a_seal, all_reveal, a_withheld_bid,
    a_change_of_funds_gives_a_new_key, dice_sealed, a_roll, a_forfeit, a_roll_in_doubt, a_branch,
)  # fmt: skip


def cases():
    made, whole = {}, {}
    for script in SCRIPTS:
        d, name = script(), script.__name__.replace("_", " ")
        lineage = d.ledger.lineage
        ledger = Ledger(lineage, Store.memory())
        steps = [notes | outcome(ledger, raw) | written(raw) for raw, notes in d.log]
        case = made[name] = {"games": [id.hex() for id in lineage.games]}
        case |= {"anchor": lineage.anchor.hex()} if lineage.anchor else {}
        if stems := [other for other, its in whole.items() if steps[: len(its)] == its]:
            case["extends"] = max(stems, key=lambda other: len(whole[other]))
        case["signed_both"] = signed_both(ledger)
        case["steps"] = steps[len(whole.get(case.get("extends"), ())) :]
        whole[name] = steps
    return made
