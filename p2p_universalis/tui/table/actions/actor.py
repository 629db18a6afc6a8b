"""Carrying an offer through its questions to a move."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from textual.screen import Screen

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Refused
from p2p_universalis.tui.table.actions.questions import Questions
from p2p_universalis.tui.table.actions.steps import STEPS, Step, core
from p2p_universalis.tui.table.stage.components import name_of, summary
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import offer_help, offer_name, price, price_in_full

if TYPE_CHECKING:
    from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog

T = TypeVar("T")
Filter = Callable[[Any], bool]
Sink = Callable[[rules.Action], str | None]
"""Takes a finished action, or returns why not."""

_BY_THE_PROGRAM = (K.ADMIT, K.SEAT, K.DISCLOSE, K.BRANCH)
"""These need keys that no form can ask for: people come in by a code, and branch by an errand."""
_KINDS = (rules.Kind.CHARACTER, rules.Kind.PROP, rules.Kind.PLACE)
_NEED_CONTROL = (K.NAME, K.TRAIT, K.FLAW, K.UNTRAIT, K.ELIMINATE, K.EXIT)


def price_tag(cost: rules.Price | None) -> str:
    """A price where there is little room. A star points to a tenet."""
    if cost is None or not (cost.total or cost.house_rule):
        return ""
    return f"{cost.total}¢" + "*" * bool(cost.house_rule)


def _unlikeliness(state: rules.State, action: Any) -> list[tuple[bool, int]]:
    """Characters come first in every list, then props, then places; the stage before the rest."""
    named = (
        *getattr(action, "targets", ()),
        getattr(action, "component", getattr(action, "source", None)),
    )
    found = (state.components.get(id or 0) for id in named)
    return [(c.controller is None, _KINDS.index(c.kind)) if c else (True, 0) for c in found]


def _applies(kind: K, component: rules.Component) -> bool:
    """Whether having control would be enough."""
    return {
        K.NAME: component.name is None,
        K.UNTRAIT: len(component.traits) > 1,
        K.EXIT: component.kind is not rules.Kind.PLACE,
    }.get(kind, True)


class Actor:
    def __init__(self, screen: Screen[Any], session: Session, passes_laptop: bool) -> None:
        self.passes_laptop = passes_laptop
        self.screen, self.session, self.table = screen, session, session.table
        self._offers: dict[K, rules.Offer] = {}
        self._offered_for: tuple[rules.State | None, int | None, bool] = None, None, False
        self._unsent: dict[Hashable, dict[str, str]] = defaultdict(dict)

    @property
    def state(self) -> rules.State:
        return self.table.state

    @property
    def offers(self) -> dict[K, rules.Offer]:
        now = self.state, self.table.me, bool(self.table.rewind)
        if now[0] is not self._offered_for[0] or now[1:] != self._offered_for[1:]:
            self._offered_for = now
            self._offers = {o.kind: o for o in self.table.offers() if o.kind not in _BY_THE_PROGRAM}
        return self._offers

    def explain(self, refused: Refused) -> str:
        from p2p_universalis.words import refusals, table

        if isinstance(refused, rules.Refusal):
            return refusals.explain(refused, self.state, self.table.me)
        return table.explain(refused)

    def send(self, action: rules.Action, seat: int | None = None) -> str | None:
        refused = self.table.submit(action, seat)
        return None if refused is None else self.explain(refused)

    def play(self, action: rules.Action, sink: Sink | None = None) -> None:
        if refused := (sink or self.send)(action):
            self.screen.notify(refused, severity="warning")

    def start(self, kind: K, where: Filter | None = None, sink: Sink | None = None) -> None:
        """Ask whatever the offer needs, then play it. `where` gets each action, or its motion."""
        offer, me = self.offers.get(kind), self.table.me
        choices = (
            [c for c in offer.choices() if not where or where(core(c.action))] if offer else []
        )
        if offer is None or me is None or not choices:
            text = _("That cannot be done now: {action}.").format(action=offer_name(kind))
            self.screen.notify(text, severity="warning")
        elif kind is K.RULE:
            self._house_rule()
        elif kind is K.ARRANGE:
            from p2p_universalis.tui.table.actions.forms import arrangements

            self.choose(offer_name(kind), arrangements(self.state), self.play)
        elif kind is K.BID and self.passes_laptop:
            self.bid_unseen(me)
        else:
            # On one laptop the keyboard may pass on while a form is open.
            sink = sink or partial(self.send, seat=me)
            choices.sort(key=lambda choice: _unlikeliness(self.state, core(choice.action)))
            if kind is K.REMOVE:  # Enter alone should not propose to remove somebody else.
                choices.sort(key=lambda choice: core(choice.action) != rules.Remove(me))
            self._narrow(self.state, me, offer, choices, STEPS.get(kind, ()), sink, where is None)

    def choose(
        self,
        title: str,
        options: Sequence[Option[T]],
        then: Callable[[T], object],
        about: str = "",
        made_of: Callable[[str], Iterable[Option[T]]] | None = None,
    ) -> None:
        from p2p_universalis.tui.widgets.chooser import Chooser

        def chosen(option: Option[T] | None) -> None:
            if option is not None:
                then(option.value)

        self.screen.app.push_screen(Chooser(title, options, about, made_of), chosen)

    def ask(self, questions: Questions, sink: Sink | None = None, *, priced: bool = True) -> None:
        from p2p_universalis.tui.table.dialogs.move_form import MoveForm

        def quote(action: rules.Action) -> str:
            cost = self.table.quote(action) if priced else None
            return price_in_full(cost) if isinstance(cost, rules.Price) else ""

        def ways(action: rules.Action) -> dict[K, Option[Callable[[], None]]]:
            return self.ways_past(action, self.table.quote(action))

        unsent = self._unsent[self.table.me, questions.title]
        self.screen.app.push_screen(MoveForm(questions, quote, sink or self.send, unsent, ways))

    def show(self, leaflet: "SheetDialog") -> None:
        def picked(run: Callable[[], object] | None) -> None:
            if run:
                run()

        self.screen.app.push_screen(leaflet, picked)

    def bid_unseen(self, seat: int) -> None:
        from p2p_universalis.tui.table.actions.questions import Number

        player = self.state.players[seat]
        label = _("Your bid, from 0 to {most}").format(most=rules.funds(self.state, seat))
        questions = Questions(
            _("Pass the laptop to {name}").format(name=player.name),
            lambda answers: rules.Bid(answers["amount"]),
            [Number("amount", label, secret=True)],
            _("Everyone else, look away. The highest bid frames the next scene and pays for it."),
            pgettext("bid", "Seal"),
        )
        self.ask(questions, partial(self.send, seat=seat), priced=False)

    def ways_around(self, component: int) -> list[Option[K]]:
        """What a player can do about a component that another controls (C9)."""
        attempts: dict[K, rules.Action] = {
            K.TAKE: rules.Take(component),
            K.CONFLICT: rules.Conflict((component,)),
            K.OBSTACLE: rules.Obstacle((component,), 1),
        }
        return [
            Option(plain(offer_name(kind)), kind, price_tag(cost), offer_help(kind))
            for kind, action in attempts.items()
            if isinstance(cost := self.table.quote(action), rules.Price)
        ]

    def ways_past(self, action: object, refused: object) -> dict[K, Option[Callable[[], None]]]:
        """The same, ready to start, for an action that was refused as another's component."""
        if not isinstance(refused, rules.Refusal) or refused.reason is not rules.Reason.NOT_YOURS:
            return {}
        if isinstance(action, rules.Sentence) and refused.part is not None:
            action = action.parts[refused.part].purchase
        for id in getattr(action, "about", None) or (getattr(action, "component", 0),):
            if id in self.state.components and (ways := self.ways_around(id)):
                return {
                    way.value: Option(way.label, partial(self.start_on, way.value, id), way.note)
                    for way in ways
                }
        return {}

    def wanting_control(self) -> list[Option[Callable[[], None]]]:
        """Purchases that are not on offer because others control all that they could be for."""
        if (me := self.table.me) is None or K.CHARACTER not in self.offers:
            return []
        found: list[Option[Callable[[], None]]] = []
        for kind in _NEED_CONTROL:
            theirs = self._controlled_by_others(self.state, me, kind, partial(self.send, seat=me))
            if theirs and kind not in self.offers:
                name = offer_name(kind)
                ask = partial(self.choose, name, theirs, lambda go: go())
                found.append(Option(plain(name), ask, _("needs control"), offer_help(kind)))
        return found

    def start_on(self, kind: K, component: int, sink: Sink | None = None) -> None:
        self.start(
            kind, lambda a: component in (getattr(a, "targets", None) or (a.component,)), sink
        )

    def not_yours(self, component: int, kind: K, sink: Sink | None = None) -> None:
        """Offer control or a complication. With control taken, go on with what was meant."""

        def go(way: K) -> None:
            self.start_on(way, component)
            now = self.state.components.get(component)
            if way is K.TAKE and now and now.controller == self.table.me:
                self.start_on(kind, component, sink)

        state = self.state
        if component not in state.components:
            return
        controller = state.components[component].controller
        about = _("{name} controls {component}, so you cannot simply change it.").format(
            name="" if controller is None else state.players[controller].name,
            component=name_of(state, component),
        )
        self.choose(name_of(state, component), self.ways_around(component), go, about)

    def _narrow(
        self,
        state: rules.State,
        me: int,
        offer: rules.Offer,
        choices: list[rules.Choice],
        steps: tuple[Step, ...],
        sink: Sink,
        fresh: bool = False,
    ) -> None:
        if not steps:
            self._finish(state, me, offer, choices[0].action, sink)
            return
        step, answers = steps[0], defaultdict(list)
        for choice in choices:
            answers[step.key(core(choice.action))].append(choice)
        options: list[Option[Callable[[], None]]] = []
        for group in answers.values():
            label = step.label(state, me, core(group[0].action))
            go_on = partial(self._narrow, state, me, offer, group, steps[1:], sink)
            label = plain(label) if isinstance(label, str) else label
            options.append(Option(label, go_on, price(group[0].price) if fresh else ""))
        if fresh and offer.kind in _NEED_CONTROL:
            options += self._controlled_by_others(state, me, offer.kind, sink)
        # A lone answer needs no asking, unless the player would then pay without having seen it.
        if len(options) == 1 and not (fresh and self._needs_no_form(state, me, offer, choices)):
            options[0].value()
        else:
            self.choose(f"{offer_name(offer.kind)} · {_(step.question)}", options, lambda go: go())

    def _controlled_by_others(
        self, state: rules.State, me: int, kind: K, sink: Sink
    ) -> list[Option[Callable[[], None]]]:
        return [
            Option(
                summary(state, component),
                partial(self.not_yours, component.id, kind, sink),
                state.players[component.controller].name,
            )
            for component in (state.components[id] for id in state.stage)
            if component.controller is not None and component.controller != me
            if _applies(kind, component) and self.ways_around(component.id)
        ]

    def _needs_no_form(
        self, state: rules.State, me: int, offer: rules.Offer, choices: list[rules.Choice]
    ) -> bool:
        from p2p_universalis.tui.table.actions.forms import questions

        return questions(state, me, offer, choices[0].action) is None

    def _finish(
        self, state: rules.State, me: int, offer: rules.Offer, action: rules.Action, sink: Sink
    ) -> None:
        from p2p_universalis.tui.table.actions.forms import questions

        if form := questions(state, me, offer, action):
            self.ask(form, sink, priced=offer.kind is not K.BID)
        else:
            self.play(action, sink)

    def _house_rule(self) -> None:
        from p2p_universalis.tui.table.actions import house_rules

        def settle(value: rules.SetRule | Questions) -> None:
            if isinstance(value, Questions):
                self.ask(value)
            else:
                self.play(value)

        def narrow(key: rules.RuleKey) -> None:
            if len(values := house_rules.values(key, self.state.rules)) == 1:
                settle(values[0].value)
            else:
                self.choose(title, values, settle)

        title = f"{offer_name(K.RULE)} · {price(self.offers[K.RULE].price)}"
        self.choose(title, house_rules.keys(self.state.rules), narrow)
