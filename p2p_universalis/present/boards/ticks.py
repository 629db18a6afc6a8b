"""The unused traits and facts of a complication: tick several, see the odds, and send once."""

from collections.abc import Iterator
from itertools import groupby, islice

from p2p_universalis import rules
from p2p_universalis.commands.labels import name_of
from p2p_universalis.present import badges
from p2p_universalis.present.answers import Answer, refused
from p2p_universalis.present.components import trait_text
from p2p_universalis.present.intents import TickDraw
from p2p_universalis.present.parts import TickBox, TickRow
from p2p_universalis.present.text import Text, muted, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import Draw, DrawFact, Fact, FactKind, State
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import one_line

FACTS_LISTED = 40  # the newest; "Use a fact" searches them all
_FACT_WIDTH = 36

Effect = Draw | DrawFact


def ticked(viewer: Viewer) -> dict[TickDraw, Effect]:
    """This seat's ticks in this complication, without those that were drawn on meanwhile."""
    complication = viewer.state.complication
    if complication is None or complication.winner:
        return {}
    ticks = viewer.ticks.setdefault((viewer.seat, complication.opened), {})
    for tick in list(ticks):
        if ticks[tick] not in _effects(viewer, tick):
            del ticks[tick]
    return ticks


def toggle(viewer: Viewer, tick: TickDraw) -> None:
    """From unticked to its likelier effect, to the other one, and back."""
    ticks = ticked(viewer)
    effects: list[Effect | None] = [None, *_effects(viewer, tick), None]
    if effect := effects[effects.index(ticks.get(tick)) + 1]:
        ticks[tick] = effect
    else:
        ticks.pop(tick, None)


def _effects(viewer: Viewer, tick: TickDraw) -> list[Effect]:
    """Each adds a die, so that no order of ticks can be refused for an empty pool."""
    state, complication = viewer.state, viewer.state.complication
    fact = state.facts.get(tick.fact)
    if not complication or not fact or (tick.component, tick.fact) in complication.drawn:
        return []
    if not tick.component:
        has_side = viewer.seat is not None and complication.pool(viewer.seat)
        return [DrawFact(fact.id)] if has_side and fact.removed is None else []
    holder = state.components.get(tick.component)
    if not holder or holder.controller is None or fact.removed is not None:
        return []
    if not (own := complication.pool(holder.controller)):
        return []
    rivals = [pool.seat for pool in complication.pools if pool.side is not own.side]
    rival = viewer.seat if viewer.seat in rivals else next(iter(rivals), None)
    helps, hinders = Draw(holder.id, fact.id), Draw(holder.id, fact.id, True, rival)
    if fact.kind is FactKind.NAME or rival is None:
        return [helps]
    return [hinders, helps] if fact.kind is FactKind.FLAW else [helps, hinders]


def gainer(viewer: Viewer, effect: Effect) -> int | None:
    """Whose pool gets the die."""
    if isinstance(effect, DrawFact):
        return viewer.seat
    return (
        effect.opponent if effect.harmful else viewer.state.components[effect.component].controller
    )


def send(viewer: Viewer) -> Answer:
    """Each draw is a move of its own, so that one can be challenged without the rest."""
    effects, view, state = list(ticked(viewer).values()), viewer.view, viewer.state
    for effect in effects if view.seat is not None else ():
        assert view.seat is not None
        if isinstance(result := rules.apply(state, view.seat, effect), rules.Refusal):
            return refused(result, viewer.state, view.seat)
        state = result.state
    for effect in effects:
        if not (answer := viewer.play(effect, view)).ok:
            return answer
    return Answer()


def rows(viewer: Viewer) -> list[TickRow]:
    state, ticks = viewer.state, ticked(viewer)
    committed = state.complication.committed if state.complication else ()

    def box(component: int, fact: Fact, label: Text) -> TickBox:
        tick = TickDraw(component, fact.id)
        if (effect := ticks.get(tick)) is None:
            return TickBox(label, tick)
        hinders = isinstance(effect, Draw) and effect.harmful
        return TickBox(label, tick, "hinders" if hinders else "helps", gainer(viewer, effect))

    unused = sorted(rules.unused_traits(state), key=lambda pair: pair[0].id not in committed)
    made = []
    for holder, pairs in groupby(unused, key=lambda pair: pair[0]):
        assert holder.controller is not None
        lead = badges.sign(holder.controller) + text(f" {one_line(name_of(state, holder.id))}")
        labels = ((t, trait_text(fact_text(t), t.kind)) for _holder, t in pairs)
        made.append(TickRow(lead, [box(holder.id, trait, label) for trait, label in labels]))
    if facts := unused_facts(viewer)[:FACTS_LISTED]:
        boxes = [box(0, each, text(one_line(fact_text(each), _FACT_WIDTH))) for each in facts]
        made.append(TickRow(muted("§ ") + text(pgettext("board", "Facts")), boxes))
    return made or [TickRow(muted(_("Every trait has been drawn on.")), [])]


def unused_facts(viewer: Viewer) -> list[Fact]:
    """One more than is listed, if there are more."""
    state = viewer.state
    return viewer.kept("facts", state.moves, lambda: list(islice(_facts(state), FACTS_LISTED + 1)))


def _facts(state: State) -> Iterator[Fact]:
    drawn = state.complication.drawn if state.complication else ()
    for fact in state.facts.newest_first():
        usable = fact.kind not in rules.TRAIT_KINDS and fact.removed is None
        if usable and (0, fact.id) not in drawn:
            yield fact
