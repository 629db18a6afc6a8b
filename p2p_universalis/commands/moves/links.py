"""Commands and forms for whole cards, links between components, and secret traits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from p2p_universalis import rules
from p2p_universalis.commands import cards, labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital, name_of
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import Asked, Field, FormPlan, Picking, Question, Writing
from p2p_universalis.commands.reader import Reader
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.commands.slots import About, Maybe, Pair, Shape, Stop, Value
from p2p_universalis.rules import Action, Component, FactKind, OfferKind
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.terms import kind_name


def _card(asked: Asked, action: Any) -> list[Field]:
    return [
        *labels.role(asked, action.parts[0].purchase),
        Writing("name", _("Its name (optional)"), optional=True),
        Writing(
            "traits",
            _("Its traits, with commas between. A minus marks a harmful one"),
            _("such as: quick, strong x2, -seasick"),
        ),
    ]


def _make_card(asked: Asked, action: Any, answers: dict[str, Any]) -> Action:
    create = rules.Create(action.parts[0].purchase.kind, answers["role"])
    name = [rules.Name(rules.made_by(0), answers["name"])] if answers["name"] else []
    items = [*name, *cards.read_items(answers["traits"])]
    return cards.card(Reader(asked.state, asked.seat), create, items)


def _other(asked: Asked, action: Any, label: str, suits: Callable[[Component], bool]) -> Picking:
    others = partial(
        labels.components, asked.state, lambda c: c.id != action.component and suits(c)
    )
    return Picking("other", label, others, action.other)


def _link(asked: Asked, action: rules.AddLink) -> list[Field]:
    words = Writing("text", _("What is it to the other?"), _("such as: sister of"))
    return [words, _other(asked, action, _("The other component"), lambda each: True)]


def _owned(asked: Asked, action: rules.Own) -> list[Field]:
    def free(each: Component) -> bool:
        mine = each.controller in (None, asked.seat)
        return mine and not each.is_template and not rules.holder(asked.state, each)

    return [_other(asked, action, _("What it owns"), free)]


def _template(asked: Asked, action: rules.Member) -> list[Field]:
    return [_other(asked, action, _("Of which template?"), lambda each: each.is_template)]


def _read_secret(reader: Reader, text: str) -> str:
    words, copies = cards.counted(text)
    if copies > 1 or not words:
        raise Misread(Slip.ONE_SECRET if words else Slip.USAGE)
    return words


def _make_secret(asked: Asked, action: rules.Secret, answers: dict[str, Any]) -> Action:
    text = answers["text"] and _read_secret(Reader(asked.state, asked.seat), answers["text"])
    return rules.Secret(action.component, text)


def _write_secret(namer: Namer, action: object) -> str | None:
    if isinstance(action, rules.Secret | rules.SealTrait):
        words = cards.uncounted(getattr(action, "text", rules.UNSAID))
        return f"{namer.component(action.component)}: {words}"
    return None


def _read_id(reader: Reader, text: str) -> int:
    if (id := references.bare_id(text)) is None:
        raise Misread(Slip.USAGE)
    return id


def _write_unveiling(namer: Namer, action: object) -> str | None:
    return _UNVEILED.write(namer, action) if isinstance(action, rules.Unveil) else None


def _which_secret(asked: Asked, action: rules.Unveil) -> str:
    state = asked.state
    secret = rules.unveiled_by(state, asked.seat, action)
    text = _("{component}: the secret of scene {number}")
    return text.format(component=name_of(state, action.component), number=secret and secret.scene)


_KIND = Question(
    N_("Of what kind?"),
    lambda action: action.parts[0].purchase.kind,
    lambda asked, action: capital(kind_name(action.parts[0].purchase.kind)),
)
_SECRET = Question(N_("Which trait?"), lambda action: action, _which_secret)
_CARD = Shape("[character|place|prop] X: ITEM, ITEM…", (Stop("", suggest.ANY, ": "),))
_OFF_STAGE = suggest.components(lambda each: each.controller is None and not each.is_template)
_SECRETIVE = suggest.components(lambda each: any(t.kind is FactKind.SECRET for t in each.traits))
_OTHER = slots.component("other", suggest.ANY, "Y")
_LINKED = Pair(Pair(slots.component("component", suggest.ANY), "onto", _OTHER), ":", slots.text())
_UNVEILED = Maybe(
    slots.component("component", _SECRETIVE),
    ":",
    Value("trait", "#N", _read_id, lambda n, id: f"#{id}"),
)


# fmt: off
_COMMANDS = (
    Command("card", "карточка", "C1", OfferKind.CARD, rules.Sentence, _CARD, synonyms=("карта",),
            reader=cards.read, writer=cards.write, form=FormPlan((_KIND,), _card, make=_make_card)),
    Command("link", "связать", "P5", OfferKind.LINK, rules.AddLink, _LINKED, repeats=True,
            form=FormPlan((labels.COMPONENT,), _link, make=labels.repeated)),
    Command("owns", "владеет", "P5", OfferKind.OWN, rules.Own, About(suggest.ANY, _OTHER),
            form=FormPlan((labels.COMPONENT,), _owned)),
    Command("member", "причислить", "P4", OfferKind.MEMBER, rules.Member,
            About(suggest.ANY, slots.template("other", "TEMPLATE")),
            form=FormPlan((labels.COMPONENT,), _template)),
    Command("bar", "не-пускать", "P3", OfferKind.BAR, rules.Bar,
            slots.component("component", _OFF_STAGE), form=FormPlan((labels.COMPONENT,))),
    Command("secret", "тайна", "A5", OfferKind.SECRET, rules.Secret,
            About(suggest.ANY, Value("text", "TEXT", _read_secret)), synonyms=("секрет",),
            writer=_write_secret, form=FormPlan(
                (labels.COMPONENT,), labels.text(N_("The secret trait")), make=_make_secret)),
    Command("unveil", "открыть", "A5", OfferKind.UNVEIL, rules.Unveil, _UNVEILED,
            writer=_write_unveiling, form=FormPlan((_SECRET,), confirm=True)),
)
# fmt: on

SECTION = Section("Cards, links and secrets", _COMMANDS)
