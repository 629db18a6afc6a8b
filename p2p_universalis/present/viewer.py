"""One screen at a table: whose seat it shows, in which language, and who else shares it."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from types import GeneratorType
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from p2p_universalis import commands, rules
from p2p_universalis.present.answers import Answer, refusal, refused
from p2p_universalis.present.intents import SendCard, TickDraw
from p2p_universalis.present.parts import CardForm
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Notice, Standing, TableRefusal
from p2p_universalis.words.i18n import language, speaking
from p2p_universalis.words.table import at_the_laptop, cannot_pass


class _HasLanguage(Protocol):
    @property
    def language(self) -> str | None: ...


P = ParamSpec("P")
T = TypeVar("T")
V = TypeVar("V", bound=_HasLanguage)

_TYPING_PAUSE_SECONDS = 3.0
_BY_THE_PROGRAM = (K.ADMIT, K.SEAT, K.DISCLOSE, K.BRANCH)
"""No form can ask for the keys that these need: people come in by a code, and branch by /branch."""


class Viewer:
    """With `only`, the screen belongs to that seat. Otherwise the laptop's seats take turns."""

    def __init__(
        self, session: Session, only: SeatView | None = None, *, on_phone: bool = False
    ) -> None:
        self.session, self.only = session, only
        self.on_phone = on_phone
        """It is never advised to do what only the laptop can."""
        self.view = only or session.view
        """The seat that has the keyboard."""
        self.table = self.view.table
        self.declined_branches: set[str] = set()
        self.recap_offered_at: int | None = None
        """How long the story was when the player came back to it."""
        self.welcomed = False
        self.notices_told = 0
        self.held_until: float | None = None
        """The keyboard is due to pass on, but stays till then with someone who is typing."""
        self.played = 0
        """How many moves were made from this screen."""
        self.pointed: dict[int | None, tuple[int, int]] = {}
        """By seat: the card last touched, and the number of moves then."""
        self.ticks: dict[tuple[int | None, int], dict[TickDraw, rules.Draw | rules.DrawFact]] = {}
        """By seat and complication: what is ticked on the board."""
        self.unsaid: dict[SeatView, str] = {}
        """Half-written remarks, which outlast the screen that they were typed on."""
        self.unsent_answers: dict[tuple[int | None, str], dict[str, Any]] = {}
        """What was written in a form, by the seat and the form's title."""
        self.unsent_cards: dict[tuple[int | None, int | None, str], SendCard] = {}
        """By the seat, the component, and the draft that the card was begun from."""
        self.open_card: tuple[SeatView, CardForm, int, int] | None = None
        """With its writer and the cursor's row and column, if its screen was taken down."""
        self.writing = ""
        """The purpose of the text box, if it was in use when its screen was taken down."""
        self._typed_at = 0.0
        self._auction: int | None = None
        self._followed: object = None
        self._asked_to_bid: object = None
        self._kept: dict[str, tuple[object, Any]] = {}

    @property
    def state(self) -> rules.State:
        return self.table.state

    @property
    def seat(self) -> int | None:
        return self.view.seat

    @property
    def views(self) -> list[SeatView]:
        return [self.only] if self.only else self.session.views

    @property
    def seats(self) -> list[int]:
        """The seats that this keyboard can play."""
        return [view.seat for view in self.views if view.seat is not None]

    @property
    def shared(self) -> bool:
        """Whether several players read this screen, so that bids must be hidden."""
        return len(self.seats) > 1

    @property
    def takes_friends(self) -> bool:
        over = self.state.phase is rules.Phase.ENDED
        return self.only is None and self.seat is not None and not over

    @property
    def notices(self) -> list[Notice]:
        if self.only:
            return self.only.notices
        phones = self.session.info.phones
        return [each for each in self.table.notices if not (each.to and phones.serves(each.to))]

    @property
    def language(self) -> str | None:
        return self.view.language

    def speaking(self) -> AbstractContextManager[None]:
        return speaking(self.view.language)

    def kept(self, name: str, depends_on: object, make: Callable[[], T]) -> T:
        """What `make` returned last time, unless `depends_on`, the seat or the language differ."""
        with self.speaking():
            key = depends_on, self.seat, language()
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        made: T = self._kept[name][1]
        return made

    # Playing

    @property
    def offers(self) -> Mapping[K, rules.Offer]:
        """What can be begun from a button. It stays the same object until something changes."""

        def make() -> tuple[rules.State, rules.OpenOffers]:
            # Holding on to the state keeps its id from being used again.
            return self.state, self.view.offers_by_kind(without=_BY_THE_PROGRAM)

        return self.kept("offers", (id(self.state), bool(self.table.rewind)), make)[1]

    def price(self, action: rules.Action) -> rules.Price | None:
        """None if it would be refused."""
        cost = self.view.quote(action)
        return cost if isinstance(cost, rules.Price) else None

    @property
    def away(self) -> list[int]:
        """Who is not connected. By file nobody ever is, so there nobody counts as away."""
        if not self.session.online or self.session.folder:
            return []
        online = self.table.online
        return [seat for seat in self.state.order if seat not in online]

    def vote_warning(self, action: rules.Action, view: SeatView | None = None) -> str:
        """Empty unless this opens a vote that those who are connected could not carry."""
        view, state = view or self.view, self.state
        if view.seat is None or not isinstance(action, rules.Propose | rules.CallFine):
            return ""
        if not (away := self.away) or not (lacking := _lacking(state, view.seat, action, away)):
            return ""
        with speaking(view.language):
            return cannot_pass(lacking, state)

    def play(self, action: rules.Action, view: SeatView | None = None) -> Answer:
        """`view` is whoever began the move: the keyboard may pass on while a form is open."""
        view, made = view or self.view, self.state.statements[-1:]
        warning = self.vote_warning(action, view)
        if (why := view.submit(action)) is None:
            self.played += 1
            self._typed_at = 0.0
            if warning:
                return Answer(text=warning)
            if isinstance(action, rules.Undo) and isinstance(made[0].action, rules.Action):
                return Answer(returned=self._as_typed(made[0].action, view))
        return self._answer(why, view)

    def _as_typed(self, action: rules.Action, view: SeatView) -> str:
        """Empty for a move with no words of the player's own."""
        if isinstance(action, rules.Tenet) and self.state.era is rules.Phase.TENETS:
            return action.text
        if not any(getattr(action, field, "") for field in ("text", "role", "why", "new", "facts")):
            return ""
        with speaking(view.language):
            return commands.write(action, self.state)

    def say(self, text: str) -> Answer:
        return self._answer(self.view.say(text), self.view)

    def set_typing(self, typing: bool) -> None:
        """Call on each keystroke, and with False once the text is sent."""
        self._typed_at = time.time() if typing else 0.0
        self.view.set_typing(typing)

    def _answer(self, why: object, view: SeatView) -> Answer:
        if why is None:
            return Answer()
        joining = view.standing is Standing.JOINING
        with speaking(view.language):
            if self.on_phone and why is TableRefusal.REWIND:
                return refusal(why, at_the_laptop(self.session.view.name))
            return refused(view.standing if joining else why, self.state, view.seat)

    # Sharing the keyboard

    def sit(self, seat: int) -> bool:
        """Pass the keyboard on request. Returns whether the seat is one of its own."""
        if seat not in self.seats:
            return False
        self._pass_to(seat)
        self._typed_at = 0.0
        self._followed = self._moment()
        return True

    @contextmanager
    def as_seat(self, seat: int) -> Iterator[None]:
        """For one move out of turn, by somebody who leaves the keyboard where it is."""
        holder = self.view
        self._pass_to(seat)
        try:
            with self.speaking():
                yield
        finally:
            self.view = holder

    def keep_a_seat(self) -> None:
        """If the player at the keyboard has no seat, pass it to one who has."""
        if self.seat is None and self.seats:
            self._pass_to(self.seats[0])

    def follow_turn(self) -> None:
        """Pass the keyboard to whoever must act.

        A player who took it out of turn keeps it until they have played, or another is awaited.
        Another laptop's move never takes it in the middle of a word.
        """
        self.held_until = None
        self.keep_a_seat()
        if self.shared and (moment := self._moment()) != self._followed:
            # Bids go round from the first seat, whoever made the move that opened the auction.
            auction = self.state.scene_number if self.state.phase is rules.Phase.BIDDING else None
            opening = auction is not None and auction != self._auction
            if (awaited := moment[1]) and (self.seat not in awaited or opening):
                if self._hold_for_typing():
                    return
                self._pass_to(awaited[0])
            self._followed, self._auction = moment, auction if opening else self._auction

    @property
    def bids_in_company(self) -> bool:
        """Whether the player at the keyboard must bid now, with others able to see."""
        return self.state.phase is rules.Phase.BIDDING and self.view.awaited and self.shared

    def new_hidden_bid(self) -> bool:
        """True once for each such bid: a player who puts it off may have something else to do."""
        moment = self.state.scene_number, self.seat
        if not self.bids_in_company or moment == self._asked_to_bid or self._hold_for_typing():
            return False
        self._asked_to_bid = moment
        return True

    def _hold_for_typing(self) -> bool:
        free_at = self._typed_at + _TYPING_PAUSE_SECONDS
        self.held_until = free_at if time.time() < free_at else None
        return self.held_until is not None

    def _moment(self) -> tuple[int, list[int]]:
        seats = self.seats
        return self.played, [seat for seat in self.table.awaited if seat in seats]

    def _pass_to(self, seat: int) -> None:
        self.view = next(view for view in self.views if view.seat == seat)


