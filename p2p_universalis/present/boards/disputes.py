"""The challenge and the vote: what is at issue, the running totals, and who is awaited."""

from collections.abc import Iterable

from p2p_universalis import rules
from p2p_universalis.commands import forms
from p2p_universalis.commands.labels import capital
from p2p_universalis.present import badges
from p2p_universalis.present.parts import Board, Paragraph, Part
from p2p_universalis.present.text import listing, muted, names, strong, text
from p2p_universalis.rules import Party, State
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role
from p2p_universalis.words.motions import motion


def challenge(state: State) -> Board:
    dispute = state.challenge
    assert dispute
    challenger, author = names(state, [dispute.challenger]), names(state, [dispute.author])
    parts: list[Part] = []
    if any(each.move == dispute.move for each in state.statements):
        parts.append(
            Paragraph(text(forms.statement_label(state, dispute.move)), item=True, lines=2)
        )
    reason = badges.player(state, dispute.challenger) + text(f": {dispute.reason}")
    parts.append(Paragraph(reason, item=True, lines=3))
    if dispute.escalated:
        parts += [part for party in Party for part in _backing(state, dispute, party)]
        parts.append(_awaited(state, dispute.waiting))
    else:
        how = _(
            "Talk it over. {author} may concede, {challenger} may withdraw, "
            "and either may call for stakes."
        )
        parts.append(Paragraph(muted(how.format(author=author, challenger=challenger))))
    return Board(_("{name} challenges a move").format(name=challenger), parts)


def _backing(state: State, dispute: rules.Dispute, party: Party) -> list[Paragraph]:
    label = _("To strike it") if party is Party.CHALLENGER else _("To keep it")
    stakes = (each for each in dispute.stakes if each.party is party)
    staked = (badges.player(state, each.seat) + text(f" {each.amount}¢") for each in stakes)
    backers = listing(*staked, by=", ")
    total = str(dispute.weight(party))
    if dispute.cited(party):
        total = f"{dispute.staked(party)} × {dispute.factor(party)} = {total}"
    if dispute.leader is party and dispute.weight(party):
        total = _("leading with {total}").format(total=total)
    parts = [Paragraph(listing(strong(label), backers), strong(total), item=True)]
    for id in dict.fromkeys(dispute.cited(party)):
        cites = _("cites: {fact}").format(fact=fact_text(state.facts[id]))
        parts.append(Paragraph(muted(cites), level=1, lines=2))
    return parts


def vote(state: State) -> Board:
    round = state.rounds[-1]
    assert round.motion is not None
    yes, no = rules.tally(state, round)
    if isinstance(round.motion, rules.CallFine):
        needs = _("Everyone votes. Whoever loses pays a coin for each vote against them.")
    elif round.unanimous:
        needs = _("Everyone must agree.")
    else:
        needs = _("Votes needed: {count}.").format(count=state.majority)
    parts: list[Part] = [Paragraph(strong(capital(motion(round.motion, state))), lines=4)]
    for label, seats in ((pgettext("tally", "For"), yes), (pgettext("tally", "Against"), no)):
        parts.append(
            Paragraph(listing(f"{label}: {len(seats)}", badges.several(state, seats)), item=True)
        )
    parts += [_awaited(state, rules.awaited(state)), Paragraph(muted(needs))]
    proposer = names(state, [] if round.proposer is None else [round.proposer])
    match round.motion:
        case rules.Seat(name, key) if key:
            return Board(_("{name} asks for a seat").format(name=name), parts)
        case rules.Remove(seat) if seat == round.proposer:
            return Board(_("{name} asks to leave").format(name=proposer), parts)
    return Board(_("{name} calls a vote").format(name=proposer), parts)


def _awaited(state: State, seats: Iterable[int]) -> Paragraph:
    awaited = _("Awaited: {names}").format(names=names(state, seats))
    return Paragraph(text(awaited, Role.AWAITED), item=True)
