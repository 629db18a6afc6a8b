"""How a file in `moves/` declares the commands and the forms of its area of the game."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct, field

from p2p_universalis import rules
from p2p_universalis.commands import cards, keywords
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import FormPlan
from p2p_universalis.commands.reader import Reader, first
from p2p_universalis.commands.slots import Shape, Slot
from p2p_universalis.rules import OfferKind
from p2p_universalis.words.i18n import language, pgettext
from p2p_universalis.words.moves import OFFERS

NO_ARGUMENT = Shape()


class Command(Struct, frozen=True, eq=False):
    """A command. Reading, writing, usage, completion and help all follow from this."""

    name: str
    russian: str
    rule: str
    about: OfferKind | str  # the menu entry whose help it shares, or its own help, untranslated
    makes: type[Any] | None = None  # the action or motion; None for the program's own commands
    syntax: Slot = NO_ARGUMENT
    fixed: Mapping[str, object] = field(default_factory=dict)  # fields that the name itself sets
    synonyms: tuple[str, ...] = ()
    repeats: bool = False  # it ends in a trait, so `x3` after it means three copies (P1)
    # For an irregular command. Its writer is asked about every action, and may answer None.
    reader: Callable[[Reader, str], Any] | None = None
    writer: Callable[[Namer, Any], str | None] | None = None
    form: FormPlan | None = None  # of that menu entry

    @property
    def help(self) -> str:
        return OFFERS[self.about].help if isinstance(self.about, OfferKind) else self.about

    @property
    def shown(self) -> str:
        return "/" + (self.russian if language() == "ru" else self.name)

    @property
    def usage(self) -> str:
        placeholders = _placeholders()

        def translate(word: re.Match[str]) -> str:
            if word[0].islower():
                return keywords.shown(word[0])
            return placeholders.get(word[0], word[0])

        return f"{self.shown} {re.sub('[A-Za-z]+', translate, self.syntax.usage())}".strip()

    @property
    def is_purchase(self) -> bool:
        return self.makes is not None and issubclass(self.makes, rules.Purchase)

    def read(self, reader: Reader, text: str) -> Any:
        """What the command means with this argument. A motion comes ready to be proposed."""
        if self.reader:
            made = self.reader(reader, text)
        elif self.repeats:
            stem, copies = cards.counted(text)
            # A trait that is to be removed may really end so.
            made = first(
                partial(self._repeated, reader, *way) for way in ((stem, copies), (text, 1))
            )
        else:
            made = self._plain(reader, text)
        return rules.Propose(made) if isinstance(made, rules.Motion) else made

    def _plain(self, reader: Reader, text: str) -> Any:
        assert self.makes
        return self.makes(**self.fixed, **self.syntax.read(reader, text))

    def _repeated(self, reader: Reader, text: str, copies: int) -> rules.Action:
        return cards.repeated(reader.state, self._plain(reader, text), copies)

    def write(self, namer: Namer, action: Any) -> str | None:
        """The argument that gives this action or motion, if the command can give it."""
        if self.writer:
            return self.writer(namer, action)
        if self.reader or type(action) is not self.makes:
            return None
        said = {name: getattr(action, name) for name in self.syntax.fields()}
        if action != type(action)(**self.fixed, **said):
            return None
        argument = self.syntax.write(namer, action)
        return cards.uncounted(argument) if self.repeats else argument


class Section(Struct, frozen=True):
    """The commands of one area, in the order of the help, and the forms of its menu entries."""

    title: str  # of its table in docs/commands.md
    commands: tuple[Command, ...]
    forms: Mapping[str, FormPlan] = field(default_factory=dict)  # of entries that no command has


def _placeholders() -> dict[str, str]:
    return {
        "TEXT": pgettext("placeholder", "TEXT"),
        "ROLE": pgettext("placeholder", "ROLE"),
        "NAME": pgettext("placeholder", "NAME"),
        "TRAIT": pgettext("placeholder", "TRAIT"),
        "FACT": pgettext("placeholder", "FACT"),
        "PLAYER": pgettext("placeholder", "PLAYER"),
        "REASON": pgettext("placeholder", "REASON"),
        "WHY": pgettext("placeholder", "WHY"),
        "KEY": pgettext("placeholder", "KEY"),
        "VALUE": pgettext("placeholder", "VALUE"),
        "FACE": pgettext("placeholder", "FACE"),
        "MOVE": pgettext("placeholder", "MOVE"),
        "SCENE": pgettext("placeholder", "SCENE"),
        "ITEM": pgettext("placeholder", "ITEM"),
        "TEMPLATE": pgettext("placeholder", "TEMPLATE"),
        "NOTE": pgettext("placeholder", "NOTE"),
        "OLD": pgettext("placeholder", "OLD"),
        "NEW": pgettext("placeholder", "NEW"),
        "FILE": pgettext("placeholder", "FILE"),
        "FOLDER": pgettext("placeholder", "FOLDER"),
        "COMMAND": pgettext("placeholder", "COMMAND"),
    }
