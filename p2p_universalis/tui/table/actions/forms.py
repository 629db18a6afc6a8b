"""What each action still needs written or counted, once its target is chosen."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.rules import Kind, State
from p2p_universalis.tui.table.actions.questions import (
    Field,
    Incomplete,
    Number,
    Picking,
    Questions,
    Writing,
    faces,
)
from p2p_universalis.tui.table.actions.steps import backing, core, fact_label, statement_label
from p2p_universalis.tui.table.stage.components import heading, name_of
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import capital, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import offer_help, offer_name
from p2p_universalis.words.terms import dice, when_name

_GRAVE = (rules.EndScene, rules.Finish, rules.Remove, rules.Dismiss, rules.Excuse)
"""These have nothing to fill in, but a slip of the hand would cost too much."""


def questions(state: State, me: int, offer: rules.Offer, action: rules.Action) -> Questions | None:
    """None if the action can be played as it stands."""
    subject = core(action)
    fields = _fields(state, me, subject, offer.most or 0)
    if not fields and not isinstance(subject, _GRAVE):
        return None

    def make(answers: dict[str, Any]) -> rules.Action:
        if "facts" in answers:
            answers["facts"] = tuple(filter(None, map(str.strip, answers["facts"].split(";"))))
        if "faces" in answers:
            answers["faces"] = faces(answers["faces"])
            if answers["faces"] is None:
                raise Incomplete(_("Type the faces as numbers with spaces between them."))
        filled = replace(subject, **answers)
        return filled if subject is action else rules.Propose(filled)

    title = " · ".join(filter(None, (offer_name(offer.kind), _concerning(state, subject))))
    about = offer_help(offer.kind)
    if isinstance(subject, rules.Challenge) and subject.move:
        about = f"{statement_label(state, subject.move).plain}\n{about}"
    return Questions(title, make, fields, about, "" if subject is action else _("Put it to a vote"))


def _concerning(state: State, action: Any) -> str:
    match action:
        case rules.Draw():
            return state.facts[action.trait].text
        case rules.Stake():
            return backing(state, action.party)
        case rules.SetTime():
            return when_name(action.when)
        case rules.Excuse():
            return ", ".join(state.players[seat].name for seat in action.seats)
    component, seat = getattr(action, "component", None), getattr(action, "seat", None)
    names = (
        "" if component is None else name_of(state, component),
        "" if seat is None else state.players[seat].name,
    )
    return " → ".join(filter(None, names))


def _components(state: State, wanted: Callable[[rules.Component], bool]) -> list[Option[int]]:
    ids = dict.fromkeys((*state.stage, *sorted(state.components, reverse=True)))
    found = (state.components[id] for id in ids)
    return [Option(heading(state, each), each.id) for each in found if wanted(each)]


def _role(kind: Kind) -> Writing:
    if kind is Kind.PLACE:
        return Writing("role", _("What place is it?"), _("such as: a lighthouse"))
    if kind is Kind.PROP:
        return Writing("role", _("What thing is it?"), _("such as: a rusty key"))
    return Writing("role", _("Who is it? A role, not a name yet"), _("such as: a smuggler"))


def _targets(state: State, me: int, chosen: tuple[int, ...]) -> Picking:
    def theirs() -> list[Option[int]]:
        return _components(state, lambda each: each.controller not in (None, me))

    return Picking("targets", _("Against (pick again to add more)"), theirs, chosen, many=True)


def _fields(state: State, me: int, action: Any, most: int) -> list[Field]:
    why = Writing("why", _("Why? (optional)"), optional=True)
    up_to = _("How many? Up to {most}").format(most=most)
    match action:
        case rules.Create():
            return [_role(action.kind)]
        case rules.Instantiate():
            role = state.components[action.template].role
            return [Writing("role", _("Its own role (optional)"), role, optional=True)]
        case rules.Name():
            return [Writing("text", pgettext("form", "The name"))]
        case rules.AddTrait():
            example = _("such as: afraid of water") if action.harmful else _("such as: quick")
            return [Writing("text", pgettext("form", "The trait"), example)]
        case rules.Tenet():
            return [Writing("text", pgettext("form", "The tenet"), _("such as: There is no magic"))]
        case rules.AddFact():
            return [Writing("text", _("What is true of this world?"))]
        case rules.AddEvent():
            known = lambda: _components(state, lambda each: not each.is_template)  # noqa: E731
            about = Picking(
                "about", _("Whom it concerns"), known, (), True, _("nobody in particular")
            )
            return [Writing("text", _("What happens?")), about]
        case rules.Colour():
            return [Writing("text", _("What happens?"))]
        case rules.Dialogue():
            return [Writing("text", _("What do they say?"))]
        case rules.SetTime() if action.when is not rules.When.NOW:
            return [Writing("text", _("When exactly? (optional)"), optional=True)]
        case rules.Eliminate():
            label = _("Facts about the departure, one for each coin, with ; between (optional)")
            return [Writing("facts", label, optional=True)]
        case rules.Challenge() | rules.CallFine():
            return [Writing("reason", _("Your reason"))]
        case rules.Bid():
            return [Number("amount", _("Your bid, from 0 to {most}").format(most=most))]
        case rules.Stake():
            return [Number("amount", up_to, "1"), _citation(state)]
        case rules.Conflict():
            own = lambda: _components(state, lambda each: each.controller == me)  # noqa: E731
            source = Picking(
                "source", _("Who acts"), own, action.source, False, _("nobody in particular")
            )
            return [source, _targets(state, me, action.targets)]
        case rules.Obstacle():
            bought = Number("dice", _("How many dice? Up to {most}").format(most=most), "1")
            what = Writing("why", _("What stands in the way? (optional)"), optional=True)
            return [bought, what, _targets(state, me, action.targets)]
        case rules.BuyDice():
            return [Number("count", up_to, "1"), why]
        case rules.AdjustCoins():
            return [Number("amount", _("How many coins?"), "1"), why]
        case rules.Draw() | rules.DrawFact() | rules.AdjustControl() | rules.AdjustTurn():
            return [why]
        case rules.Roll():
            label = _("Roll {dice} and type the faces").format(dice=dice(len(action.faces)))
            return [Writing("faces", label, _("such as: 3 10 5"))]
    return []


def _citation(state: State) -> Picking:
    def facts() -> list[Option[int]]:
        dispute = state.challenge
        return [
            Option(fact_label(state, fact.id), fact.id)
            for fact in rules.standing_facts(state)
            if dispute and fact.move != dispute.move and fact.id not in dispute.disallowed
        ]

    return Picking(
        "fact", _("Cite a fact: your side then counts double"), facts, nothing=_("no fact")
    )


def arrangements(state: State) -> list[Option[rules.Arrange]]:
    """Any order can be reached by moving players forward one place at a time."""
    order = state.order
    by_name = tuple(sorted(order, key=lambda seat: rules.fold(state.players[seat].name)))
    options = [Option(plain(_("In alphabetical order")), rules.Arrange(by_name))]
    for place in range(1, len(order)):
        swapped = (*order[: place - 1], order[place], order[place - 1], *order[place + 1 :])
        one, other = (state.players[seat].name for seat in swapped[place - 1 : place + 1])
        label = capital(_("Put {one} before {other}").format(one=one, other=other))
        options.append(Option(plain(label), rules.Arrange(swapped)))
    return options
