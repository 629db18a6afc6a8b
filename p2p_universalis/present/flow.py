"""Carrying an offer through its menus and its questionnaire to a move."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import forms
from p2p_universalis.commands.labels import heading_of, name_of
from p2p_universalis.commands.reader import tidy
from p2p_universalis.present import badges, components
from p2p_universalis.present.answers import Answer, refusal, refused
from p2p_universalis.present.boards import ticks
from p2p_universalis.present.intents import Begin, Pick, Serve, Submit
from p2p_universalis.present.offers import others_who_may
from p2p_universalis.present.parts import (
    Alternative,
    Article,
    Blank,
    CardForm,
    Control,
    Insertion,
    Menu,
    Questionnaire,
)
from p2p_universalis.present.text import Text, listing, muted, strong, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import offer_name, price, price_in_full

Reaction = Answer | Menu | Questionnaire | Article | Insertion | Serve | CardForm
Finish = Callable[[rules.Action], Reaction]
"""What becomes of the finished action."""
Answers = dict[str, Any]

NEED_CONTROL = (K.NAME, K.TRAIT, K.FLAW, K.UNTRAIT, K.ELIMINATE, K.EXIT)
_BARE = {K.PASS: rules.Pass(), K.INTERRUPT: rules.Interrupt(), K.UNDO: rules.Undo()}
"""These have keys, and no fields, so the rules can say why they are not on offer."""
_REMEMBERED = 16  # dialogs; nobody has more than a few open


class Way(NamedTuple):
    """An entry of a menu, and what picking it does."""

    label: Text
    go: Callable[[], Reaction]
    price: str = ""
    help: str = ""


class _Asking(NamedTuple):
    fields: Sequence[forms.Field]
    send: Callable[[Answers], Reaction]
    unsent: Answers
    move: forms.Form | None  # if it is for a move
    draft: str


def not_now(what: str) -> Answer:
    return refusal("not_now", _("That cannot be done now: {action}.").format(action=what))


def suits(begin: Begin, action: Any) -> bool:
    """Whether an action, or a motion, is about what `begin` names."""
    if begin.component is not None:
        about = getattr(action, "targets", None) or (getattr(action, "component", None),)
        if begin.component not in about:
            return False
    if begin.seat is not None:
        return begin.seat in (getattr(action, "seats", None) or (getattr(action, "seat", None),))
    wanted = {"trait": begin.trait, "party": begin.party, "move": begin.move}
    return all(value in (None, getattr(action, name, None)) for name, value in wanted.items())


class MoveFlow:
    """It remembers the latest dialogs by number, so that they can travel as data."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._numbers = count(1)
        self._open: dict[int, Sequence[Way] | _Asking] = {}
        self.draft = ""
        """What is typed in the text box. The next questionnaire begins with it."""

    def begin(self, begin: Begin, finish: Finish | None = None) -> Reaction:
        """On a shared screen, a move that anyone makes out of turn first asks who makes it."""
        viewer = self._viewer
        seats = others_who_may(viewer, begin.kind)
        if not seats:
            return self._begin(begin, finish)

        def begin_as(seat: int) -> Reaction:
            with viewer.as_seat(seat):
                return self._begin(begin, finish)

        if viewer.seat is not None and begin.kind in viewer.offers:
            seats.append(viewer.seat)
        if len(seats) == 1:
            return begin_as(seats[0])
        ways = [Way(badges.player(viewer.state, seat), partial(begin_as, seat)) for seat in seats]
        return self.menu(f"{offer_name(begin.kind)} · {_('Who?')}", ways, numbered=True)

    def _begin(self, begin: Begin, finish: Finish | None) -> Reaction:
        viewer, kind = self._viewer, begin.kind
        finish = finish or partial(viewer.play, view=viewer.view)
        offer, narrowed = viewer.offers.get(kind), begin != Begin(kind)
        theirs = [] if narrowed else self.controlled_by_others(kind, finish)
        if offer is None or viewer.seat is None:
            return self.menu(offer_name(kind), theirs) if theirs else self._why_not(kind)
        if kind is K.RESOLVE and not (drawn := ticks.send(viewer)).ok:
            return drawn  # What is ticked is in the odds on the board, so it goes first.
        if kind is K.BID and viewer.shared:
            return self.ask(_hidden_bid(viewer.state, viewer.seat), finish)
        if kind in (K.CHARACTER, K.PROP, K.NEW_PLACE):
            finish = partial(self._known_first, finish)
        where = partial(suits, begin) if narrowed else None
        first = forms.start(viewer.state, viewer.seat, offer, where, always_ask=bool(theirs))
        if first is None:
            return not_now(offer_name(kind))
        asked = self._go_on(first, finish, theirs)
        timely = kind is K.TIME and isinstance(asked, Menu)
        return replace(asked, invents="time") if timely else asked

    def _why_not(self, kind: K) -> Answer:
        viewer = self._viewer
        why = viewer.view.quote(_BARE[kind]) if kind in _BARE else None
        if isinstance(why, rules.Refusal):
            return refused(why, viewer.state, viewer.seat)
        return not_now(offer_name(kind))

    def _go_on(self, next: forms.Next, finish: Finish, more: Sequence[Way] = ()) -> Reaction:
        if isinstance(next, forms.Form):
            return self.ask(next, finish)
        if not isinstance(next, forms.Step):
            return finish(next)

        def go(option: forms.StepOption[Callable[[], forms.Next]]) -> Reaction:
            return self._go_on(option.value(), finish)

        ways = [Way(_label(each), partial(go, each), each.note, each.help) for each in next.options]
        return self.menu(next.title, [*ways, *more])

    def _known_first(self, finish: Finish, action: rules.Action) -> Reaction:
        """Whoever types the role of somebody off stage more likely means them than a double."""
        viewer, state = self._viewer, self._viewer.state
        ways = []
        for known in components.known_as(state, getattr(action, "role", "")):
            if (cost := viewer.price(enter := rules.Enter(known.id))) is not None:
                label = _("Bring on {name}").format(name=heading_of(state, known))
                ways.append(Way(text(label), partial(finish, enter), price(cost)))
        if not ways:
            return finish(action)
        label = _("Make another: {role}").format(role=getattr(action, "role", ""))
        ways.append(Way(text(label), partial(finish, action), price(viewer.price(action))))
        return self.menu(_("The story already has one"), ways, numbered=True)

    # Components that others control

    def controlled_by_others(self, kind: K, finish: Finish) -> list[Way]:
        """The components on stage that `kind` could be bought for, once control is won."""
        viewer, state = self._viewer, self._viewer.state
        if kind not in NEED_CONTROL or K.CHARACTER not in viewer.offers:
            return []
        return [
            Way(
                components.summary(state, each.id),
                partial(self._contest, Begin(kind, each.id), finish),
                state.players[each.controller].name,
            )
            for each in (state.components[id] for id in state.stage)
            if each.controller is not None and each.controller != viewer.seat
            if _would_apply(kind, each) and components.contests(viewer, each.id)
        ]

    def _contest(self, meant: Begin, finish: Finish) -> Reaction:
        """Offer control or a complication. With control taken, go on with what was meant."""

        def go(way: Begin) -> Reaction:
            reaction = self.begin(way)
            if way.kind is not K.TAKE or reaction != Answer():
                return reaction
            then = self.begin(meant, finish)
            if isinstance(then, Answer) and not then.ok:  # Control may have cost the last coin.
                return Answer(text=_("You have taken control.") + " " + then.text)
            return then

        state, id = self._viewer.state, meant.component
        if id is None or id not in state.components:
            return not_now(offer_name(meant.kind))
        ways = [
            Way(each.label, partial(go, each.intent), each.price, each.help)
            for each in components.contests(self._viewer, id)
            if isinstance(each.intent, Begin)
        ]
        return self.menu(name_of(state, id), ways, components.not_yours(state, id))

    # Menus

    def menu(
        self, title: str, ways: Sequence[Way], about: str = "", *, numbered: bool = False
    ) -> Menu:
        number = self._remember(ways)
        entries = [
            Control(way.label, Pick(number, place), way.price, way.help)
            for place, way in enumerate(ways)
        ]
        return Menu(title, entries, about, numbered=numbered)

    def pick(self, pick: Pick) -> Reaction:
        ways = self._open.get(pick.menu, ())
        if isinstance(ways, _Asking) or pick.entry not in range(len(ways)):
            return _forgotten()
        return ways[pick.entry].go()

    # Questionnaires

    def ask(self, form: forms.Form, finish: Finish) -> Questionnaire:
        viewer, view, fields = self._viewer, self._viewer.view, list(form.fields)

        def send(answers: Answers) -> Reaction:
            reaction = finish(form.action(answers))
            if reaction == Answer() and (aim := tidy(answers.get("aim", ""))):
                return viewer.play(rules.Aim(aim), view)
            return reaction

        starts_complication = any(field.name == "source" for field in fields)
        if starts_complication and rules.Aim in viewer.state.ruleset.moves:
            fields.append(forms.Writing("aim", _("To what end? (optional)"), optional=True))
        return self.ask_for(form.title, fields, send, form.about, form.verb, form)

    def ask_for(
        self,
        title: str,
        fields: Sequence[forms.Field],
        send: Callable[[Answers], Reaction],
        about: str = "",
        verb: str = "",
        move: forms.Form | None = None,
    ) -> Questionnaire:
        """What was written and not sent is there again the next time."""
        unsent = self._viewer.unsent_answers.setdefault((self._viewer.seat, title), {})
        first = next((field for field in fields if isinstance(field, forms.Writing)), None)
        typed = {first.name: self.draft} if first and self.draft else {}
        blanks = [_blank(field, unsent | typed) for field in fields]
        number = self._remember(_Asking(fields, send, unsent, move, self.draft if typed else ""))
        return Questionnaire(number, title, blanks, about, verb or _("Play it"))

    def alternatives(self, questionnaire: int, name: str) -> list[Alternative]:
        """What can be picked for one blank."""
        asking = self._asking(questionnaire)
        with self._viewer.speaking():
            return [
                Alternative(_label(option), option.value, option.note)
                for field in (asking.fields if asking else ())
                if isinstance(field, forms.Picking) and field.name == name
                for option in field.options()
            ]

    def preview(self, filled: Submit) -> str:
        """Keep what is written so far, and return its price in words, if it has one."""
        if (asking := self._asking(filled.questionnaire)) is None:
            return ""
        for field in asking.fields:
            if isinstance(field, forms.Writing):
                asking.unsent[field.name] = filled.answers.get(field.name, "")
        with self._viewer.speaking():
            action = self._action(filled) if asking.move and asking.move.priced else None
            cost = None if action is None else self._viewer.price(action)
            return "" if cost is None else price_in_full(cost)

    def ways_past(self, filled: Submit) -> list[Control]:
        """What can be done instead of what was refused."""
        with self._viewer.speaking():
            action = self._action(filled)
            return [] if action is None else components.ways_past(self._viewer, action)

    def submit(self, filled: Submit) -> Reaction:
        if (asking := self._asking(filled.questionnaire)) is None:
            return _forgotten()
        try:
            reaction = asking.send(_with_tuples(filled.answers))
        except forms.Incomplete as incomplete:
            return refusal("usage", str(incomplete))
        if not isinstance(reaction, Answer) or reaction.ok:
            asking.unsent.clear()
            del self._open[filled.questionnaire]  # A second press must not pay again.
            used = asking.draft and any(asking.draft in str(a) for a in filled.answers.values())
            if used and isinstance(reaction, Answer):
                return replace(reaction, took=asking.draft)
        return reaction

    def _action(self, filled: Submit) -> rules.Action | None:
        asking = self._asking(filled.questionnaire)
        if asking is None or asking.move is None:
            return None
        try:
            return asking.move.action(_with_tuples(filled.answers), rules.BLANK)
        except forms.Incomplete:
            return None

    def _asking(self, number: int) -> _Asking | None:
        found = self._open.get(number)
        return found if isinstance(found, _Asking) else None

    def _remember(self, dialog: Sequence[Way] | _Asking) -> int:
        number = next(self._numbers)
        self._open[number] = dialog
        self._open.pop(number - _REMEMBERED, None)
        return number


