"""Narrowing an offer's choices down to one, a question at a time."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import State
from p2p_universalis.tui.table.stage.components import name_of, summary
from p2p_universalis.tui.widgets.text import MUTED, capital, joined, plain
from p2p_universalis.words.house import fact_text, worded
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import fact_kind_name, kind_name, side_name, when_name


@dataclass(frozen=True)
class Step:
    """Choices with the same `key` are one answer. Both functions get a motion, not its Propose."""

    question: str
    key: Callable[[Any], Hashable]
    label: Callable[[State, int, Any], Content | str]


def core(action: rules.Action) -> Any:
    return action.motion if isinstance(action, rules.Propose) else action


def fact_label(state: State, id: int) -> Content:
    fact = state.facts[id]
    about = (name_of(state, each) for each in fact.about if each in state.components)
    notes = plain(", ".join((fact_kind_name(fact.kind), *about)), MUTED)
    return joined(fact_text(fact), notes, by=" · ")


def scene_label(state: State, number: int) -> Content:
    scene = rules.find_scene(state, number)
    stage = (name_of(state, id) for id in (scene.stage if scene else ()) if id in state.components)
    return joined(_("Scene {number}").format(number=number), ", ".join(stage), by=" · ")


def statement_label(state: State, move: int) -> Content:
    statement = next(each for each in state.statements if each.move == move)
    name = "" if statement.seat is None else state.players[statement.seat].name
    ended = isinstance(statement.action, rules.EndScene)
    said = worded(statement.text, rules.quotes_rule(state, statement))
    text = _("the end of the scene") if ended else one_line(said, 120)
    return plain(f"{name}: ", "$text-secondary") + plain(text or _("a move without words"))


def _pool_change(state: State, seat: int, gains: bool) -> str:
    text = _("One more die for {name}") if gains else _("One die less for {name}")
    return text.format(name=state.players[seat].name)


def _draw(state: State, me: int, draw: rules.Draw) -> Content:
    controller = state.components[draw.component].controller
    own = draw.opponent is None
    seat = controller if own else draw.opponent
    change = _pool_change(state, me if seat is None else seat, own != draw.harmful)
    how = _("it hinders {component}") if draw.harmful else _("it helps {component}")
    how = how.format(component=name_of(state, draw.component))
    return joined(change, plain(how, MUTED), by=" · ")


def _aim(state: State, me: int, action: rules.DrawFact) -> str:
    own = action.opponent is None
    return _pool_change(state, me if action.opponent is None else action.opponent, own)


def _dice(state: State, me: int, action: rules.BuyDice) -> str:
    if action.opponent is None:
        return _("Add dice to my pool")
    return _("Take dice away from {name}").format(name=state.players[action.opponent].name)


def backing(state: State, party: rules.Party) -> str:
    dispute = state.challenge
    assert dispute
    if party is rules.Party.CHALLENGER:
        return _("Back {name}: strike it").format(name=state.players[dispute.challenger].name)
    return _("Back {name}: keep it").format(name=state.players[dispute.author].name)


def _side(state: State, me: int, action: rules.JoinSide) -> Content:
    pools = state.complication.pools if state.complication else ()
    names = ", ".join(state.players[pool.seat].name for pool in pools if pool.side is action.side)
    return joined(capital(side_name(action.side)), plain(names, MUTED), by=" · ")


def _component(question: str, id_of: Callable[[Any], int]) -> Step:
    return Step(question, id_of, lambda s, me, a: summary(s, s.components[id_of(a)]))


def _player(question: str, seat_of: Callable[[Any], int | None]) -> Step:
    def label(state: State, me: int, action: Any) -> str:
        seat = seat_of(action)
        return state.players[me if seat is None else seat].name

    return Step(question, seat_of, label)


_COMPONENT = _component(N_("Which component?"), lambda a: a.component)
_TARGET = _component(N_("Against which component?"), lambda a: a.targets[0])
_PLAYER = _player(N_("Which player?"), lambda a: a.seat)
_FACT = Step(N_("Which fact?"), lambda a: a.fact, lambda s, me, a: fact_label(s, a.fact))
_TRAIT = Step(
    N_("Which trait?"),
    lambda a: (a.component, a.trait),
    lambda s, me, a: plain(f"{name_of(s, a.component)}: ", MUTED) + plain(s.facts[a.trait].text),
)
_KIND = Step(N_("Of what kind?"), lambda a: a.kind, lambda s, me, a: capital(kind_name(a.kind)))
_EFFECT = N_("What does it do?")

_ON_A_COMPONENT = (
    K.DIALOGUE, K.CLAIM, K.KNOWN_PLACE, K.ENTER, K.EXIT, K.TAKE, K.NAME, K.TRAIT, K.FLAW,
    K.ELIMINATE, K.RESTORE,
)  # fmt: skip

STEPS: dict[K, tuple[Step, ...]] = {
    **dict.fromkeys(_ON_A_COMPONENT, (_COMPONENT,)),
    **dict.fromkeys((K.DISMISS, K.FINE, K.REMOVE, K.FORGIVE, K.ADJUST_TURN), (_PLAYER,)),
    **dict.fromkeys((K.REPEAL, K.DISALLOW), (_FACT,)),
    **dict.fromkeys((K.OFF_STAGE, K.TEMPLATE), (_KIND,)),
    **dict.fromkeys((K.CONFLICT, K.OBSTACLE), (_TARGET,)),
    K.UNTRAIT: (_TRAIT,),
    K.INSTANCE: (_component(N_("Of which template?"), lambda a: a.template),),
    K.DRAW: (_TRAIT, Step(_EFFECT, lambda a: (a.harmful, a.opponent), _draw)),
    K.DRAW_FACT: (_FACT, Step(_EFFECT, lambda a: a.opponent, _aim)),
    K.DICE: (Step(_EFFECT, lambda a: a.opponent, _dice),),
    K.SIDE: (Step(N_("Which side?"), lambda a: a.side, _side),),
    K.STAKE: (Step(N_("Which side?"), lambda a: a.party, lambda s, me, a: backing(s, a.party)),),
    K.TIME: (Step(N_("When?"), lambda a: a.when, lambda s, me, a: capital(when_name(a.when))),),
    K.RESUME: (
        Step(N_("Which scene?"), lambda a: a.scene, lambda s, me, a: scene_label(s, a.scene)),
    ),
    K.CHALLENGE: (
        Step(N_("Which move?"), lambda a: a.move, lambda s, me, a: statement_label(s, a.move)),
    ),
    K.VOTE: (Step(N_("Your vote?"), lambda a: a.yes, lambda s, me, a: vote_label(s, a.yes)),),
    K.ROLL: (_player(N_("Whose dice?"), lambda a: a.owner),),
    K.EXCUSE: (_player(N_("Which player?"), lambda a: a.seats[0]),),
    K.ADJUST_CONTROL: (_COMPONENT, _PLAYER),
    K.ADJUST_COINS: (
        _PLAYER,
        Step(
            _EFFECT,
            lambda a: a.take,
            lambda s, me, a: _("Take coins from them") if a.take else _("Give them coins"),
        ),
    ),
}


def vote_label(state: State, yes: bool) -> str:
    if state.rounds and isinstance(state.rounds[-1].motion, rules.Resolve):
        return _("Agree to roll") if yes else pgettext("vote", "Object")
    return _("Vote yes") if yes else _("Vote no")
