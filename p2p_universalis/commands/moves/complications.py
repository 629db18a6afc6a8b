"""Commands and forms for starting a complication, gathering its dice and rolling them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from p2p_universalis import rules
from p2p_universalis.commands import labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital, name_of
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    FormPlan,
    Incomplete,
    Label,
    Number,
    Picking,
    Question,
    Writing,
    whole_number,
)
from p2p_universalis.commands.reader import Reader, number, required
from p2p_universalis.commands.slots import AboutTrait, Maybe, Pair, Value
from p2p_universalis.rules import Fact, OfferKind, State
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.terms import dice, side_name


def _drawn(state: State) -> tuple[tuple[int, int], ...]:
    return state.complication.drawn if state.complication else ()


def _read_trait(reader: Reader, text: str) -> int:
    holder, drawn = reader.holder, _drawn(reader.state)
    assert holder
    traits = rules.drawable_traits(reader.state, holder)
    unused_first = sorted(traits, key=lambda t: (holder.id, t.id) in drawn)
    return references.trait(text, unused_first, counted=True).id


def _unused(state: State, holder: rules.Component) -> Iterator[Fact]:
    return (trait for each, trait in rules.unused_traits(state) if each.id == holder.id)


def _may_be_drawn(state: State, fact: Fact) -> bool:
    return fact.kind not in rules.TRAIT_KINDS and (0, fact.id) not in _drawn(state)


def _read_source(reader: Reader, text: str) -> int | None:
    return reader.component(text) if text else None


def _read_faces(reader: Reader, text: str) -> tuple[int, ...]:
    return tuple(map(number, required(text).replace(",", " ").split()))


def _aimed(head: slots.Slot, mark: str = "vs") -> slots.Slot:
    return slots.with_why(Maybe(head, mark, slots.player("opponent")))


_SOURCE = Value("source", "[X]", _read_source, Namer.component, suggest.STAGED)
_TARGETS = slots.components("targets", "Y[, Y…]", suggest.STAGED)
_TRAIT = Value("trait", "TRAIT", _read_trait, Namer.fact, suggest.traits(_unused))
_FACT = slots.fact(_may_be_drawn, suggest.facts(lambda fact: fact.kind not in rules.TRAIT_KINDS))
_FACES = Value("faces", "FACE…", _read_faces, lambda namer, faces: " ".join(map(str, faces)))


def _targets(asked: Asked, chosen: tuple[int, ...]) -> Picking:
    theirs = partial(
        labels.components, asked.state, lambda each: each.controller not in (None, asked.seat)
    )
    return Picking("targets", _("Against (pick again to add more)"), theirs, chosen, many=True)


def _conflict(asked: Asked, action: rules.Conflict) -> list[Field]:
    own = partial(labels.components, asked.state, lambda each: each.controller == asked.seat)
    source = Picking("source", _("Who acts"), own, action.source, False, _("nobody in particular"))
    return [source, _targets(asked, action.targets)]


def _obstacle(asked: Asked, action: rules.Obstacle) -> list[Field]:
    bought = Number("dice", _("How many dice? Up to {most}").format(most=asked.offer.most), "1")
    what = Writing("why", _("What stands in the way? (optional)"), optional=True)
    return [bought, what, _targets(asked, action.targets)]


def _count(asked: Asked, action: rules.BuyDice) -> list[Field]:
    return [Number("count", labels.up_to(asked), "1"), *labels.why(asked, action)]


def read_faces(text: str) -> tuple[int, ...]:
    numbers = [whole_number(word) for word in text.replace(",", " ").split()]
    if None in numbers or not numbers:
        raise Incomplete(_("Type the faces as numbers with spaces between them."))
    return tuple(each or 10 for each in numbers)  # A d10 shows its ten as 0.


def _faces(asked: Asked, action: rules.Roll) -> list[Field]:
    label = _("Roll {dice} and type the faces").format(dice=dice(len(action.faces)))
    return [Writing("faces", label, _("such as: 3 10 5"), read=read_faces)]


def _side(asked: Asked, action: rules.JoinSide) -> Label:
    state = asked.state
    pools = state.complication.pools if state.complication else ()
    names = ", ".join(state.players[pool.seat].name for pool in pools if pool.side is action.side)
    return Label(capital(side_name(action.side)), names)


def _pool_change(asked: Asked, seat: int | None, gains: bool) -> str:
    text = _("One more die for {name}") if gains else _("One die less for {name}")
    return text.format(name=asked.state.players[asked.seat if seat is None else seat].name)


def _trait_effect(asked: Asked, draw: rules.Draw) -> Label:
    own = draw.opponent is None
    seat = asked.state.components[draw.component].controller if own else draw.opponent
    how = _("it hinders {component}") if draw.harmful else _("it helps {component}")
    how = how.format(component=name_of(asked.state, draw.component))
    return Label(_pool_change(asked, seat, own != draw.harmful), how)


def _fact_effect(asked: Asked, action: rules.DrawFact) -> str:
    return _pool_change(asked, action.opponent, action.opponent is None)


def _dice_effect(asked: Asked, action: rules.BuyDice) -> str:
    if action.opponent is None:
        return _("Add dice to my pool")
    return _("Take dice away from {name}").format(name=asked.state.players[action.opponent].name)


def _whose_pool(effect: Callable[[Asked, Any], str]) -> Question:
    return Question(labels.EFFECT, lambda action: action.opponent, effect)


_OWNER = labels.which_player(N_("Whose dice?"), lambda action: action.owner)
_TARGET = labels.which_component(N_("Against which component?"), lambda action: action.targets[0])


# fmt: off
_COMMANDS = (
    Command("conflict", "конфликт", "X1", OfferKind.CONFLICT, rules.Conflict,
            Pair(_SOURCE, "vs", _TARGETS), synonyms=("complication",),
            form=FormPlan((_TARGET,), _conflict)),
    Command("obstacle", "препятствие", "X1", OfferKind.OBSTACLE, rules.Obstacle,
            Pair(slots.number("dice"), "vs", slots.with_why(_TARGETS)),
            form=FormPlan((_TARGET,), _obstacle)),
    Command("aim", "замысел", "A3", OfferKind.AIM, rules.Aim, slots.text(), synonyms=("цель",),
            form=FormPlan(fields=labels.text(N_("What are you trying to bring about?")))),
    Command("side", "сторона", "X2", OfferKind.SIDE, rules.JoinSide,
            slots.keyword("side", rules.Side),
            form=FormPlan((Question(N_("Which side?"), lambda action: action.side, _side),))),
    Command("boost", "помогает", "X4",
            N_("A trait helps: a die for its controller, or one less for an opponent."),
            rules.Draw, AboutTrait(suggest.STAGED, _aimed(_TRAIT))),
    Command("hinder", "мешает", "X4",
            N_("A trait harms: a die less for its controller, or one for an opponent."),
            rules.Draw, AboutTrait(suggest.STAGED, _aimed(_TRAIT, "for")), {"harmful": True}),
    Command("draw", "задействовать", "X5", OfferKind.DRAW_FACT, rules.DrawFact, _aimed(_FACT),
            form=FormPlan((labels.FACT, _whose_pool(_fact_effect)), labels.why)),
    Command("dice", "кубики", "X7", OfferKind.DICE, rules.BuyDice, _aimed(slots.number("count")),
            form=FormPlan((_whose_pool(_dice_effect),), _count)),
    Command("resolve", "разрешить", "X8", OfferKind.RESOLVE, rules.Resolve),
    Command("agree", "согласиться", "X8", N_("Agree to roll, or to any other proposal."),
            rules.Vote, fixed={"yes": True}),
    Command("object", "возразить", "X8", N_("Object to rolling, or to any other proposal."),
            rules.Vote, fixed={"yes": False}),
    Command("calloff", "отбой", "X8", OfferKind.CALL_OFF, rules.CallOff, synonyms=("call-off",)),
    Command("roll", "бросок", "X9", OfferKind.ROLL, rules.Roll,
            Maybe(_FACES, "for", slots.player("owner")), form=FormPlan((_OWNER,), _faces)),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.DRAW: FormPlan(
        (labels.TRAIT, Question(labels.EFFECT, lambda a: (a.harmful, a.opponent), _trait_effect)),
        labels.why, title=lambda asked, action: asked.state.facts[action.trait].text),
}
# fmt: on

SECTION = Section("Complications", _COMMANDS, _FORMS)
