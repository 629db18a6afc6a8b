"""Whoever was away while the roster changed is shown proof of it, and nothing else counts."""

import msgspec
import pytest
from msgspec.structs import replace

from p2p_universalis import bundles, rules
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.chain import ChangeProof
from p2p_universalis.network.links.chains import MAX_CHAIN
from p2p_universalis.table import game_loop
from p2p_universalis.table.founding import new_identity
from p2p_universalis.table.roster_chain import MAX_PROOFS
from p2p_universalis.table.values import Standing
from tests.cli.laptops import laptops_in
from tests.table.party import agree, alone, play, until


async def carry(sessions):
    await until(lambda: all(s.table.state.phase == "vote" for s in sessions))
    for session in sessions:
        session.view.submit(rules.Vote(True))  # The last may find it carried.
    await until(lambda: all(s.table.state.phase != "vote" for s in sessions))
    await agree(sessions)


async def seat(party, sessions, name):
    newcomer = await party.join(sessions[0], name)
    await carry(sessions)
    await agree([*sessions, newcomer])
    return newcomer


async def started(party):
    sessions = await party.gather()
    await play(sessions, sessions[0], rules.Start())
    return sessions


async def test_a_returning_player_catches_up_from_newcomers_alone(party):
    ann, ben, cy = await started(party)
    await cy.close()
    dee = await seat(party, [ann, ben], "Dee")
    eve = await seat(party, [ann, ben, dee], "Eve")
    for session in ann, ben, eve:
        await session.close()
    cy = await party.reopen(cy)
    await agree([cy, dee])
    assert cy.table.online == dee.table.online == {2, 3}
    assert cy.view.standing is dee.view.standing is Standing.SEATED


async def test_a_player_removed_while_away_is_told_by_a_newcomer_and_gets_nothing(party):
    ann, ben, cy = await started(party)
    await cy.close()
    dee = await seat(party, [ann, ben], "Dee")
    await play([ann, ben, dee], ann, rules.Propose(rules.Remove(2)))
    await carry([ann, ben, dee])
    for session in ann, ben:
        await session.close()
    cy = await party.reopen(cy)
    held = cy.table.exchange.count
    await until(lambda: cy.view.standing is Standing.GONE)
    assert (cy.table.online, cy.table.exchange.count) == ({2}, held)
    assert (await alone(party, cy)).view.standing is Standing.GONE


async def test_a_removal_that_is_only_proven_is_fetched_from_the_removed(party, monkeypatch):
    monkeypatch.setattr(game_loop, "PROOF_PATIENCE", 0.1)
    ann, ben, cy = table = await started(party)
    await play(table, ben, rules.Propose(rules.Remove(1)))
    await cy.close()
    assert ann.view.submit(rules.Vote(True)) is None
    await until(lambda: all(len(loop(s).chain.rosters()[-1]) == 2 for s in (ann, ben)))
    cy = await alone(party, cy)
    loop(cy).take_chain(loop(ann).chain.show(cy.view.key, loop(cy).chain.sitting))
    assert cy.view.say("Not for the removed.") is None
    await ann.close()
    assert len(cy.table.state.order) == 3
    cy = await party.reopen(cy)
    await until(lambda: cy.table.state.order == (0, 2) and cy.table.settled == ben.table.settled)
    await cy.close()
    assert not ben.table.talk()


async def test_a_player_who_missed_the_start_is_not_taken_for_a_firewall_or_a_removal(party):
    """A lobby has no final roster from which a chain could lead."""
    ann, cy = await party.gather(("Ann", "Cy"))
    await cy.close()
    ben = await party.join(ann, "Ben")
    await until(lambda: ben.view.seat)
    await play([ann, ben], ann, rules.Start())
    await ann.close()
    cy = await party.reopen(cy)
    mesh = ben._network.mesh
    await until(lambda: cy.view.identity.key in mesh._waiting_at)
    await until(lambda: cy.view.identity.key in mesh._mdns.directory.heard_since({}))
    assert (ben.seen, ben.view.standing) == (set(), Standing.SEATED)


class Away:
    """Ann's laptop holds a majority, and changes the roster while Cy and Dee hear nothing."""

    async def begin(self, laptops):
        self.laptops = laptops
        self.ann, self.cy, self.dee = table = await laptops.table("Ann", "Cy", "Dee")
        for name in "Ben", "Bo":
            await self.ann.add_seat(name)
            await self.exchange(table)
            for session in table:
                self.vote(session)
            await self.exchange(table)
        assert self.cy.table.settled == self.cy.table.length - 1
        assert len(self.cy.table.state.order) == 5

    async def exchange(self, table):
        for sender in table * 2:
            await self.laptops.send(sender, *(other for other in table if other is not sender))

    def vote(self, session):
        for view in session.views:
            if view.state.phase == "vote":
                view.submit(rules.Vote(True))
        session.table.exchange.finish()

    async def seat(self, name):
        view = await self.ann.add_seat(name)
        self.vote(self.ann)
        assert view.seat
        return view.identity

    def remove(self, seat):
        assert self.ann.view.submit(rules.Propose(rules.Remove(seat))) is None
        self.vote(self.ann)

    def shown(self, by, to):
        return loop(by).chain.show(to.view.identity.key, loop(to).chain.sitting)

    def signed(self, proof, **changes):
        """The proof's votes, changed and truly signed by their authors."""
        own = {identity.key: identity for identity in self.ann.table.exchange.identities}
        cast = (votes.read(raw).vote for raw in proof.votes)
        return tuple(votes.sign(replace(v, **changes), own[v.author]).raw for v in cast)


