"""Words for bidding, and for framing and ending a scene."""

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind
from p2p_universalis.rules import events as ev
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Line
from p2p_universalis.words.wording import (
    NP_,
    OfferWords,
    Wording,
    bought,
    detail,
    heading,
    noted,
    said,
)

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.BID: OfferWords(NP_("offer", "Bid"),
        N_("Bid in secret for the right to frame the next scene."),
        NP_("price", "paid only if it wins")),
    OfferKind.NEW_PLACE: OfferWords(NP_("offer", "New place"),
        N_("Create a place, and set the scene there.")),
    OfferKind.KNOWN_PLACE: OfferWords(NP_("offer", "Known place"),
        N_("Set the scene in a place that the story has.")),
    OfferKind.TIME: OfferWords(NP_("offer", "Set the time"),
        N_("Now is free, the past costs a coin, the future a coin to each other player.")),
    OfferKind.CONTINUE: OfferWords(NP_("offer", "Continue last scene"),
        N_("Continue the scene just ended, with its cast.")),
    OfferKind.RESUME: OfferWords(NP_("offer", "Resume a scene"),
        N_("Go back to a finished scene.")),
    OfferKind.TITLE: OfferWords(NP_("offer", "Scene title"),
        N_("Give the scene that you framed a title.")),
    OfferKind.END: OfferWords(NP_("offer", "End scene"), N_("End the scene that you framed.")),
    OfferKind.FADE: OfferWords(NP_("offer", "Fade scene"),
        N_("End the scene so that nobody can go back to it.")),
    OfferKind.FINISH: OfferWords(NP_("offer", "End the game"), N_("Propose to end the game.")),
}
# fmt: on


def _bids(event: ev.BidsRevealed) -> list[Line]:
    bids = ", ".join(f"{who.name} {amount}" for who, amount in event.bids)
    if event.tie:
        template = _("Bids: {bids}. The tie goes to {who}, who frames with a budget of {budget}.")
    else:
        template = _("Bids: {bids}. {who} frames with a budget of {budget}.")
    withheld = _(
        "{who} has not opened a sealed bid, and cannot spend until it is opened or forgiven."
    )
    void = _("The bid of {who} could not win: it was too high to pay, or its bidder was away.")
    return [
        heading(pgettext("heading", "Scene {number}").format(number=event.scene)),
        said(event, template, bids=bids, who=event.framer),
        *(said(event, withheld, who=who) for who in event.withheld),
        *(said(event, void, who=who) for who in event.void),
    ]


def _time_set(event: ev.TimeSet) -> Line:
    when = terms.when_name(event.when)
    if not event.text:
        return bought(event.by, pgettext("story", "Time: {fact}"), when)
    return bought(event.by, pgettext("story", "Time: {when}, {fact}"), event.text, when=when)


def _followed(event: ev.SceneFollowed) -> Line:
    template = _("Back to scene {number}") if event.resumed else _("Scene {number} goes on")
    stage = ", ".join(thing.label for thing in event.stage)
    return bought(event.by, template + (": {fact}" if stage else ""), stage, number=event.scene)


def _ended(event: ev.SceneEnded) -> Line:
    if event.faded:
        return said(event, _("{who} fades scene {number}: nobody can go back to it."))
    return said(event, _("{who} ends scene {number}."))


WORDING = Wording(
    _OFFERS,
    events={
        ev.BiddingOpened: N_("Bidding opens for scene {number}."),
        ev.BidSealed: lambda event: detail(event, _("{who} has sealed a bid.")),
        ev.AuctionSealed: lambda event: detail(event, _("The bids of {bidders} are sealed.")),
        ev.BidsRevealed: _bids,
        ev.PlaceChanged: lambda e: bought(e.by, pgettext("story", "Place: {fact}"), e.place.label),
        ev.TimeSet: _time_set,
        ev.SceneFollowed: _followed,
        ev.Titled: lambda e: noted(e.by, _("The scene is called “{text}”"), e.text),
        ev.Framed: lambda event: detail(event, _("Scene {number} is framed.")),
        ev.SceneEnded: _ended,
        ev.GameEnded: lambda event: heading(pgettext("heading", "The end")),
    },
    motions={
        rules.Finish: lambda motion: pgettext("motion", "end the game"),
    },
)
