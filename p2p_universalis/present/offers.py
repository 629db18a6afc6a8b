"""What a viewer can do now: the likeliest of it as buttons, and all of it with prices."""

from collections.abc import Iterator

from p2p_universalis import rules
from p2p_universalis.commands import LocalName, forms
from p2p_universalis.present.intents import (
    Begin,
    Destination,
    Intent,
    Open,
    Play,
    Serve,
    Shortcut,
    VoteTogether,
)
from p2p_universalis.present.parts import Control, Paragraph
from p2p_universalis.present.text import listing, muted, names, strong, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.words.i18n import _, pgettext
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
_OUT_OF_TURN = (K.INTERRUPT, K.CHALLENGE, K.SIDE, K.CONCEDE, K.WITHDRAW)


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
    """While the game is played they are always the same twelve, in the same order.

    A move that only one phase has is on that phase's board. The last button opens the menu.
    """
    more = Control(text(pgettext("bar", "More")), Open(Destination.MENU))
    if viewer.state.phase in (Phase.LOBBY, Phase.ENDED) or not viewer.seats:
        return [*_likeliest(viewer), *_outside_play(viewer), more]
    state, offers = viewer.state, viewer.offers

    def short(label: str, intent: Intent, *kinds: K, cost: str = "") -> Control:
        enabled = any(kind in offers or others_who_may(viewer, kind) for kind in kinds)
        return Control(text(label), intent, cost, offer_help(kinds[0]), enabled=enabled)

    def usual(kind: K, cost: str = "") -> Control:
        return short(offer_name(kind), Begin(kind), kind, cost=cost)

    def make() -> list[Control]:
        interrupt = f"{state.rules.interrupt}¢" if state.rules.interrupt else ""
        clash = pgettext("bar", "Complication")
        return [
            short(offer_name(K.CARD), Shortcut("card"), K.CARD),
            short(offer_name(K.TRAIT), Shortcut("trait"), K.TRAIT, cost="1¢"),
            short(offer_name(K.EVENT), Shortcut("event"), K.EVENT, cost="1¢"),
            short(pgettext("bar", "Said aloud"), Shortcut("spend"), K.SPEND),
            short(pgettext("bar", "Take back"), Begin(K.UNDO), K.UNDO),
            short(offer_name(K.REWORD), Shortcut("mend"), K.REWORD),
            usual(K.PASS),
            usual(K.INTERRUPT, interrupt),
            short(pgettext("bar", "End scene"), Begin(K.END), K.END),
            short(clash, Shortcut("complication"), K.CONFLICT, K.OBSTACLE),
            usual(K.CHALLENGE),
            more,
        ]

    return viewer.kept("buttons", offers, make)


@for_viewer
def always(viewer: Viewer) -> list[Control]:
    """What is no move and is always within reach, the most needed last."""
    begun = viewer.state.phase is not Phase.LOBBY
    listed = (
        (viewer.shared, _("Other player"), Destination.HAND_OVER),
        (begun, pgettext("key", "Bookkeeping"), Destination.BOOKKEEPING),
        (True, pgettext("key", "Help"), Destination.HELP),
    )
    return [Control(text(label), Open(to)) for wanted, label, to in listed if wanted]


def others_who_may(viewer: Viewer, kind: K) -> list[int]:
    """Who else at this keyboard may be meant by a move that is made out of turn."""
    state = viewer.state
    if kind not in _OUT_OF_TURN or not viewer.shared:
        return []
    if kind in viewer.offers and (kind is not K.CHALLENGE or state.turn != viewer.seat):
        return []  # Whoever has the keyboard took it for this.
    others = (seat for seat in state.order if seat in viewer.seats and seat != viewer.seat)
    return [seat for seat in others if rules.first_offer(state, seat, [kind])]


def steady(viewer: Viewer, *kinds: K) -> list[Control]:
    """Buttons for a board. Those not on offer are dimmed, so that the rest keep their places."""
    state, offers = viewer.state, viewer.offers
    known = {entry.kind for entry in state.ruleset.menu}
    return [
        Control(
            text(offer_name(kind)),
            Begin(kind),
            help=offer_help(kind),
            primary=kind in _LEADING,
            enabled=kind in offers or bool(others_who_may(viewer, kind)),
        )
        for kind in kinds
        if kind in known
    ]


def way_in(viewer: Viewer, why: object) -> list[Control]:
    """An interrupt, if a move is refused only because it is another's turn."""
    early = isinstance(why, rules.Refusal) and why.reason is rules.Reason.NOT_YOUR_TURN
    offer = viewer.offers.get(K.INTERRUPT)
    return [offer_button(offer)] if early and offer else []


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
        yield offer_button(offers[kind], primary=kind in _LEADING)


def _outside_play(viewer: Viewer) -> Iterator[Control]:
    phase = viewer.state.phase
    if phase is Phase.ENDED:
        yield Control(text(_("Export the story")), Serve(LocalName.EXPORT), primary=True)
    elif phase is Phase.LOBBY and viewer.session.code:
        yield Control(text(_("Invite…")), Serve(LocalName.CODE))
    if phase is Phase.LOBBY and viewer.takes_friends:
        yield Control(text(_("Invite a phone")), Serve(LocalName.PHONES))
    yield Control(text(_("Back to the lobby")), Open(Destination.LOBBY))


def occasional(viewer: Viewer) -> Iterator[Control]:
    """What is seldom on offer, and then deserves a button whatever the phase."""
    yield from way_on(viewer)
    for kind in filter(viewer.offers.__contains__, (K.RETURN, K.DISALLOW)):
        yield offer_button(viewer.offers[kind], primary=kind in _LEADING)
    if viewer.recap_offered_at == viewer.table.length:
        yield Control(text(_("Recap")), Open(Destination.RECAP), primary=True)


def votes(viewer: Viewer) -> Iterator[Control]:
    if K.VOTE not in viewer.offers:
        return
    if len(set(viewer.seats) & set(viewer.table.awaited)) > 1:
        yield Control(text(_("All of us: yes")), VoteTogether(), primary=True)
    for yes in True, False:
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
