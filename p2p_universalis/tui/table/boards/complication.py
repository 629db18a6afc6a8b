"""The complication: the sides, their pools, their chances, and then the dice and the payout."""

from fractions import Fraction
from functools import partial

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Side, State, events
from p2p_universalis.table.table import Table
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.stage.components import name_of
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row
from p2p_universalis.tui.widgets.text import BAD, MUTED, capital, joined, plain, styled
from p2p_universalis.words.dice import dice_source, faces, payout
from p2p_universalis.words.i18n import _, language
from p2p_universalis.words.terms import dice, side_name

_FEW = 10


def title(state: State) -> str:
    complication = state.complication
    assert complication
    targets = ", ".join(name_of(state, id) for id in complication.targets)
    source = complication.source
    who = state.players[complication.starter].name if source is None else name_of(state, source)
    return _("Complication: {one} against {other}").format(one=who, other=targets)


def percent(chance: Fraction) -> str:
    """To a tenth. A roll is never certain, so neither is this."""
    text = f"{float(chance) * 100:.1f}"
    text = {"0.0": "<0.1", "100.0": ">99.9"}.get(text, text)
    return (text.replace(".", ",") if language() == "ru" else text) + "%"


def sides(state: State, *, sources: bool = True, roomy: bool = False) -> list[Row | Buttons]:
    complication = state.complication
    assert complication
    one_a_line = roomy and sum(len(pool.sources) for pool in complication.pools) <= _FEW
    rows: list[Row | Buttons] = []
    for side in Side:
        heading = joined(
            plain(capital(side_name(side)), "bold"), dice(complication.dice(side)), by=" · "
        )
        chance = _("{percent} to win").format(percent=percent(rules.win_chance(state, side)))
        rolls = any(pool.size for pool in complication.pools)
        rows.append(Row(heading, 2, plain(chance if rolls else "", "bold $text-accent")))
        for pool in complication.pools:
            if pool.side is side and sources:
                rows += _pool(state, pool, one_a_line)
    return rows


def _pool(state: State, pool: rules.Pool, one_a_line: bool) -> list[Row]:
    name = plain(f"  {state.players[pool.seat].name}", "$text-secondary")
    origins = [
        plain(dice_source(source, state), MUTED).stylize("bold", 0, 2) for source in pool.sources
    ]
    if one_a_line:
        return [
            Row(joined(name, dice(pool.size), by=" · ")),
            *(Row("    " + each, 7) for each in origins),
        ]
    return [Row(joined(name + f" {pool.size}", joined(*origins, by="; "), by=": "), 4)]


def unused(actor: Actor) -> list[Row | Buttons]:
    """The traits that are left, each a button for whoever may draw on them now."""
    state = actor.state
    by_component: dict[int, list[rules.Fact]] = {}
    for component, trait in rules.unused_traits(state):
        by_component.setdefault(component.id, []).append(trait)
    if not by_component:
        return [Row(plain(_("Every trait has been drawn on."), MUTED))]
    committed = state.complication.committed if state.complication else ()
    mine = K.DRAW in actor.offers
    heading = _("Unused traits: pick one, it is free") if mine else _("Unused traits")
    rows: list[Row | Buttons] = [Row(plain(heading, "bold"))]
    for id in sorted(by_component, key=lambda id: id not in committed):
        traits = by_component[id]
        lead = plain(f"  {name_of(state, id)}:", MUTED)
        texts = [
            plain(f"−{t.text}", BAD) if t.kind is rules.FactKind.FLAW else plain(t.text)
            for t in traits
        ]
        if mine:
            buttons = [
                Button(text, partial(actor.start, K.DRAW, partial(_is, id, t.id)), (id, t.id))
                for text, t in zip(texts, traits, strict=True)
            ]
            rows.append(Buttons(buttons, lead=lead))
        else:
            rows.append(Row(lead + " " + joined(*texts, by=" · "), 4))
    return rows


def _is(component: int, trait: int, draw: rules.Draw) -> bool:
    return (draw.component, draw.trait) == (component, trait)


def outcome(table: Table) -> list[Row | Buttons]:
    state = table.state
    assert state.complication
    latest_first = range(table.length - 1, state.complication.opened, -1)
    happened = (event for number in latest_first for event in table.passage(number).events)
    began = next((each for each in happened if isinstance(each, events.OutcomeBegan)), None)
    if began is None:
        return []
    won = _("The {side} win. Successes are in [ ].")
    rows: list[Row | Buttons] = [Row(plain(won.format(side=side_name(began.winner)), "bold"))]
    for each in began.payouts:
        seat = each.who.seat
        mark = "▶" if seat == state.turn else " " if seat in state.outcome else "✓"
        name = plain(f"{mark} {each.who.name}  ", "bold $text-secondary")
        rows.append(Row(name + styled(faces(each.faces)), 2))
        rows.append(Row(plain(f"  {payout(each)}", MUTED), 2))
    return rows