def _forgotten() -> Answer:
    return refusal("closed", _("That dialog is closed. Open it again."))


def _with_tuples(answers: Answers) -> Answers:
    """JSON has only lists."""
    return {name: tuple(each) if isinstance(each, list) else each for name, each in answers.items()}


def _label(option: forms.StepOption[Any]) -> Text:
    label = text(option.label) if option.component is None else strong(option.label)
    return listing(label, muted(option.detail))


def _blank(field: forms.Field, unsent: Answers) -> Blank:
    name, label = field.name, field.label
    match field:
        case forms.Writing():
            return Blank(name, label, "text", unsent.get(name, ""), field.example, field.optional)
        case forms.Number():
            return Blank(name, label, "number", field.initial, secret=field.secret)
        case forms.Picking():
            return Blank(name, label, "pick", field.initial, field.nothing, many=field.many)


def _would_apply(kind: K, component: rules.Component) -> bool:
    return {
        K.NAME: component.name is None,
        K.UNTRAIT: len(component.traits) > 1,
        K.EXIT: component.kind is not rules.Kind.PLACE,
    }.get(kind, True)


def _hidden_bid(state: rules.State, seat: int) -> forms.Form:
    label = _("Your bid, from 0 to {most}").format(most=rules.funds(state, seat))
    return forms.Form(
        _("Pass the laptop to {name}").format(name=state.players[seat].name),
        lambda answers: rules.Bid(answers["amount"]),
        [forms.Number("amount", label, secret=True)],
        _("Everyone else, look away. The highest bid frames the next scene and pays for it."),
        pgettext("bid", "Seal"),
        priced=False,
    )