def loop(session):
    return session.table.game_loop


@pytest.fixture
async def away(tmp_path):
    async with laptops_in(tmp_path) as laptops:
        await (away := Away()).begin(laptops)
        yield away


async def test_a_proven_roster_decides_links_only_and_is_passed_on(away):
    ann, cy, dee = away.ann, away.cy, away.dee
    eve, before = await away.seat("Eve"), cy.table.tip_id
    away.remove(dee.view.seat)
    loop(cy).take_chain(away.shown(ann, cy))
    await cy.close()
    cy = await away.laptops.open(cy.seat)
    assert loop(cy).roster.admitted == loop(ann).roster.admitted
    assert eve.key in loop(cy).roster.admitted
    assert dee.view.identity.key not in loop(cy).roster.admitted
    assert (cy.table.tip_id, len(cy.table.state.order)) == (before, 5)

    loop(dee).take_chain(away.shown(cy, dee))
    assert (dee.view.standing, cy.view.standing) == (Standing.GONE, Standing.SEATED)

    flo = await away.seat("Flo")
    await bundles.import_into(cy, await bundles.write(ann, away.laptops.stick))
    assert flo.key in loop(cy).roster.admitted
    assert len(loop(cy).chain.rosters()) == 1


async def test_a_long_chain_comes_in_parts_that_fit_and_never_leads_back(away):
    ann, cy = away.ann, away.cy
    for letter in "EFGHJKL":
        await away.seat(f"Player {letter}")
    for letter in "MN":
        away.remove(ann.table.state.order[-1])
        await away.seat(f"Player {letter}")
    parts = []
    while loop(cy).chain.sitting != loop(ann).chain.sitting and len(parts) < 3:
        parts.append(away.shown(ann, cy))
        loop(cy).take_chain(parts[-1])
    proofs = [msgspec.json.decode(part, type=list[ChangeProof]) for part in parts]
    assert list(map(len, proofs)) == [MAX_PROOFS, 11 - MAX_PROOFS]
    largest = max(len(msgspec.json.encode(proof)) for proof in proofs[1])
    assert MAX_PROOFS * largest < MAX_CHAIN
    for replayed in parts:
        loop(cy).take_chain(replayed)
        assert loop(cy).roster.admitted == loop(ann).roster.admitted

    loop(away.dee).take_chain(msgspec.json.encode([*proofs[0], proofs[1][0]]))
    assert len(loop(away.dee).chain.rosters()) == 1


async def test_a_false_chain_changes_nothing(away):
    ann, cy, stranger = away.ann, away.cy, new_identity()
    await away.seat("Eve")
    away.remove(away.dee.view.seat)
    true, second = msgspec.json.decode(away.shown(ann, cy), type=list[ChangeProof])
    first, *rest = true.votes
    keys = (*true.keys, stranger.key)
    resigned = away.signed(true, roster=votes.roster_digest(keys))
    unsigned = tuple(new[:-64] + old[-64:] for new, old in zip(resigned, true.votes, strict=True))
    outsider = votes.sign(replace(votes.read(first).vote, author=stranger.key), stranger).raw
    false_votes = {
        "a minority": rest,
        "one vote twice": (rest[0], *rest),
        "an outsider's vote": (outsider, *rest),
        "two epochs": (away.signed(true, epoch=7)[0], *rest),
        "too few have seen it": (away.signed(true, seen=None)[0], *rest),
        "another game": away.signed(true, game=bytes(32)),
        "another sitting": away.signed(true, sitting=bytes(32)),
        "no votes at all": (b"{}" * 40, *rest),
    }
    chains = {why: [replace(true, votes=tuple(raws))] for why, raws in false_votes.items()} | {
        "a key added": [replace(true, keys=keys)],
        "forged signatures": [replace(true, keys=keys, votes=unsigned)],
        "another change": [replace(true, change=bytes(32))],
        "a gap": [second],
        "a later proof relabelled": [replace(second, sitting=true.sitting)],
        "a repeat": [true, true],
        "a bad end": [true, replace(second, keys=keys)],
    }
    shown = {why: msgspec.json.encode(chain) for why, chain in chains.items()}
    shown |= {"empty": b"", "nested": b"[" * 60_000, "no list": b"{}"}
    before = loop(cy).chain.sitting, loop(cy).roster.admitted
    for why, chain in shown.items():
        loop(cy).take_chain(chain)
        assert (loop(cy).chain.sitting, loop(cy).roster.admitted) == before, why
    loop(cy).take_chain(msgspec.json.encode([replace(true, votes=away.signed(true))]))
    assert loop(cy).chain.sitting == true.change

    assert loop(ann).chain.show(stranger.key, before[0]) == b"[]"


async def test_a_seat_that_is_only_proven_is_still_joining(away):
    ann, cy = away.ann, away.cy
    friend = await cy.add_seat("Eve")
    await away.laptops.send(cy, ann)
    away.vote(ann)
    loop(cy).take_chain(away.shown(ann, cy))
    assert friend.identity.key in loop(cy).roster.admitted
    assert friend.standing is Standing.JOINING
    await away.laptops.send(ann, cy)
    assert friend.standing is Standing.SEATED
