"""The sections of the contents: what each lists, how a row looks, and which page it opens."""

from collections.abc import Iterable, Sequence

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.present.book import captions, contents
from p2p_universalis.rules import FactKind, State, fold
from p2p_universalis.table.table import Table
from p2p_universalis.tui.reading import pages
from p2p_universalis.tui.reading.chronicle import chronicle
from p2p_universalis.tui.widgets.panes import Block
from p2p_universalis.tui.widgets.text import MUTED, beside, plain
from p2p_universalis.words import terms
from p2p_universalis.words.house import fact_text, in_force
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import one_line


class Shelf:
    """A section. Its entries go by number: an id, or a scene's number."""

    def __init__(self, table: Table, name: str, empty: str, legend: str = "") -> None:
        self.table, self.name, self.empty, self.legend = table, name, empty, legend
        self._listed: tuple[tuple[int, int], list[int]] | None = None
        self._texts: dict[int, tuple[object, str]] = {}  # what was searched last, and its words

    def find(self, words: Sequence[str]) -> list[int]:
        """The entries that hold each of these folded words."""
        state, version = self.table.state, (self.table.length, self.table.rewinds)
        if self._listed is None or self._listed[0] != version:
            self._listed = version, self._keys(state)
        keys = self._listed[1]
        return [key for key in keys if self._holds(state, key, words)] if words else keys

    def row(self, key: int, width: int) -> Content:
        raise NotImplementedError

    def page(self, key: int) -> Iterable[Block]:
        raise NotImplementedError

    def _keys(self, state: State) -> list[int]:
        raise NotImplementedError

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        raise NotImplementedError


class Components(Shelf):
    """Those on stage first, then the newest."""

    def __init__(self, table: Table) -> None:
        empty = _("No characters, places or props yet.")
        super().__init__(table, pgettext("book", "Components"), empty, _("● on stage  † gone"))

    def row(self, key: int, width: int) -> Content:
        state = self.table.state
        if (component := state.components.get(key)) is None:
            return Content()
        mark = "†" if component.eliminated else " " if component.controller is None else "●"
        name = plain(contents.label(state, key), MUTED if component.eliminated else "")
        if component.name:
            name += plain(f", {one_line(component.role)}", MUTED)
        return beside(name, plain(f"{mark}{rules.importance(state, component):>3}", MUTED), width)

    def page(self, key: int) -> Iterable[Block]:
        moves = chronicle(self.table).moves[key]
        return pages.component_page(self.table, self.table.state.components[key], moves)

    def _keys(self, state: State) -> list[int]:
        return list(dict.fromkeys([*state.stage, *sorted(state.components, reverse=True)]))

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        component, known = state.components[key], self._texts.get(key)
        if known is None or known[0] is not component:
            about = [terms.kind_name(component.kind), state.players[component.author].name]
            about += [rules.role_label(state, component), *(t.text for t in component.traits[1:])]
            known = self._texts[key] = component, fold(" ".join(about))
        return all(word in known[1] for word in words)


class Facts(Shelf):
    """What was paid for and is neither a trait nor a tenet, the newest first."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, pgettext("book", "Facts"), _("No facts or events yet."))

    def row(self, key: int, width: int) -> Content:
        if (fact := self.table.state.facts.get(key)) is None:
            return Content()
        if fact.removed is None:
            return plain(fact_text(fact))
        return beside(plain(fact_text(fact), f"strike {MUTED}"), plain("†", MUTED), width)

    def page(self, key: int) -> Iterable[Block]:
        return pages.fact_page(self.table, self.table.state.facts[key])

    def _keys(self, state: State) -> list[int]:
        kinds = {FactKind.WORLD, FactKind.EVENT, FactKind.TIME, FactKind.DEPARTURE}
        return sorted((f.id for f in state.facts.values() if f.kind in kinds), reverse=True)

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        fact, known = state.facts[key], self._texts.get(key)
        if known is None or known[0] is not fact:
            author = state.players[fact.author].name
            known = self._texts[key] = fact, fold(f"{fact_text(fact)} {author}")
        text = known[1] + "".join(" " + fold(contents.label(state, each)) for each in fact.about)
        return all(word in text for word in words)


class Tenets(Facts):
    """In order of play. The house rules that came with the table lead, under negative keys."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.name, self.empty = captions.heading("tenets"), _("Nobody has bought a tenet yet.")
        self._given = dict(enumerate(in_force(table.state.setup.rules), -len(rules.RuleKey)))

    def row(self, key: int, width: int) -> Content:
        return plain(self._given[key]) if key < 0 else super().row(key, width)

    def page(self, key: int) -> Iterable[Block]:
        if key >= 0:
            return super().page(key)
        note = captions.house_rule_note().capitalize()
        return pages.said(self._given[key], "bold"), pages.GAP, pages.said(note, MUTED)

    def _keys(self, state: State) -> list[int]:
        bought = (fact.id for fact in state.facts.values() if fact.kind in contents.TENET_KINDS)
        return [*self._given, *sorted(bought)]

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        if key < 0:
            return all(word in fold(self._given[key]) for word in words)
        return super()._holds(state, key, words)


class Scenes(Shelf):
    """In order of play, or of story time."""

    def __init__(self, table: Table, *, by_story: bool) -> None:
        name = pgettext("book", "Story time") if by_story else captions.heading("scenes")
        legend = _("as they happen") if by_story else _("as they were played")
        super().__init__(table, name, _("No scene has been played yet."), legend)
        self._order = rules.story_order if by_story else rules.scenes

    def row(self, key: int, width: int) -> Content:
        state = self.table.state
        if (scene := rules.find_scene(state, key)) is None:
            return Content()
        place = "…" if scene.place is None else contents.label(state, scene.place)
        text = plain(f"{key:>{len(str(state.scene_number))}} ", MUTED) + plain(place)
        if scene.when in (None, rules.When.NOW):
            return text
        return beside(text, plain(terms.when_name(scene.when or rules.When.NOW), MUTED), width)

    def page(self, key: int) -> Iterable[Block]:
        scene = rules.find_scene(self.table.state, key)
        return pages.scene_page(self.table, scene) if scene else ()

    def _keys(self, state: State) -> list[int]:
        return [scene.number for scene in self._order(state)]

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        if (scene := rules.find_scene(state, key)) is None:
            return False
        about = [str(key), scene.time, state.players[scene.framer].name]
        frame = fold(" ".join([*about, *(contents.label(state, each) for each in scene.stage)]))
        told = chronicle(self.table)
        return all(
            word in frame or any(move not in state.struck for move in told.saying(key, word))
            for word in words
        )


def shelves(table: Table) -> list[Shelf]:
    scenes = Scenes(table, by_story=False), Scenes(table, by_story=True)
    return [Components(table), Facts(table), Tenets(table), *scenes]
