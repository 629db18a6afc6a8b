"""The challenge and the vote: what is at issue, the running totals, and who is awaited."""

from collections.abc import Iterable

from p2p_universalis import rules
from p2p_universalis.rules import Party, State
from p2p_universalis.tui.table.actions.steps import statement_label
from p2p_universalis.tui.widgets.sheet import Buttons, Row
from p2p_universalis.tui.widgets.text import MUTED, capital, joined, plain
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.motions import motion


def _names(state: State, seats: Iterable[int]) -> str:
    return ", ".join(state.players[seat].name for seat in seats)


def _awaited(state: State, seats: Iterable[int]) -> Row:
    return Row(plain(_("Awaited: {names}").format(names=_names(state, seats)), "$text-primary"), 2)


def challenge(state: State) -> tuple[str, list[Row | Buttons]]:
    dispute = state.challenge
    assert dispute
    challenger, author = (_names(state, [seat]) for seat in (dispute.challenger, dispute.author))
    rows: list[Row | Buttons] = []
    if any(each.move == dispute.move for each in state.statements):
        rows.append(Row(statement_label(state, dispute.move), 2, most=2))
    rows.append(Row(plain(f"{challenger}: ", "$text-secondary") + plain(dispute.reason), 2, most=3))
    if dispute.escalated:
        rows += [row for party in Party for row in _backing(state, dispute, party)]
        rows.append(_awaited(state, dispute.waiting))
    else:
        text = _(
            "Talk it over. {author} may concede, {challenger} may withdraw, "
            "and either may call for stakes."
        )
        rows.append(Row(plain(text.format(author=author, challenger=challenger), MUTED)))
    return _("{name} challenges a move").format(name=challenger), rows


def _backing(state: State, dispute: rules.Dispute, party: Party) -> list[Row]:
    label = _("To strike it") if party is Party.CHALLENGER else _("To keep it")
    stakes = (each for each in dispute.stakes if each.party is party)
    backers = ", ".join(f"{_names(state, [each.seat])} {each.amount}¢" for each in stakes)
    total = str(dispute.weight(party))
    if dispute.cited(party):
        total = f"{dispute.staked(party)} × 2 = {total}"
    if dispute.leader is party and dispute.weight(party):
        total = _("leading with {total}").format(total=total)
    rows = [Row(joined(plain(label, "bold"), backers, by=" · "), 2, plain(total, "bold"))]
    for id in dict.fromkeys(dispute.cited(party)):
        text = _("cites: {fact}").format(fact=fact_text(state.facts[id]))
        rows.append(Row(plain(f"  {text}", MUTED), 2, most=2))
    return rows


def vote(state: State) -> tuple[str, list[Row | Buttons]]:
    round = state.rounds[-1]
    assert round.motion is not None
    yes, no = rules.tally(state, round)
    if isinstance(round.motion, rules.CallFine):
        needs = _("Everyone votes. Whoever loses pays a coin for each vote against them.")
    elif round.unanimous:
        needs = _("Everyone must agree.")
    else:
        needs = _("Votes needed: {count}.").format(count=state.majority)
    rows: list[Row | Buttons] = [Row(plain(capital(motion(round.motion, state)), "bold"), most=4)]
    for label, seats in ((pgettext("tally", "For"), yes), (pgettext("tally", "Against"), no)):
        rows.append(Row(joined(f"{label}: {len(seats)}", _names(state, seats), by=" · "), 2))
    rows += [_awaited(state, rules.awaited(state)), Row(plain(needs, MUTED))]
    proposer = _names(state, [] if round.proposer is None else [round.proposer])
    match round.motion:
        case rules.Seat(name, key) if key:
            return _("{name} asks for a seat").format(name=name), rows
        case rules.Remove(seat) if seat == round.proposer:
            return _("{name} asks to leave").format(name=proposer), rows
    return _("{name} calls a vote").format(name=proposer), rows
