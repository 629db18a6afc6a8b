"""Tenets and house rules (T2, T3, T5, H1)."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Purchase, SetRule, Telling
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.house import RULE_VALUES, HouseRules, Option, RuleKey
from p2p_universalis.rules.limits import MAX_TENETS, MAX_TEXT
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase
from p2p_universalis.rules.text import check_count, check_number, check_text
from p2p_universalis.rules.world import FactKind

AREA = Area(since=1)
AREA_2 = Area(since=2)

AREA.house_rules += [
    RuleKey.REFRESH, RuleKey.SCENES, RuleKey.TAKEOVER, RuleKey.INTERRUPT, RuleKey.OWN_CHARACTERS,
    RuleKey.HARMFUL_TRAITS, RuleKey.SKIP_FINE, RuleKey.REPLY_WITHIN, RuleKey.DICE,
]  # fmt: skip
AREA_2.house_rules += [
    RuleKey.WORLD_BUILDING, RuleKey.FLASHBACKS, RuleKey.FACTS, RuleKey.TEMPLATE_DICE,
]  # fmt: skip


class Tenet(Purchase, frozen=True, tag="tenet"):
    """Buy a tenet (T2, T3)."""

    text: str


@AREA.move(Tenet, "T3", in_tenet_round=True)
def _buy(d: Draft, seat: int, action: Tenet) -> str:
    check_text(action.text, MAX_TEXT, "T3")
    fact = d.new_fact(seat, FactKind.TENET, action.text)
    _enact(d, fact.id)
    d.emit(ev.FactAdded(d.who(seat), fact.id, fact.kind, fact.text))
    return fact.text


AREA.offer(
    "tenet", "T3", Moment.BUYING_TENETS, 10, just(Tenet(BLANK)), rule_in_phase={Phase.TENETS: "T2"}
)


class RuleSet(Event, frozen=True):
    by: Who
    id: int
    rule: SetRule


@AREA.move(SetRule, "H1", in_tenet_round=True)
def _set_rule(d: Draft, seat: int, action: SetRule) -> str:
    if action.key not in d.state.ruleset.house_rules:
        raise d.later_rules()
    d.set(rules=_amended(d.state.rules, action))
    text = " ".join(str(w) for w in (action.key, action.number, action.option) if w is not None)
    fact = d.new_fact(seat, FactKind.RULE, text, rule=action)
    _enact(d, fact.id)
    d.emit(RuleSet(d.who(seat), fact.id, action))
    return text


def _present_refresh(view: MenuView) -> list[Action]:
    return [as_tenet(view.state.rules, RuleKey.REFRESH)]


AREA.offer("rule", "H1", Moment.BUYING_TENETS, 20, _present_refresh)


def _enact(d: Draft, tenet: int) -> None:
    check_count(len(d.state.tenets) + 1, MAX_TENETS, "T3")
    d.set(tenets=(*d.state.tenets, tenet))
    d.charge(1, ev.Why.TENET, "T3" if d.state.scene else "T2")


class Repeal(Telling, frozen=True, tag="repeal"):
    """Repeal a tenet, a house rule or a world fact (T5)."""

    fact: int


class Repealed(Event, frozen=True):
    by: Who
    id: int
    kind: FactKind
    text: str


@AREA.move(Repeal, "T5", in_tenet_round=True)
def _repeal(d: Draft, seat: int, action: Repeal) -> str:
    fact = d.fact(action.fact, "T5")
    if fact.kind not in (FactKind.TENET, FactKind.RULE, FactKind.WORLD):
        raise Refused(Reason.NOT_REPEALABLE, "T5", text=fact.text)
    outcome = d.state.complication
    if outcome and outcome.winner and fact.move > outcome.rolled and fact.author != seat:
        raise Refused(Reason.REVERSES_OUTCOME, "X12", text=fact.text, player=d.name(fact.author))
    d.put_fact(fact.id, replace(fact, removed=d.move))
    d.set(tenets=tuple([each for each in d.state.tenets if each != fact.id]))
    if fact.rule:
        rules = d.state.setup.rules
        for tenet in d.state.tenets:
            if change := d.state.facts[tenet].rule:
                rules = _amended(rules, change)
        d.set(rules=rules)
    d.emit(Repealed(d.who(seat), fact.id, fact.kind, fact.text))
    d.charge(1, ev.Why.REPEAL, "T5")
    return fact.text


def _repeals(view: MenuView) -> Iterator[Action]:
    yield from map(Repeal, reversed(view.state.tenets))
    for fact in view.newest(view.state.facts, view.state.world_facts):
        yield Repeal(fact.id)


AREA.offer("repeal", "T5", Moment.BUYING_TENETS, 30, _repeals)


def _amended(rules: HouseRules, change: SetRule) -> HouseRules:
    key, number, option = change.key, change.number, change.option
    values = RULE_VALUES[key]
    value: int | Option | None = number
    if key is RuleKey.SKIP_FINE:
        fits = number is not None and option in (None, *values.options)
        rules = replace(rules, skip_fine_each=option is not None)
    elif option is None:
        fits = number is not None and values.least is not None
    else:
        fits = number is None and option in values.options
        switch = Option.ON in values.options
        value = option is Option.ON if switch else None if option is Option.OFF else option
    if not fits:
        raise Refused(Reason.BAD_RULE_VALUE, "H1", text=key.value)
    if number is not None and values.least is not None:
        check_number(number, values.least, "H1" if values.least else "T7", values.most)
    return replace(rules, **{key.field: value})


def as_tenet(rules: HouseRules, key: RuleKey) -> SetRule:
    """The purchase that would give a house rule the value that it has."""
    match value := getattr(rules, key.field):
        case bool() | None:
            return SetRule(key, option=Option.ON if value else Option.OFF)
        case Option():
            return SetRule(key, option=value)
    each = key is RuleKey.SKIP_FINE and rules.skip_fine_each
    return SetRule(key, value, Option.EACH if each else None)


def unusual(rules: HouseRules) -> list[SetRule]:
    """Each way in which these rules differ from the usual ones."""
    usual = HouseRules()
    return [as_tenet(rules, key) for key in RuleKey if as_tenet(rules, key) != as_tenet(usual, key)]


def check_founding_rules(d: Draft) -> None:
    for rule in unusual(d.state.rules):
        if rule.key not in d.state.ruleset.house_rules:
            raise d.later_rules()
        _amended(d.state.rules, rule)
