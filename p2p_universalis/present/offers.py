"""What a viewer can do now: the likeliest of it as buttons, and all of it with prices."""

from collections.abc import Iterator

from p2p_universalis import rules
from p2p_universalis.commands import LocalName, forms
from p2p_universalis.present.intents import Begin, Destination, Open, Play, Serve
from p2p_universalis.present.parts import Control, Paragraph
from p2p_universalis.present.text import listing, muted, names, strong, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role
from p2p_universalis.words.offers import offer as priced_name
from p2p_universalis.words.offers import offer_help, offer_name, price

_TELLING = (
    K.CHARACTER, K.TRAIT, K.EVENT, K.NAME, K.CONFLICT, K.END, K.TAKE, K.CHALLENGE, K.UNDO,
    K.OBSTACLE, K.DIALOGUE, K.PROP, K.ENTER, K.NEW_PLACE, K.FACT, K.ELIMINATE, K.CARD, K.SPEND,
)  # fmt: skip
_LIKELY: dict[Phase, tuple[K, ...]] = {
    Phase.LOBBY: (K.START, K.ARRANGE, K.DISMISS),
    Phase.TENETS: (K.TENET, K.PASS, K.CARD, K.RULE, K.CHALLENGE, K.UNDO),
    Phase.BIDDING: (K.BID, K.CHALLENGE),
    Phase.FRAMING: (K.NAME, K.TRAIT, K.UNDO, K.CHALLENGE, K.END),
    Phase.SCENE: (K.PASS, K.INTERRUPT, *_TELLING),
    Phase.CHALLENGE: (K.STAKE, K.PASS, K.CONCEDE, K.REWORD, K.WITHDRAW, K.ESCALATE, K.DISALLOW),
    Phase.VOTE: (K.VOTE, K.WITHDRAW),
    Phase.COMPLICATION: (
        K.SIDE, K.DRAW, K.DICE, K.RESOLVE, K.PASS, K.INTERRUPT, K.DRAW_FACT, K.TRAIT, K.CHALLENGE,
        K.UNVEIL, K.AIM, K.CALL_OFF,
    ),
    Phase.ROLLING: (K.ROLL,),
    Phase.OUTCOME: (K.PASS, K.EVENT, K.TRAIT, K.FLAW, K.ELIMINATE, K.UNTRAIT, K.EXIT, *_TELLING),
    Phase.ENDED: (),
}  # fmt: skip
_LEADING = (K.START, K.BID, K.ROLL, K.RETURN)
_BEFORE_THE_EXTRAS = 4


def likely(phase: Phase) -> tuple[K, ...]:
    return tuple(dict.fromkeys((K.RETURN, *_LIKELY[phase], K.DISALLOW)))


def price_tag(cost: rules.Price | None) -> str:
    """A price where there is little room. A star points to a tenet."""
    if cost is None or not (cost.total or cost.house_rule):
        return ""
    return f"{cost.total}¢" + "*" * bool(cost.house_rule)


def offer_button(offer: rules.Offer, *, primary: bool = False) -> Control:
    kind, cost = offer.kind, offer.price
    tip = f"{offer_help(kind)} ({price(cost)})"
    return Control(text(offer_name(kind)), Begin(kind), price_tag(cost), tip, primary)


@for_viewer
def buttons(viewer: Viewer) -> list[Control]:
    """The likeliest first. The last one opens the menu, so it must always be shown."""
    state = viewer.state
    prices = [(kind, offer.price) for kind, offer in viewer.offers.items()]
    depends_on = prices, state.phase, state.rounds, state.challenge
    offered = viewer.kept("buttons", depends_on, lambda: list(_likeliest(viewer)))
    first, rest = offered[:_BEFORE_THE_EXTRAS], offered[_BEFORE_THE_EXTRAS:]
    return [*first, *_extras(viewer), *rest, Control(text(_("More…")), Open(Destination.MENU))]


@for_viewer
def explained(viewer: Viewer) -> list[Paragraph]:
    """Every offer with its price and what it is for, under a heading."""
    listed = [
        Paragraph(listing(strong(priced_name(each)), muted(offer_help(kind)), by=". "), item=True)
        for kind, each in viewer.offers.items()
    ]
    heading = Paragraph(text(_("Everything you can do now"), Role.HEADING))
    return [Paragraph(), heading, *listed] if listed else []


def _likeliest(viewer: Viewer) -> Iterator[Control]:
    offers = viewer.offers
    for kind in filter(offers.__contains__, likely(viewer.state.phase)):
        if kind is K.VOTE:
            yield from votes(viewer)
        elif kind is K.STAKE:
            yield from stakes(viewer)
        else:
            yield offer_button(offers[kind], primary=kind in _LEADING)


def _extras(viewer: Viewer) -> Iterator[Control]:
    phase = viewer.state.phase
    yield from way_on(viewer)
    if viewer.recap_offered_at == viewer.table.length:
        yield Control(text(_("Recap")), Open(Destination.RECAP), primary=True)
    if phase is Phase.ENDED:
        yield Control(text(_("Export the story")), Serve(LocalName.EXPORT), primary=True)
    elif phase is Phase.LOBBY and viewer.session.code:
        yield Control(text(_("Invite…")), Serve(LocalName.CODE))
    elif viewer.shared:
        yield Control(text(_("Other player")), Open(Destination.HAND_OVER))
    if phase in (Phase.LOBBY, Phase.ENDED) or not viewer.seats:
        yield Control(text(_("Back to the lobby")), Open(Destination.LOBBY))


def votes(viewer: Viewer) -> Iterator[Control]:
    for yes in (True, False) if K.VOTE in viewer.offers else ():
        label, plainly = forms.vote_label(viewer.state, yes), _("Vote yes") if yes else _("Vote no")
        yield Control(text(label), Play(rules.Vote(yes)), help=plainly, primary=True)


def stakes(viewer: Viewer) -> Iterator[Control]:
    for party in rules.Party if K.STAKE in viewer.offers else ():
        label = forms.backing(viewer.state, party)
        yield Control(text(label), Begin(K.STAKE, party=party), primary=True)


def way_on(viewer: Viewer) -> Iterator[Control]:
    """The vote to go on without those awaited, once there is a sign that they will not come."""
    table, sealing = viewer.table, viewer.view.sealing
    stalled = {*viewer.session.overdue, *(sealing.withholding if sealing else ())}
    absent = tuple(
        seat
        for seat in table.awaited
        if seat != viewer.seat and (seat in stalled or seat not in table.online)
    )
    proposal = rules.Propose(rules.Excuse(absent))
    pending = any(round.motion == proposal.motion for round in viewer.state.rounds)
    if absent and not pending and K.EXCUSE in viewer.offers and viewer.price(proposal) is not None:
        label = _("Vote to go on without {names}").format(names=names(viewer.state, absent))
        yield Control(text(label), Play(proposal))
