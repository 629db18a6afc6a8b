"""The values that a house rule can take (H1), as things to choose from."""

from p2p_universalis import rules
from p2p_universalis.rules import Option as Word
from p2p_universalis.rules import RuleKey, SetRule
from p2p_universalis.tui.table.actions.questions import Number, Questions
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import capital, plain
from p2p_universalis.words.house import as_it_stands, house_rule, rule_help, rule_name
from p2p_universalis.words.i18n import _

_WORDS = {
    RuleKey.SCENES: (Word.OFF,),
    RuleKey.INTERRUPT: (Word.OFF,),
    RuleKey.OWN_CHARACTERS: (Word.ON, Word.OFF),
    RuleKey.HARMFUL_TRAITS: (Word.COUNT, Word.IGNORE, Word.SUBTRACT),
    RuleKey.REPLY_WITHIN: (Word.OFF,),
    RuleKey.DICE: (Word.TABLE, Word.SEALED),
}


def _about(key: RuleKey, now: rules.HouseRules) -> str:
    return rule_help(key) + "\n" + _("As it stands: {rule}.").format(rule=as_it_stands(now, key))


def keys(now: rules.HouseRules) -> list[Option[RuleKey]]:
    return [Option(plain(capital(rule_name(key))), key, help=_about(key, now)) for key in RuleKey]


def values(key: RuleKey, now: rules.HouseRules) -> list[Option[SetRule | Questions]]:
    """Rules to play as they stand, and forms for those that need a number."""

    def counted(label: str, unit: int = 1, word: Word | None = None) -> Option[SetRule | Questions]:
        def make(answers: dict[str, int]) -> rules.Action:
            return SetRule(key, answers["number"] * unit, word)

        title = capital(rule_name(key))
        form = Questions(title, make, [Number("number", label)], _about(key, now))
        return Option(plain(f"{label}…"), form)

    numbers = {
        RuleKey.REFRESH: [counted(_("A number of coins"))],
        RuleKey.TAKEOVER: [counted(_("A number of coins"))],
        RuleKey.INTERRUPT: [counted(_("A number of coins"))],
        RuleKey.SCENES: [counted(_("A number of scenes"))],
        RuleKey.SKIP_FINE: [
            counted(_("A number of coins")),
            counted(_("A number of coins to each other player"), word=Word.EACH),
        ],
        RuleKey.REPLY_WITHIN: [
            counted(_("A number of minutes"), 60),
            counted(_("A number of hours"), 3600),
            counted(_("A number of days"), 86_400),
        ],
    }
    ready = (SetRule(key, option=word) for word in _WORDS.get(key, ()))
    return [*numbers.get(key, ()), *(Option(plain(house_rule(rule)), rule) for rule in ready)]
