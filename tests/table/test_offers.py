"""What the table shows between a reveal and its close, and when a player quits."""

from p2p_universalis import rules
from p2p_universalis.table.values import TableRefusal
from tests.table.party import play, until


async def test_no_challenge_is_offered_once_a_bid_is_revealed(party):
    def offered():
        return rules.OfferKind.CHALLENGE in {offer.kind for offer in ben.view.offers()}

    party.format = 1
    everyone = ann, ben, cy = await party.scene()
    await play(everyone, ann, rules.EndScene())
    await play(everyone, cy, rules.Bid(1))
    await cy.close()
    assert ben.view.submit(rules.Bid(2)) is None and offered()
    assert ann.view.submit(rules.Bid(3)) is None
    await until(lambda: ben.table.shared_sealing.revealed)
    challenge = rules.Challenge("The scene is not over.")
    assert not offered()
    assert ben.view.quote(challenge) is ben.view.submit(challenge) is TableRefusal.BIDS_REVEALED


async def test_a_player_who_quits_is_away_not_unreachable(party):
    ann, ben = await party.bidding(("Ann", "Ben"))
    adverts, key = ann._network.mesh._mdns.directory, ben.table.exchange.sender.key
    await until(lambda: key in adverts.heard_since({}))
    unreachable = set()
    ann.table.watch(lambda: unreachable.update(ann.seen))
    await ben.close()
    await until(lambda: ann.table.online == {0} and key not in adverts.heard_since({}))
    assert not unreachable
