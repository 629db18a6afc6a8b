"""From an offer to an action, a question at a time. Front ends draw what `start` returns."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands.labels import name_of
from p2p_universalis.commands.moves import SECTIONS
from p2p_universalis.commands.moves.complications import read_faces
from p2p_universalis.commands.moves.disputes import backing, statement_label, vote_label
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    Form,
    FormPlan,
    Incomplete,
    Label,
    Next,
    Number,
    Picking,
    Question,
    Step,
    StepOption,
    Writing,
)
from p2p_universalis.commands.results import Misread
from p2p_universalis.commands.vocabulary import COMMANDS
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import offer_help, offer_name, price

__all__ = [
    "Field", "Form", "Incomplete", "Next", "Number", "Picking", "Step", "StepOption", "Writing",
    "backing", "read_faces", "start", "statement_label", "subject", "vote_label",
]  # fmt: skip

_PLANS = {kind: plan for section in SECTIONS for kind, plan in section.forms.items()}
_PLANS |= {each.about: each.form for each in COMMANDS if each.form}
_KINDS = (rules.Kind.CHARACTER, rules.Kind.PROP, rules.Kind.PLACE)


def subject(action: rules.Action) -> Any:
    """The motion that an action proposes, or else the action itself."""
    return action.motion if isinstance(action, rules.Propose) else action


def start(
    state: rules.State,
    seat: int,
    offer: rules.Offer,
    where: Callable[[Any], bool] | None = None,
    *,
    always_ask: bool = False,
) -> Next | None:
    """The first thing to ask, or the action if there is nothing to ask.

    `where` keeps only some choices, by their `subject`; if it keeps none, the result is None.
    A first step with one option is skipped, unless `always_ask`.
    """
    asked, plan = Asked(state, seat, offer), _PLANS.get(offer.kind, FormPlan())
    choices = [each for each in offer.choices() if not where or where(subject(each.action))]
    if not choices:
        return None
    if plan.own_step:
        return plan.own_step(asked)
    choices.sort(key=lambda choice: _unlikeliness(state, subject(choice.action)))
    choices.sort(key=lambda choice: not plan.likeliest(asked, subject(choice.action)))
    # A lone answer needs no asking, unless the player would then pay without having seen it.
    unseen = where is None and not isinstance(_finish(asked, plan, choices[0].action), Form)
    return _narrow(asked, plan, plan.questions, choices, where is None, always_ask or unseen)


def _unlikeliness(state: rules.State, action: Any) -> list[tuple[bool, int]]:
    """Characters come first in every list, then props, then places; the stage before the rest."""
    named = (
        *getattr(action, "targets", ()),
        getattr(action, "component", getattr(action, "source", None)),
    )
    found = (state.components.get(id or 0) for id in named)
    return [(c.controller is None, _KINDS.index(c.kind)) if c else (True, 0) for c in found]


def _narrow(
    asked: Asked,
    plan: FormPlan,
    questions: tuple[Question, ...],
    choices: list[rules.Choice],
    with_prices: bool = False,
    always_ask: bool = False,
) -> Next:
    if not questions:
        return _finish(asked, plan, choices[0].action)
    question, answers = questions[0], defaultdict(list)
    for choice in choices:
        answers[question.key(subject(choice.action))].append(choice)
    options: list[StepOption[Callable[[], Next]]] = []
    for group in answers.values():
        said = question.label(asked, subject(group[0].action))
        label = Label(said) if isinstance(said, str) else said
        go_on = partial(_narrow, asked, plan, questions[1:], group)
        note = price(group[0].price) if with_prices else ""
        options.append(StepOption(label.text, go_on, note, "", label.detail, label.component))
    if len(options) == 1 and not always_ask:
        return options[0].value()
    return Step(f"{offer_name(asked.offer.kind)} · {_(question.text)}", options)


def _finish(asked: Asked, plan: FormPlan, action: rules.Action) -> Form | rules.Action:
    chosen, kind = subject(action), asked.offer.kind
    fields = plan.fields(asked, chosen)
    if not fields and not plan.confirm:
        return action

    def make(answers: dict[str, Any]) -> rules.Action:
        if plan.make:
            try:
                return plan.make(asked, chosen, answers)
            except Misread as misread:
                raise Incomplete(misread.mistake.message) from None
        filled = replace(chosen, **answers)
        return filled if chosen is action else rules.Propose(filled)

    title = " · ".join(filter(None, (offer_name(kind), (plan.title or _concerning)(asked, chosen))))
    about = f"{plan.about(asked, chosen)}\n{offer_help(kind)}" if plan.about else offer_help(kind)
    verb = "" if chosen is action else _("Put it to a vote")
    return Form(title, make, fields, about, verb, plan.priced)


def _concerning(asked: Asked, action: Any) -> str:
    component, seat = getattr(action, "component", None), getattr(action, "seat", None)
    names = (
        "" if component is None else name_of(asked.state, component),
        "" if seat is None else asked.state.players[seat].name,
    )
    return " → ".join(filter(None, names))
