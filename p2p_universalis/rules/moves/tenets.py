"""Tenets and house rules (T2, T3, T5, H1)."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Purchase, SetRule, Telling
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.house import HouseRules, Option, RuleKey
from p2p_universalis.rules.limits import MAX_DURATION, MAX_TENETS, MAX_TEXT
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase
from p2p_universalis.rules.text import check_count, check_number, check_text
from p2p_universalis.rules.world import FactKind

AREA = Area(since=1)


AREA.house_rules += [
    RuleKey.REFRESH, RuleKey.SCENES, RuleKey.TAKEOVER, RuleKey.INTERRUPT, RuleKey.OWN_CHARACTERS,
    RuleKey.HARMFUL_TRAITS, RuleKey.SKIP_FINE, RuleKey.REPLY_WITHIN, RuleKey.DICE,
]  # fmt: skip
_COUNTINGS = (Option.COUNT, Option.IGNORE, Option.SUBTRACT)
_DICE = (Option.SEALED, Option.TABLE)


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


AREA.offer(
    "rule",
    "H1",
    Moment.BUYING_TENETS,
    20,
    lambda v: [SetRule(RuleKey.REFRESH, v.state.rules.refresh)],
)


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
    field = _field(change.key)
    match change.key, change.number, change.option:
        case RuleKey.SKIP_FINE, int(number), (None | Option.EACH) as each:
            rules = replace(rules, skip_fine=number, skip_fine_each=each is not None)
        case RuleKey.REFRESH | RuleKey.TAKEOVER, int(number), None:
            rules = replace(rules, **{field: number})
        case RuleKey.SCENES | RuleKey.INTERRUPT | RuleKey.REPLY_WITHIN, int(number), None:
            rules = replace(rules, **{field: number})
        case RuleKey.SCENES | RuleKey.INTERRUPT | RuleKey.REPLY_WITHIN, None, Option.OFF:
            rules = replace(rules, **{field: None})
        case RuleKey.OWN_CHARACTERS, None, (Option.ON | Option.OFF) as switch:
            rules = replace(rules, own_characters=switch is Option.ON)
        case RuleKey.HARMFUL_TRAITS | RuleKey.DICE, None, Option() as option:
            rules = replace(rules, **{field: option})
        case _:
            raise Refused(Reason.BAD_RULE_VALUE, "H1", text=change.key.value)
    _check_rules(rules)
    return rules


def _field(key: RuleKey) -> str:
    return key.value.replace("-", "_")


def check_founding_rules(d: Draft) -> None:
    rules, usual = d.state.rules, HouseRules()
    later = (_field(key) for key in RuleKey if key not in d.state.ruleset.house_rules)
    if any(getattr(rules, field) != getattr(usual, field) for field in later):
        raise d.later_rules()
    _check_rules(rules)


def _check_rules(rules: HouseRules) -> None:
    for number in (rules.refresh, rules.takeover, rules.interrupt or 0, rules.skip_fine):
        check_number(number, 0)
    if rules.scenes is not None:
        check_number(rules.scenes, 1, "H1")
    if rules.reply_within is not None:
        check_number(rules.reply_within, 1, "H1", MAX_DURATION)
    if rules.harmful_traits not in _COUNTINGS:
        raise Refused(Reason.BAD_RULE_VALUE, "H1", text=RuleKey.HARMFUL_TRAITS.value)
    if rules.dice not in _DICE:
        raise Refused(Reason.BAD_RULE_VALUE, "H1", text=RuleKey.DICE.value)