def _lacking(
    state: rules.State, seat: int, call: rules.Propose | rules.CallFine, away: list[int]
) -> list[int]:
    """Those of `away` whom the vote would wait for. Nobody, if it can pass without them."""
    if isinstance(call, rules.CallFine):
        return [each for each in away if each in state.active]
    opened = rules.apply(state, seat, call)
    if not isinstance(opened, rules.Accepted) or not (votes := rules.votes(opened.state)):
        return []
    agreed, _against = rules.tally(opened.state, votes[0])
    lacking = [each for each in away if each not in agreed]
    spare = 0 if votes[0].unanimous else len(state.order) - state.majority
    return lacking if len(lacking) > spare else []


def for_viewer(present: Callable[Concatenate[V, P], T]) -> Callable[Concatenate[V, P], T]:
    """Make a function, or a generator, speak the language of its first argument."""

    def lazily(code: str | None, items: Iterator[Any]) -> Iterator[Any]:
        while True:
            with speaking(code):
                if (item := next(items, None)) is None:
                    return
            yield item

    @wraps(present)
    def spoken(viewer: V, /, *arguments: P.args, **options: P.kwargs) -> T:
        with speaking(viewer.language):
            made = present(viewer, *arguments, **options)
        return cast(T, lazily(viewer.language, made)) if isinstance(made, GeneratorType) else made

    return spoken
