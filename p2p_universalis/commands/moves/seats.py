"""Commands and forms for who sits at the table, and for adjustments by vote."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any

from p2p_universalis import rules
from p2p_universalis.commands import keywords, labels, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    FormPlan,
    Next,
    Number,
    Question,
    Step,
    StepOption,
)
from p2p_universalis.commands.reader import Reader, hexadecimal, number, required, word
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.commands.slots import Pair, Shape, Stop, Value, Words
from p2p_universalis.commands.suggest import Query, Suggestion
from p2p_universalis.rules import OfferKind, State, fold
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.offers import offer_name


class _CoinChange(Value):
    """`PLAYER ±N`."""

    def read(self, reader: Reader, text: str) -> slots.Fields:
        name, _space, typed = text.rpartition(" ")
        seat, amount = reader.player(name), number(typed)
        return {"seat": seat, "amount": abs(amount), "take": amount < 0}

    def write(self, namer: Namer, action: Any) -> str:
        return f"{namer.player(action.seat)} {'-' if action.take else '+'}{action.amount}"


_ADJUSTMENTS: dict[str, tuple[type, slots.Slot]] = {
    "coins": (rules.AdjustCoins, _CoinChange("seat", "", Reader.player)),
    "control": (
        rules.AdjustControl,
        Pair(slots.component("component", suggest.STAGED), "to", slots.player()),
    ),
    "turn": (rules.AdjustTurn, slots.player()),
}
_ADJUST = Shape(
    "coins PLAYER ±N | control X to PLAYER | turn PLAYER[: WHY]",
    (
        Stop("", suggest.words(*_ADJUSTMENTS), " "),
        Stop("coins", suggest.players, " "),
        Stop("turn", suggest.players),
        *slots.with_why(_ADJUSTMENTS["control"][1]).stops("control"),
    ),
)


def _read_adjustment(reader: Reader, text: str) -> object:
    head, rest = word(text)
    motion, syntax = _ADJUSTMENTS[keywords.keyword(head, _ADJUSTMENTS)]
    return motion(**slots.with_why(syntax).read(reader, rest))


def _write_adjustment(namer: Namer, action: object) -> str | None:
    for name, (motion, syntax) in _ADJUSTMENTS.items():
        if type(action) is motion:
            return f"{keywords.shown(name)} {slots.with_why(syntax).write(namer, action)}"
    return None


class _Newcomer(Shape):
    """A name may hold colons, so the key is whatever follows the last one."""

    def fields(self) -> tuple[str, ...]:
        return "name", "key"

    def read(self, reader: Reader, text: str) -> slots.Fields:
        name, colon, key = text.rpartition(":")
        if not colon:
            return {"name": required(text)}
        return {"name": required(name.strip()), "key": hexadecimal(key)}

    def write(self, namer: Namer, action: Any) -> str:
        name: str = action.name
        return f"{name}: {action.key.hex()}" if action.key or ":" in name else name


def _read_leave(reader: Reader, text: str) -> rules.Remove:
    if text:
        raise Misread(Slip.USAGE)
    return rules.Remove(reader.seat)


def _alphabetical(state: State) -> rules.Arrange:
    return rules.Arrange(tuple(sorted(state.order, key=lambda s: fold(state.players[s].name))))


def _read_order(reader: Reader, text: str) -> rules.Arrange:
    if keywords.find(text, ("alphabetical",)):
        return _alphabetical(reader.state)
    return rules.Arrange(reader.players(text))


def _write_order(namer: Namer, action: object) -> str | None:
    return ", ".join(map(namer.player, action.order)) if isinstance(action, rules.Arrange) else None


def _first_in_order(query: Query) -> Iterable[Suggestion]:
    return chain(suggest.players(query), suggest.words("alphabetical")(query))


_NEWCOMER = _Newcomer("NAME[: KEY]")
_ORDER = Shape(
    "alphabetical | PLAYER, PLAYER…", (Stop("", _first_in_order), Stop(",", suggest.players))
)
_DISCLOSED = Words(
    slots.number("scene", "SCENE"), Words(slots.number("amount"), slots.hexadecimal("salt", ""))
)


def _arrangements(asked: Asked) -> Step:
    """Any order can be reached by moving players forward one place at a time."""
    state, order = asked.state, asked.state.order
    options: list[StepOption[Callable[[], Next]]] = [
        StepOption(_("In alphabetical order"), partial(_alphabetical, state))
    ]
    for place in range(1, len(order)):
        swapped = (*order[: place - 1], order[place], order[place - 1], *order[place + 1 :])
        one, other = (state.players[seat].name for seat in swapped[place - 1 : place + 1])
        label = capital(_("Put {one} before {other}").format(one=one, other=other))
        options.append(StepOption(label, partial(rules.Arrange, swapped)))
    return Step(offer_name(asked.offer.kind), options)


def _direction(asked: Asked, action: rules.AdjustCoins) -> str:
    return _("Take coins from them") if action.take else _("Give them coins")


def _amount(asked: Asked, action: rules.AdjustCoins) -> list[Field]:
    return [Number("amount", _("How many coins?"), "1"), *labels.why(asked, action)]


def _absent(asked: Asked, action: rules.Excuse) -> str:
    return asked.state.players[action.seats[0]].name


_ABSENT = Question(N_("Which player?"), lambda action: action.seats, _absent)


# fmt: off
_COMMANDS = (
    Command("adjust", "поправка", "H2", N_("Propose to mend a slip, or to apply a tenet."),
            rules.AdjustCoins, _ADJUST, reader=_read_adjustment, writer=_write_adjustment),
    Command("excuse", "отпустить", "T6", OfferKind.EXCUSE, rules.Excuse, slots.players("seats"),
            form=FormPlan((_ABSENT,), confirm=True, title=_absent)),
    Command("away", "отойти", "A4", OfferKind.AWAY, rules.Away, form=FormPlan(confirm=True)),
    Command("return", "вернуться", "T6", OfferKind.RETURN, rules.Return),
    Command("disclose", "раскрыть", "S1",
            N_("Open a bid that you withheld. At a table, the program does it."),
            rules.Disclose, _DISCLOSED),
    Command("forgive", "простить", "S1", OfferKind.FORGIVE, rules.Forgive, slots.player(),
            form=FormPlan((labels.PLAYER,))),
    Command("seat", "посадить", "T1", OfferKind.SEAT, rules.Seat, _NEWCOMER),
    Command("reseat", "пересадить", "T6", N_("Propose to move a seat to another computer's key."),
            rules.Reseat, Pair(slots.player(), ":", slots.hexadecimal("key", "KEY"))),
    Command("remove", "исключить", "T6", N_("Propose to unseat a player for good."),
            rules.Remove, slots.player()),
    Command("leave", "уйти", "T6", N_("Propose to give up your own seat for good."),
            rules.Remove, reader=_read_leave),
    Command("start", "начать", "T1", N_("Start the game (the host, in the lobby)."),
            rules.Start, synonyms=("старт",)),
    Command("admit", "впустить", "T1", N_("Seat a player (the host, in the lobby)."),
            rules.Admit, _NEWCOMER),
    Command("dismiss", "отказать", "T1", N_("Turn a player away (the host, in the lobby)."),
            rules.Dismiss, slots.player()),
    Command("arrange", "рассадить", "T1", N_("Set the order of turns (the host, in the lobby)."),
            rules.Arrange, _ORDER, reader=_read_order, writer=_write_order),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.ADJUST_COINS: FormPlan(
        (labels.PLAYER, Question(labels.EFFECT, lambda action: action.take, _direction)), _amount),
    OfferKind.ADJUST_CONTROL: FormPlan((labels.COMPONENT, labels.PLAYER), labels.why),
    OfferKind.ADJUST_TURN: FormPlan((labels.PLAYER,), labels.why),
    # Enter alone should not propose to remove somebody else.
    OfferKind.REMOVE: FormPlan(
        (labels.PLAYER,), confirm=True, likeliest=lambda asked, action: action.seat == asked.seat),
    OfferKind.DISMISS: FormPlan((labels.PLAYER,), confirm=True),
    OfferKind.ARRANGE: FormPlan(own_step=_arrangements),
}
# fmt: on

SECTION = Section("Players and seats", _COMMANDS, _FORMS)
