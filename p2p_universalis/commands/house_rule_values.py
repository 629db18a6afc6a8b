"""Reading and writing the value of a house rule (H1)."""

import re

from p2p_universalis.commands import keywords
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.reader import Reader, number, required, word
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import RULE_VALUES, Option, RuleKey, SetRule, fold
from p2p_universalis.words.i18n import language

# Seconds in each unit. Its first two spellings are the ones written, in English and Russian.
_UNITS = {
    604_800: "w нед week weeks н неделя недели недель неделю",
    86_400: "d д day days дн день дня дней сут сутки суток",
    3_600: "h ч hr hrs hour hours час часа часов",
    60: "m мин min mins minute minutes м минута минуты минут минуту",
    1: "s с sec secs second seconds сек секунда секунды секунд секунду",
}
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
_AMOUNT = re.compile(r"([0-9]{1,12}) ?([^\W\d]+) ?")


def read_rule(reader: Reader, text: str) -> SetRule:
    head, value = word(text)
    key = RuleKey(keywords.keyword(head, RuleKey))
    options, least, _most = RULE_VALUES[key]
    if least is None:
        return SetRule(key, option=Option(keywords.keyword(value, options)))
    if key is RuleKey.SKIP_FINE:
        amount, rest = word(value)
        each = Option(keywords.keyword(rest, options)) if rest else None
        return SetRule(key, number(amount), each)
    if option := keywords.find(value, options):
        return SetRule(key, option=Option(option))
    return SetRule(key, _seconds(value) if key is RuleKey.REPLY_WITHIN else number(value))


def _seconds(text: str) -> int:
    typed = fold(required(text))
    amounts = _AMOUNT.findall(typed)
    if _AMOUNT.sub("", typed) or not all(unit in _SECONDS for _count, unit in amounts):
        raise Misread(Slip.NOT_A_DURATION, text)
    return sum(int(count) * _SECONDS[unit] for count, unit in amounts)


def write_rule(namer: Namer, rule: object) -> str | None:
    if not isinstance(rule, SetRule):
        return None
    words = [keywords.shown(rule.key)]
    if rule.number is not None and rule.key is RuleKey.REPLY_WITHIN:
        unit = next(seconds for seconds in _UNITS if rule.number % seconds == 0)
        words.append(f"{rule.number // unit}{_UNITS[unit].split()[language() == 'ru']}")
    elif rule.number is not None:
        words.append(str(rule.number))
    if rule.option:
        words.append(keywords.shown(rule.option))
    return " ".join(words)
