"""The stage: each component with its traits and its controller."""

from collections.abc import Callable
from functools import partial

from p2p_universalis import rules
from p2p_universalis.tui.table.stage.components import heading, standing, traits
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, joined, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import when_name

MARKS = {rules.Kind.PLACE: "⌂", rules.Kind.CHARACTER: "♦", rules.Kind.PROP: "▪"}
_FEW = 8
_TRAIT_LINES = 8
"""The card has the rest."""


class Stage(Sheet):
    def __init__(self, open_card: Callable[[int], None]) -> None:
        super().__init__("stage")
        self._open_card = open_card
        self._shown: object = None

    def follow(self, state: rules.State, me: int | None, roomy: bool) -> None:
        scene = state.scene
        self.display = bool(scene and not scene.ended)
        components = [state.components[id] for id in state.stage]
        templates = [state.components[c.template] for c in components if c.template]
        committed = state.complication.committed if state.complication else ()
        shown = scene, components, templates, committed, state.claims, state.rules, me, roomy
        if scene is None or shown == self._shown:
            return
        self._shown = shown
        when = scene.time or (when_name(scene.when) if scene.when else "")
        self.entitle(" · ".join(filter(None, (pgettext("pane", "Stage"), when))))
        gap = [Row()] * (roomy and len(components) <= _FEW)
        rows = [row for each in components for row in (*gap, *self._rows_of(state, each, me))]
        self.show(rows or [Row(plain(_("The stage is empty."), MUTED))])

    def _rows_of(self, state: rules.State, component: rules.Component, me: int | None) -> list[Row]:
        run = partial(self._open_card, component.id)
        seat = component.controller
        name = "" if seat is None else one_line(state.players[seat].name, 10)
        controller = plain(name, "bold $text-secondary" if seat == me else MUTED)
        title = plain(f"{MARKS[component.kind]} ", "$text-accent") + heading(state, component)
        rows = [Row(title, 2, controller, run, component.id, most=2)]
        notes = (plain(note, "italic $text-accent") for note in standing(state, component)[1:])
        if under := joined(*notes, *traits(state, component), by=" · "):
            rows.append(Row(plain("  ") + under, 2, most=_TRAIT_LINES))
        return rows
