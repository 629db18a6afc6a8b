"""The action bar: the likeliest of what is legal now, with prices."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.tui.table.actions.actor import Actor, price_tag
from p2p_universalis.tui.table.actions.steps import backing, vote_label
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Sheet
from p2p_universalis.tui.widgets.text import MUTED, PRICE, joined, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import offer_help, offer_name, price

KEYS = {K.PASS: "F5", K.INTERRUPT: "F6", K.CHALLENGE: "F8"}

_TELLING = (
    K.CHARACTER, K.TRAIT, K.EVENT, K.NAME, K.CONFLICT, K.END, K.TAKE, K.CHALLENGE, K.UNDO,
    K.OBSTACLE, K.DIALOGUE, K.PROP, K.ENTER, K.NEW_PLACE, K.FACT, K.ELIMINATE,
)  # fmt: skip
_LIKELY: dict[Phase, tuple[K, ...]] = {
    Phase.LOBBY: (K.START, K.ARRANGE, K.DISMISS),
    Phase.TENETS: (K.TENET, K.PASS, K.RULE, K.CHALLENGE, K.UNDO),
    Phase.BIDDING: (K.BID, K.CHALLENGE),
    Phase.FRAMING: (K.NAME, K.TRAIT, K.UNDO, K.CHALLENGE, K.END),
    Phase.SCENE: (K.PASS, K.INTERRUPT, *_TELLING),
    Phase.CHALLENGE: (K.STAKE, K.PASS, K.CONCEDE, K.WITHDRAW, K.ESCALATE, K.DISALLOW),
    Phase.VOTE: (K.VOTE, K.WITHDRAW),
    Phase.COMPLICATION: (
        K.SIDE, K.DRAW, K.DICE, K.RESOLVE, K.PASS, K.INTERRUPT, K.DRAW_FACT, K.TRAIT, K.CHALLENGE,
        K.CALL_OFF,
    ),
    Phase.ROLLING: (K.ROLL,),
    Phase.OUTCOME: (K.PASS, K.EVENT, K.TRAIT, K.FLAW, K.ELIMINATE, K.UNTRAIT, K.EXIT, *_TELLING),
    Phase.ENDED: (),
}  # fmt: skip
_LEADING = (K.START, K.BID, K.ROLL, K.RETURN)


def likely(phase: Phase) -> tuple[K, ...]:
    return tuple(dict.fromkeys((K.RETURN, *_LIKELY[phase], K.DISALLOW)))


def face(name: str, cost: str = "", key: str = "") -> Content:
    return joined(plain(key, MUTED), name, plain(cost, PRICE), by=" ")


def offer_button(actor: Actor, kind: K, name: str = "", *, primary: bool = False) -> Button:
    offer = actor.offers[kind]
    text = face(name or offer_name(kind), price_tag(offer.price), KEYS.get(kind, ""))
    tip = f"{offer_help(kind)} ({price(offer.price)})"
    return Button(text, partial(actor.start, kind), kind, primary, tip)


class ActionBar(Sheet):
    def __init__(self, actor: Actor, open_menu: Callable[[], None]) -> None:
        super().__init__("bar")
        self._actor, self._open_menu = actor, open_menu
        self._shown: object = None

    def follow(self, extras: list[Button], lines: int) -> None:
        offers = self._actor.offers
        state, prices = self._actor.state, [(kind, offer.price) for kind, offer in offers.items()]
        shown = prices, state.phase, state.rounds, state.challenge, [b.text for b in extras], lines
        if shown == self._shown:
            return
        self._shown = shown
        more = Button(face(_("More…"), key="F2"), self._open_menu, "more")
        offered = list(self._offered())
        self.show([Buttons([*offered[:4], *extras, *offered[4:], more], most=lines)])

    def _offered(self) -> Iterator[Button]:
        actor, state = self._actor, self._actor.state
        for kind in filter(actor.offers.__contains__, likely(state.phase)):
            if kind in (K.VOTE, K.STAKE):
                yield from answers(actor, kind)
            else:
                yield offer_button(actor, kind, primary=kind in _LEADING)


def answers(actor: Actor, kind: K) -> Iterator[Button]:
    """A button for each side of the vote or the stake, if one is on offer."""
    state = actor.state
    if kind not in actor.offers:
        return
    if kind is K.VOTE:
        for yes in (True, False):
            vote = partial(actor.play, rules.Vote(yes))
            yield Button(plain(vote_label(state, yes)), vote, (kind, yes), primary=True)
    else:
        for party in rules.Party:
            stake = partial(actor.start, kind, partial(_backs, party))
            yield Button(plain(backing(state, party)), stake, (kind, party), primary=True)


def _backs(party: rules.Party, stake: rules.Stake) -> bool:
    return stake.party is party
