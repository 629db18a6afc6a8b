"""Commands and forms for tenets, house rules and claims."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from p2p_universalis import rules
from p2p_universalis.commands import keywords, labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.house_rule_values import read_rule, write_rule
from p2p_universalis.commands.labels import capital
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import (
    Asked,
    Form,
    FormPlan,
    Next,
    Number,
    Step,
    StepOption,
    Writing,
)
from p2p_universalis.commands.reader import Reader
from p2p_universalis.commands.slots import Shape, Stop, Value
from p2p_universalis.commands.suggest import Query, Suggestion
from p2p_universalis.rules import Action, FactKind, Kind, OfferKind, RuleKey, SetRule
from p2p_universalis.words.house import as_it_stands, house_rule, rule_help, rule_name
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.offers import offer_name, price

_REPEALABLE = (FactKind.TENET, FactKind.RULE, FactKind.WORLD)


def _read_repealed(reader: Reader, text: str) -> int:
    state = reader.state
    # A house rule may be named in Russian, and then it is the one in force.
    if key := keywords.find(text, RuleKey):
        for each in reversed(state.tenets):
            if (rule := state.facts[each].rule) and rule.key == key:
                return each
    return references.fact(state, text, lambda fact: fact.kind in _REPEALABLE).id


def _keys(query: Query) -> Iterator[Suggestion]:
    for key in query.state.ruleset.house_rules:
        for spelling, _hint in suggest.words(key)(query):
            yield spelling, rule_help(key)


def _tenet(asked: Asked, action: rules.Tenet) -> list[Writing]:
    return [Writing("text", pgettext("form", "The tenet"), _("such as: There is no magic"))]


def _which_rule(asked: Asked) -> Step:
    now = asked.state.rules
    title = f"{offer_name(asked.offer.kind)} · {price(asked.offer.price)}"
    options = [
        StepOption(
            capital(rule_name(key)), partial(_which_value, title, key, now), help=_about(key, now)
        )
        for key in asked.state.ruleset.house_rules
    ]
    return Step(title, options)


def _about(key: RuleKey, now: rules.HouseRules) -> str:
    return rule_help(key) + "\n" + _("As it stands: {rule}.").format(rule=as_it_stands(now, key))


def _which_value(title: str, key: RuleKey, now: rules.HouseRules) -> Next:
    def counted(label: str, unit: int = 1, word: rules.Option | None = None) -> StepOption[Any]:
        def make(answers: dict[str, int]) -> Action:
            return SetRule(key, answers["number"] * unit, word)

        form = Form(capital(rule_name(key)), make, [Number("number", label)], _about(key, now))
        return StepOption(f"{label}…", lambda: form)

    coins = counted(_("A number of coins"))
    numbers = {
        RuleKey.REFRESH: [coins],
        RuleKey.TAKEOVER: [coins],
        RuleKey.INTERRUPT: [coins],
        RuleKey.SCENES: [counted(_("A number of scenes"))],
        RuleKey.SKIP_FINE: [
            coins,
            counted(_("A number of coins to each other player"), word=rules.Option.EACH),
        ],
        RuleKey.REPLY_WITHIN: [
            counted(_("A number of minutes"), 60),
            counted(_("A number of hours"), 3600),
            counted(_("A number of days"), 86_400),
        ],
    }
    words = [] if key is RuleKey.SKIP_FINE else list(rules.RULE_VALUES[key].options)
    words.sort(key=lambda word: word is rules.Option.SEALED)  # whoever comes here wants real dice
    options: list[StepOption[Callable[[], Next]]] = numbers.get(key, []) + [
        StepOption(house_rule(SetRule(key, option=word)), partial(SetRule, key, option=word))
        for word in words
    ]
    return options[0].value() if len(options) == 1 else Step(title, options)


_VALUES = (Stop(key, suggest.words(*each.options)) for key, each in rules.RULE_VALUES.items())
_RULE = Shape("KEY VALUE", (Stop("", _keys, " "), *_VALUES))
_REPEALED = Value(
    "fact", "FACT", _read_repealed, Namer.fact, suggest.facts(lambda fact: fact.kind in _REPEALABLE)
)
_CHARACTERS = suggest.components(lambda each: each.kind is Kind.CHARACTER)


# fmt: off
_COMMANDS = (
    Command("tenet", "завет", "T2", OfferKind.TENET, rules.Tenet, slots.text(),
            form=FormPlan(fields=_tenet)),
    Command("rule", "правило", "H1", OfferKind.RULE, SetRule, _RULE, reader=read_rule,
            writer=write_rule, form=FormPlan(own_step=_which_rule)),
    Command("repeal", "упразднить", "T5", OfferKind.REPEAL, rules.Repeal, _REPEALED,
            form=FormPlan((labels.FACT,))),
    Command("claim", "закрепить", "H1",
            N_("Claim a character as your own, if a house rule allows it."),
            rules.Claim, slots.component("component", _CHARACTERS)),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.CLAIM: FormPlan((labels.COMPONENT,)),
}
# fmt: on

SECTION = Section("Tenets", _COMMANDS, _FORMS)
