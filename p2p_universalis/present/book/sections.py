"""The sections of the book: what each lists, how a row reads, and which page it opens."""

from collections.abc import Iterable, Sequence

from p2p_universalis import rules
from p2p_universalis.present.book import captions, contents, pages
from p2p_universalis.present.book.story_index import story_index
from p2p_universalis.present.paragraphs import GAP, said
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import muted, text
from p2p_universalis.present.viewer import for_viewer
from p2p_universalis.rules import FactKind, State, fold
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.words import terms
from p2p_universalis.words.house import fact_text, in_force
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line


class BookSection:
    """Its entries go by key: an id, or a scene's number."""

    def __init__(self, view: SeatView, name: str, empty: str, legend: str = "") -> None:
        self.view, self.table, self.language = view, view.table, view.language
        self.name, self.empty, self.legend = name, empty, legend
        self._listed: tuple[tuple[int, int], list[int]] | None = None
        self._texts: dict[int, tuple[object, str]] = {}  # what was searched last, and its words

    @property
    def can_act(self) -> bool:
        """Whether the viewer can go from an entry to the moves that concern it."""
        return False

    @for_viewer
    def find(self, words: Sequence[str]) -> list[int]:
        """The entries that hold each of these folded words."""
        state, version = self.table.state, (self.table.length, self.table.rewinds)
        if self._listed is None or self._listed[0] != version:
            self._listed = version, self._keys(state)
        keys = self._listed[1]
        return [key for key in keys if self._holds(state, key, words)] if words else keys

    @for_viewer
    def row(self, key: int) -> Paragraph:
        raise NotImplementedError

    @for_viewer
    def page(self, key: int) -> Iterable[Paragraph]:
        raise NotImplementedError

    def _keys(self, state: State) -> list[int]:
        raise NotImplementedError

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        raise NotImplementedError


class ComponentSection(BookSection):
    """Those on stage first, then the newest."""

    def __init__(self, view: SeatView) -> None:
        empty = _("No characters, places or props yet.")
        super().__init__(view, pgettext("book", "Components"), empty, _("● on stage  † gone"))

    @property
    def can_act(self) -> bool:
        return self.view.seat is not None and self.view.state.phase is not rules.Phase.ENDED

    @for_viewer
    def row(self, key: int) -> Paragraph:
        state = self.table.state
        if (component := state.components.get(key)) is None:
            return GAP
        mark = "†" if component.eliminated else " " if component.controller is None else "●"
        name = (muted if component.eliminated else text)(contents.shown(state, key))
        if component.name:
            name += muted(f", {one_line(component.role)}")
        return Paragraph(name, muted(f"{mark}{rules.importance(state, component):>3}"))

    @for_viewer
    def page(self, key: int) -> Iterable[Paragraph]:
        moves = story_index(self.table).moves[key]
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


class FactSection(BookSection):
    """What was paid for and is neither a trait nor a tenet, the newest first."""

    def __init__(self, view: SeatView) -> None:
        super().__init__(view, pgettext("book", "Facts"), _("No facts or events yet."))

    @for_viewer
    def row(self, key: int) -> Paragraph:
        if (fact := self.table.state.facts.get(key)) is None:
            return GAP
        if fact.removed is None:
            return said(fact_text(fact))
        return Paragraph(text(fact_text(fact), Role.STRUCK), muted("†"))

    @for_viewer
    def page(self, key: int) -> Iterable[Paragraph]:
        return pages.fact_page(self.table, self.table.state.facts[key])

    def _keys(self, state: State) -> list[int]:
        kinds = {FactKind.WORLD, FactKind.EVENT, FactKind.TIME, FactKind.DEPARTURE}
        return sorted((f.id for f in state.facts.values() if f.kind in kinds), reverse=True)

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        fact, known = state.facts[key], self._texts.get(key)
        if known is None or known[0] is not fact:
            author = state.players[fact.author].name
            known = self._texts[key] = fact, fold(f"{fact_text(fact)} {author}")
        searched = known[1] + "".join(
            " " + fold(contents.shown(state, each)) for each in fact.about
        )
        return all(word in searched for word in words)


class TenetSection(FactSection):
    """In order of play. The house rules that came with the table lead, under negative keys."""

    def __init__(self, view: SeatView) -> None:
        super().__init__(view)
        self.name, self.empty = captions.heading("tenets"), _("Nobody has bought a tenet yet.")
        self._given = dict(enumerate(in_force(view.state.setup.rules), -len(rules.RuleKey)))

    @for_viewer
    def row(self, key: int) -> Paragraph:
        return said(self._given[key]) if key < 0 else super().row(key)

    @for_viewer
    def page(self, key: int) -> Iterable[Paragraph]:
        if key >= 0:
            return super().page(key)
        note = captions.house_rule_note().capitalize()
        return said(self._given[key], Role.STRONG), GAP, said(note, Role.MUTED)

    def _keys(self, state: State) -> list[int]:
        bought = (fact.id for fact in state.facts.values() if fact.kind in contents.TENET_KINDS)
        return [*self._given, *sorted(bought)]

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        if key < 0:
            return all(word in fold(self._given[key]) for word in words)
        return super()._holds(state, key, words)


class SceneSection(BookSection):
    """In order of play, or of story time."""

    def __init__(self, view: SeatView, *, by_story: bool) -> None:
        name = pgettext("book", "Story time") if by_story else captions.heading("scenes")
        legend = _("as they happen") if by_story else _("as they were played")
        super().__init__(view, name, _("No scene has been played yet."), legend)
        self._order = rules.story_order if by_story else rules.scenes

    @for_viewer
    def row(self, key: int) -> Paragraph:
        state = self.table.state
        if (scene := rules.find_scene(state, key)) is None:
            return GAP
        place = "…" if scene.place is None else contents.shown(state, scene.place)
        called = one_line(scene.title) or place
        number = muted(f"{key:>{len(str(state.scene_number))}} ")
        when = terms.when_name(scene.when) if scene.when and scene.when != rules.When.NOW else ""
        return Paragraph(number + text(called), muted(when))

    @for_viewer
    def page(self, key: int) -> Iterable[Paragraph]:
        scene = rules.find_scene(self.table.state, key)
        return pages.scene_page(self.table, scene) if scene else ()

    def _keys(self, state: State) -> list[int]:
        return [scene.number for scene in self._order(state)]

    def _holds(self, state: State, key: int, words: Sequence[str]) -> bool:
        if (scene := rules.find_scene(state, key)) is None:
            return False
        about = [str(key), scene.title, scene.time, state.players[scene.framer].name]
        frame = fold(" ".join([*about, *(contents.shown(state, each) for each in scene.stage)]))
        told = story_index(self.table)
        return all(
            word in frame or any(move not in state.struck for move in told.saying(key, word))
            for word in words
        )


@for_viewer
def sections(view: SeatView) -> list[BookSection]:
    scenes = SceneSection(view, by_story=False), SceneSection(view, by_story=True)
    return [ComponentSection(view), FactSection(view), TenetSection(view), *scenes]
