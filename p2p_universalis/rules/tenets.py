"""Tenets and house rules (T2, T3, T5, H1)."""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.house import HouseRules, Option, RuleKey
from p2p_universalis.rules.limits import MAX_DURATION, MAX_TENETS, MAX_TEXT
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.text import check_count, check_number, check_text
from p2p_universalis.rules.world import FactKind

_COUNTINGS = (Option.COUNT, Option.IGNORE, Option.SUBTRACT)
_DICE = (Option.SEALED, Option.TABLE)


def buy(d: Draft, seat: int, action: do.Tenet) -> str:
    check_text(action.text, MAX_TEXT, "T3")
    fact = d.new_fact(seat, FactKind.TENET, action.text)
    _enact(d, fact.id)
    d.emit(ev.FactAdded(d.who(seat), fact.id, fact.kind, fact.text))
    return fact.text


def set_rule(d: Draft, seat: int, action: do.SetRule) -> str:
    d.set(rules=_amended(d.state.rules, action))
    text = " ".join(str(w) for w in (action.key, action.number, action.option) if w is not None)
    fact = d.new_fact(seat, FactKind.RULE, text, rule=action)
    _enact(d, fact.id)
    d.emit(ev.RuleSet(d.who(seat), fact.id, action))
    return text


def _enact(d: Draft, tenet: int) -> None:
    check_count(len(d.state.tenets) + 1, MAX_TENETS, "T3")
    d.set(tenets=(*d.state.tenets, tenet))
    d.charge(1, ev.Why.TENET, "T3" if d.state.scene else "T2")


def repeal(d: Draft, seat: int, action: do.Repeal) -> str:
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
    d.emit(ev.Repealed(d.who(seat), fact.id, fact.kind, fact.text))
    d.charge(1, ev.Why.REPEAL, "T5")
    return fact.text


def _amended(rules: HouseRules, change: do.SetRule) -> HouseRules:
    field = change.key.value.replace("-", "_")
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
    check_rules(rules)
    return rules


def check_rules(rules: HouseRules) -> None:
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
