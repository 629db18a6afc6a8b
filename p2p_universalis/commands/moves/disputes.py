"""Commands and forms for challenges, fines and votes."""

from collections.abc import Iterable, Iterator

from p2p_universalis import rules
from p2p_universalis.commands import labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    FormPlan,
    Number,
    Picking,
    Question,
    StepOption,
    Writing,
)
from p2p_universalis.commands.references import folded
from p2p_universalis.commands.slots import Maybe, Pair, Value, Words
from p2p_universalis.commands.suggest import Query, Suggestion
from p2p_universalis.rules import Action, Fact, OfferKind, State
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import one_line


def _moves(query: Query) -> Iterator[Suggestion]:
    for each in rules.challengeable(query.state):
        if each.seat != query.seat and query.typed in f"{each.move} {folded(each.text)}":
            yield str(each.move), one_line(each.text, 60)


def _cited(query: Query) -> Iterable[Suggestion]:
    state = query.state
    dispute = state.challenge or (state.ruling.dispute if state.ruling else None)
    cited = [each for party in rules.Party for each in dispute.cited(party)] if dispute else []
    return suggest.matching(query, (state.facts[each] for each in cited if each in state.facts))


def _is_staked_on(state: State, fact: Fact) -> bool:
    dispute = state.challenge or (state.ruling.dispute if state.ruling else None)
    return dispute is not None and any(stake.fact == fact.id for stake in dispute.stakes)


def _may_be_cited(state: State, fact: Fact) -> bool:
    dispute = state.challenge
    if fact.kind is rules.FactKind.SECRET:
        return False
    return not dispute or (fact.move != dispute.move and fact.id not in dispute.disallowed)


_REASON = slots.text("reason", "REASON")
_MOVE = Value(
    "move", "MOVE", lambda reader, text: references.move(reader.state, text), suggestions=_moves
)
_CITATION = slots.fact(_may_be_cited, suggest.facts(lambda fact: True))
_STAKE = Words(
    slots.keyword("party", rules.Party), Maybe(slots.number("amount"), "citing", _CITATION)
)


def backing(state: State, party: rules.Party) -> str:
    dispute = state.challenge
    assert dispute
    if party is rules.Party.CHALLENGER:
        return _("Back {name}: strike it").format(name=state.players[dispute.challenger].name)
    return _("Back {name}: keep it").format(name=state.players[dispute.author].name)


def vote_label(state: State, yes: bool) -> str:
    if state.rounds and isinstance(state.rounds[-1].motion, rules.Resolve):
        return _("Agree to roll") if yes else pgettext("vote", "Object")
    return _("Vote yes") if yes else _("Vote no")


def _statement(asked: Asked, action: rules.Challenge) -> str:
    return statement_label(asked.state, action.move)


def statement_label(state: rules.State, move: int | None) -> str:
    statement = next(each for each in state.statements if each.move == move)
    name = "" if statement.seat is None else state.players[statement.seat].name
    ended = isinstance(statement.action, rules.EndScene)
    said = worded(rules.present_text(state, statement), rules.quotes_rule(state, statement))
    text = _("the end of the scene") if ended else one_line(said, 120)
    return f"{name}: " + (text or _("a move without words"))


def _side(asked: Asked, action: rules.Stake) -> str:
    return backing(asked.state, action.party)


def _reason(asked: Asked, action: Action) -> list[Field]:
    return [Writing("reason", _("Your reason"))]


def _stake(asked: Asked, action: rules.Stake) -> list[Field]:
    def facts() -> list[StepOption[int]]:
        state = asked.state
        found = (each for each in rules.standing_facts(state) if _may_be_cited(state, each))
        labelled = ((labels.fact_label(state, each), each.id) for each in found)
        return [StepOption(label.text, id, detail=label.detail) for label, id in labelled]

    cite = _("Cite a fact: your side then counts double")
    return [
        Number("amount", labels.up_to(asked), "1"),
        Picking("fact", cite, facts, nothing=_("no fact")),
    ]


_SIDE = Question(N_("Which side?"), lambda action: action.party, _side)
_VOTE = Question(
    N_("Your vote?"), lambda vote: vote.yes, lambda asked, vote: vote_label(asked.state, vote.yes)
)


# fmt: off
_COMMANDS = (
    Command("challenge", "оспорить", "D1", N_("Challenge the latest statement."),
            rules.Challenge, _REASON, synonyms=("оспаривание",)),
    Command("contest", "оспорить-ход", "D1",
            N_("Challenge an earlier move, given by its words or its number."),
            rules.Challenge, Pair(_MOVE, ":", _REASON)),
    Command("concede", "уступить", "D2", OfferKind.CONCEDE, rules.Concede),
    Command("withdraw", "отозвать", "D2", OfferKind.WITHDRAW, rules.Withdraw),
    Command("escalate", "настоять", "D2", OfferKind.ESCALATE, rules.Escalate),
    Command("back", "поддержать", "D3", OfferKind.STAKE, rules.Stake, _STAKE,
            form=FormPlan((_SIDE,), _stake, title=_side)),
    Command("disallow", "отвести", "D4", OfferKind.DISALLOW, rules.Disallow,
            slots.fact(_is_staked_on, _cited), form=FormPlan((labels.FACT,))),
    Command("fine", "штраф", "D6", OfferKind.FINE, rules.CallFine,
            Pair(slots.player(), ":", _REASON), form=FormPlan((labels.PLAYER,), _reason)),
    Command("vote", "голос", "T6", OfferKind.VOTE, rules.Vote,
            slots.keyword("yes", {"yes": True, "no": False}), synonyms=("голосовать",),
            form=FormPlan((_VOTE,))),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.CHALLENGE: FormPlan(
        (Question(N_("Which move?"), lambda action: action.move, _statement),), _reason,
        about=_statement),
}
# fmt: on

SECTION = Section("Challenges and votes", _COMMANDS, _FORMS)
