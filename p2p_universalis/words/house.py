"""House rules in words (H1)."""

from p2p_universalis.rules import Fact, FactKind, HouseRules, Option, Preset, RuleKey, SetRule
from p2p_universalis.rules.moves.tenets import as_tenet, unusual
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import coins, duration


def rule_name(key: RuleKey) -> str:
    return {
        RuleKey.REFRESH: pgettext("house rule", "refresh"),
        RuleKey.SCENES: pgettext("house rule", "number of scenes"),
        RuleKey.TAKEOVER: pgettext("house rule", "price of takeover"),
        RuleKey.INTERRUPT: pgettext("house rule", "price of interrupting"),
        RuleKey.OWN_CHARACTERS: pgettext("house rule", "own characters"),
        RuleKey.HARMFUL_TRAITS: pgettext("house rule", "harmful traits"),
        RuleKey.SKIP_FINE: pgettext("house rule", "fine for a skipped turn"),
        RuleKey.REPLY_WITHIN: pgettext("house rule", "time to reply"),
        RuleKey.DICE: pgettext("house rule", "dice"),
        RuleKey.WORLD_BUILDING: pgettext("house rule", "world-building"),
        RuleKey.FLASHBACKS: pgettext("house rule", "flashbacks"),
        RuleKey.FACTS: pgettext("house rule", "cited facts"),
        RuleKey.TEMPLATE_DICE: pgettext("house rule", "dice from templates"),
    }[key]


def rule_help(key: RuleKey) -> str:
    return {
        RuleKey.REFRESH: _("How many coins everyone gets when a scene ends."),
        RuleKey.SCENES: _("The scene with which the game ends."),
        RuleKey.TAKEOVER: _("What taking control of a component costs."),
        RuleKey.INTERRUPT: _("What interrupting costs, if it is allowed at all."),
        RuleKey.OWN_CHARACTERS: _("Whether each player may claim one character for good."),
        RuleKey.HARMFUL_TRAITS: _("How harmful traits bear on importance."),
        RuleKey.SKIP_FINE: _("What a player pays when their turn is skipped."),
        RuleKey.REPLY_WITHIN: _("How long a player may take before showing as overdue."),
        RuleKey.DICE: _("Whether the program rolls, or players roll real dice."),
        RuleKey.WORLD_BUILDING: _("Whether cards and facts can be bought in the tenet round."),
        RuleKey.FLASHBACKS: _("Whether the eliminated can appear in scenes of the past."),
        RuleKey.FACTS: _("Whether every cited fact doubles a side again."),
        RuleKey.TEMPLATE_DICE: _("Whether a template's trait gives a die for each member, or one."),
    }[key]


def preset_name(preset: Preset) -> str:
    return {
        Preset.DIGEST: pgettext("preset", "Standard rules"),
        Preset.PLAYTEST: pgettext("preset", "Generous: 10 coins after each scene"),
        Preset.SLOW: pgettext("preset", "Slow play: no interrupts, a day to reply"),
        Preset.BOOK: pgettext("preset", "The book: world-building and flashbacks"),
    }[preset]


def house_rule(rule: SetRule) -> str:
    """What a house rule says, as a tenet would."""
    number = rule.number or 0
    return _template(rule).format(coins=coins(number), number=number, time=duration(number))


def recorded_rule(text: str) -> str:
    """The same from the text of its fact, such as `skip-fine 2 each`."""
    key, *value = text.split()
    number = next((int(word) for word in value if word.isdecimal()), None)
    option = next((Option(word) for word in value if not word.isdecimal()), None)
    return house_rule(SetRule(RuleKey(key), number, option))


def worded(text: str, is_rule: bool) -> str:
    """A text that the engine quotes, fit to show."""
    return recorded_rule(text) if is_rule else text


def _template(rule: SetRule) -> str:
    match rule.key, rule.option:
        case RuleKey.REFRESH, _option:
            return _("Everyone gets {coins} when a scene ends")
        case RuleKey.SCENES, Option.OFF:
            return _("The game has no set number of scenes")
        case RuleKey.SCENES, _option:
            return _("The game ends with scene {number}")
        case RuleKey.TAKEOVER, _option if not rule.number:
            return _("Taking control is free")
        case RuleKey.TAKEOVER, _option:
            return _("Taking control costs {coins}")
        case RuleKey.INTERRUPT, Option.OFF:
            return _("Nobody may interrupt")
        case RuleKey.INTERRUPT, _option if not rule.number:
            return _("Interrupting is free")
        case RuleKey.INTERRUPT, _option:
            return _("Interrupting costs {coins}")
        case RuleKey.OWN_CHARACTERS, Option.ON:
            return _("Each player may claim one character")
        case RuleKey.OWN_CHARACTERS, _option:
            return _("Characters belong to nobody")
        case RuleKey.HARMFUL_TRAITS, Option.IGNORE:
            return _("Harmful traits do not count toward importance")
        case RuleKey.HARMFUL_TRAITS, Option.SUBTRACT:
            return _("Harmful traits lower importance")
        case RuleKey.HARMFUL_TRAITS, _option:
            return _("Harmful traits count toward importance")
        case RuleKey.SKIP_FINE, _option if not rule.number:
            return _("A skipped turn costs nothing")
        case RuleKey.SKIP_FINE, Option.EACH:
            return _("A skipped turn costs {coins} to each other player")
        case RuleKey.SKIP_FINE, _option:
            return _("A skipped turn costs {coins}")
        case RuleKey.REPLY_WITHIN, Option.OFF:
            return _("There is no time limit on replies")
        case RuleKey.REPLY_WITHIN, _option:
            return _("Players reply within {time}")
        case RuleKey.WORLD_BUILDING, Option.ON:
            return _("A turn of the tenet round may buy a card or a world fact")
        case RuleKey.WORLD_BUILDING, _option:
            return _("The tenet round is for tenets only")
        case RuleKey.FLASHBACKS, Option.ON:
            return _("The eliminated may appear in scenes of the past")
        case RuleKey.FLASHBACKS, _option:
            return _("The eliminated never appear")
        case RuleKey.FACTS, Option.EACH:
            return _("Every cited fact doubles a side again")
        case RuleKey.FACTS, _option:
            return _("Cited facts double a side only once")
        case RuleKey.TEMPLATE_DICE, Option.ONCE:
            return _("A template's trait gives one die, however many members take part")
        case RuleKey.TEMPLATE_DICE, _option:
            return _("A template's trait gives a die for each member")
        case RuleKey.DICE, Option.TABLE:
            return _("Players roll real dice")
    return _("The program rolls the dice")


def as_it_stands(rules: HouseRules, key: RuleKey) -> str:
    return house_rule(as_tenet(rules, key))


def in_force(rules: HouseRules) -> list[str]:
    """Each way in which these rules differ from the usual ones."""
    return [house_rule(rule) for rule in unusual(rules)]


def fact_text(fact: Fact) -> str:
    """The text of any fact, fit to show."""
    return house_rule(fact.rule) if fact.rule else trait_text(fact.kind, fact.text, fact.words)


def trait_text(kind: FactKind, text: str, words: str = "") -> str:
    match kind:
        case FactKind.LINK if words:  # Russian cannot join them, as the name would have to bend.
            name = one_line(text.removeprefix(words))
            return pgettext("link", "{words} {name}").format(words=one_line(words), name=name)
        case FactKind.OWNS:
            return _("owns {name}").format(name=one_line(text))
        case FactKind.MEMBER:
            return _("member of {name}").format(name=one_line(text))
        case FactKind.SECRET:
            return _("a secret")
    return one_line(text)
