"""The complication: its aim, the sides, their pools and their chances."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands.labels import name_of
from p2p_universalis.present import badges
from p2p_universalis.present.boards import ticks
from p2p_universalis.present.intents import SendDraws
from p2p_universalis.present.offers import steady
from p2p_universalis.present.parts import Board, Control, ControlRow, Odds, Paragraph, Part
from p2p_universalis.present.text import listing, muted, strong, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import State
from p2p_universalis.words.dice import dice_source, percent
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role, one_line
from p2p_universalis.words.terms import dice, side_name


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


def pools(viewer: Viewer, *, sources: bool = True, roomy: bool = False) -> list[Part]:
    """The aim, then each side's dice and chance as they stand and with what is ticked."""
    state, complication = viewer.state, viewer.state.complication
    assert complication
    pending = ticks.ticked(viewer).values() if state.phase is rules.Phase.COMPLICATION else ()
    gains = Counter(ticks.gainer(viewer, effect) for effect in pending)
    held = {side: [pool for pool in complication.pools if pool.side is side] for side in rules.Side}
    now = {side: complication.dice(side) for side in rules.Side}
    then = {side: now[side] + sum(gains[pool.seat] for pool in held[side]) for side in rules.Side}

    def chance(sizes: dict[rules.Side, int], side: rules.Side) -> str:
        if not any(sizes.values()):
            return ""
        first = rules.chance(*sizes.values())  # It takes a while, so it is worked out once.
        return percent(first if side is rules.Side.INITIATORS else 1 - first)

    def side_parts(side: rules.Side) -> Iterator[Paragraph]:
        more = text(f" +{then[side] - now[side]}", Role.TITLE) if then[side] > now[side] else ()
        who = badges.several(state, (pool.seat for pool in held[side])) or text(side_name(side))
        odds = listing(
            *map(strong, dict.fromkeys((chance(now, side), chance(then, side)))), by=" → "
        )
        yield Paragraph(listing(who, text(dice(now[side])) + more), odds, item=True, lines=2)
        given = (_source(state, each) for pool in held[side] for each in pool.sources)
        if sources and (words := " · ".join(given)):
            yield Paragraph(muted(words), level=1, lines=3 if roomy else 1)

    ours, theirs = rules.Side
    parts: list[Part] = [*aim(state), *side_parts(ours)]
    if held[ours] and held[theirs]:
        share = float(rules.chance(then[ours], then[theirs]))
        parts.append(Odds(share, (held[ours][0].seat, held[theirs][0].seat)))
    return [*parts, *side_parts(theirs)]


def aim(state: State) -> list[Part]:
    stated = state.complication.aim if state.complication else ""
    words = text(_("The aim: {text}").format(text=stated), Role.DIALOGUE)
    return [Paragraph(words, lines=2)] if stated else []


def _source(state: State, source: rules.DiceSource) -> str:
    if source.origin is not rules.Origin.TRAIT:
        return dice_source(source, state)
    return f"{source.count:+} {one_line(' — '.join(filter(None, (source.text, source.why))))}"


def gathering(viewer: Viewer, roomy: bool) -> Board:
    state, offers = viewer.state, viewer.offers
    head = pools(viewer, roomy=roomy)
    rows: list[Part] = [*ticks.rows(viewer)]
    seldom = [K.SIDE, K.UNVEIL, K.CALL_OFF]
    seldom += [K.AIM] * (not aim(state))
    seldom += [K.DRAW_FACT] * (len(ticks.unused_facts(viewer)) > ticks.FACTS_LISTED)
    others = [each for each in steady(viewer, *seldom) if each.enabled]
    ready = bool(ticks.ticked(viewer)) and (K.DRAW in offers or K.DRAW_FACT in offers)
    use = Control(text(_("Use ticked")), SendDraws(), primary=True, enabled=ready)
    controls = [use, *steady(viewer, K.DICE, K.RESOLVE)]
    if roomy:
        parts = [*head, Paragraph(), *rows, Paragraph()]
        return Board(title(state), parts, controls + others, len(head))
    return Board(title(state), [*head, *rows, ControlRow(others)], controls, len(head))
