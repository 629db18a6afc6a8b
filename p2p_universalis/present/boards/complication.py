"""The complication: the sides, their pools, their chances, and then the dice and the payout."""

from collections import defaultdict

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands.labels import capital, name_of
from p2p_universalis.present.components import trait_text
from p2p_universalis.present.intents import Begin
from p2p_universalis.present.parts import Control, ControlRow, Paragraph, Part
from p2p_universalis.present.text import listing, muted, strong, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import State, events
from p2p_universalis.table.table import Table
from p2p_universalis.words.dice import dice_source, faces, payout, percent
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role
from p2p_universalis.words.terms import dice, side_name

_FEW = 10


class PoolTally(Struct, frozen=True):
    player: str
    dice: int
    sources: list[str]  # each begins with its signed count: `+1 “strong” of Bor`


class SideTally(Struct, frozen=True):
    name: str
    dice: int
    chance: str  # of winning, as a percentage; empty while nobody has a die
    pools: list[PoolTally]


def sides(state: State) -> list[SideTally]:
    complication = state.complication
    assert complication
    rolls = complication.winner is None and any(pool.size for pool in complication.pools)
    tallies = []
    for side in rules.Side:
        chance = percent(rules.win_chance(state, side)) if rolls else ""
        tallied = [_tally(state, pool) for pool in complication.pools if pool.side is side]
        tallies.append(SideTally(side_name(side), complication.dice(side), chance, tallied))
    return tallies


def _tally(state: State, pool: rules.Pool) -> PoolTally:
    sources = [dice_source(source, state) for source in pool.sources]
    return PoolTally(state.players[pool.seat].name, pool.size, sources)


def title(state: State) -> str:
    complication = state.complication
    assert complication
    targets = ", ".join(name_of(state, id) for id in complication.targets)
    source = complication.source
    who = state.players[complication.starter].name if source is None else name_of(state, source)
    return _("Complication: {one} against {other}").format(one=who, other=targets)


def pools(state: State, *, sources: bool = True, roomy: bool = False) -> list[Part]:
    tallies = sides(state)
    few = sum(len(pool.sources) for side in tallies for pool in side.pools) <= _FEW
    aim = state.complication.aim if state.complication else ""
    parts: list[Part] = [Paragraph(text(_("The aim: {text}").format(text=aim)), lines=2)] * bool(
        aim
    )
    for side in tallies:
        chance = side.chance and _("{percent} to win").format(percent=side.chance)
        heading = listing(strong(capital(side.name)), dice(side.dice))
        parts.append(Paragraph(heading, text(chance, Role.HEADING), item=True))
        for pool in side.pools if sources else ():
            parts += _pool(pool, one_a_line=roomy and few)
    return parts


def _pool(pool: PoolTally, *, one_a_line: bool) -> list[Paragraph]:
    name = text(pool.player, Role.PLAYER)
    sources = [strong(source[:2]) + muted(source[2:]) for source in pool.sources]
    if one_a_line:
        heading = Paragraph(listing(name, dice(pool.dice)), level=1)
        return [heading, *(Paragraph(source, level=2, item=True) for source in sources)]
    line = listing(name + text(f" {pool.dice}"), listing(*sources, by="; "), by=": ")
    return [Paragraph(line, level=1, item=True)]


def unused(viewer: Viewer) -> list[Part]:
    """The traits that are left, each a button for whoever may draw on them now."""
    state = viewer.state
    by_component: dict[int, list[Control]] = defaultdict(list)
    for component, trait in rules.unused_traits(state):
        draw = Begin(K.DRAW, component.id, trait.id)
        by_component[component.id].append(Control(trait_text(fact_text(trait), trait.kind), draw))
    if not by_component:
        return [Paragraph(muted(_("Every trait has been drawn on.")))]
    committed = state.complication.committed if state.complication else ()
    mine = K.DRAW in viewer.offers
    heading = _("Unused traits: pick one, it is free") if mine else _("Unused traits")
    parts: list[Part] = [Paragraph(strong(heading))]
    for id in sorted(by_component, key=lambda id: id not in committed):
        lead, traits = muted(f"{name_of(state, id)}:"), by_component[id]
        if mine:
            parts.append(ControlRow(traits, lead, level=1))
        else:
            listed = listing(*(trait.label for trait in traits))
            parts.append(Paragraph(listing(lead, listed, by=" "), level=1, item=True))
    return parts


def outcome(table: Table) -> list[Part]:
    state = table.state
    assert state.complication
    latest_first = range(table.length - 1, state.complication.opened, -1)
    happened = (event for number in latest_first for event in table.passage(number).events)
    began = next((each for each in happened if isinstance(each, events.OutcomeBegan)), None)
    if began is None:
        return []
    won = _("The {side} win. Successes are in [ ].").format(side=side_name(began.winner))
    parts: list[Part] = [Paragraph(strong(won))]
    for each in began.payouts:
        seat = each.who.seat
        mark = "▶" if seat == state.turn else " " if seat in state.outcome else "✓"
        name = text(f"{mark} {each.who.name}  ", Role.SPEAKER)
        parts.append(Paragraph(name + faces(each.faces), item=True))
        parts.append(Paragraph(muted(payout(each)), level=1))
    return parts
