"""Questions about a state, for the rules themselves and for front ends."""

from bisect import bisect_left

from p2p_universalis.rules.actions import SetRule, When
from p2p_universalis.rules.house import Option
from p2p_universalis.rules.state import State, Statement
from p2p_universalis.rules.text import fold
from p2p_universalis.rules.world import Component, Fact, FactKind, Scene


def by_role(state: State, role: str) -> tuple[int, ...]:
    """The components with this role, oldest first: `guard#2` is at index 1."""
    return state.roles.get(fold(role), ())


def by_name(state: State, name: str) -> tuple[int, ...]:
    """The components with this name, oldest first."""
    return state.names.get(fold(name), ())


def role_label(state: State, component: Component) -> str:
    """The role, numbered if an older component has it too: `guard#2`."""
    index = bisect_left(by_role(state, component.role), component.id)
    return f"{component.role}#{index + 1}" if index else component.role


def is_rule(state: State, fact: int | None) -> bool:
    found = None if fact is None else state.facts.get(fact)
    return found is not None and found.rule is not None


def quotes_rule(state: State, statement: Statement) -> bool:
    """Whether its text is the record of a house rule, which front ends word for themselves."""
    action = statement.action
    return isinstance(action, SetRule) or is_rule(state, getattr(action, "fact", None))


def label(state: State, component: Component) -> str:
    """What to call a component: its name, or else its role."""
    return component.name or role_label(state, component)


def importance(state: State, component: Component) -> int:
    """C4, under the house rule for harmful traits."""
    count = len(component.traits)
    if state.rules.harmful_traits is Option.COUNT:
        return count
    flaws = sum(trait.kind is FactKind.FLAW for trait in component.traits)
    return max(1, count - flaws * (1 if state.rules.harmful_traits is Option.IGNORE else 2))


def templates_of(component: Component) -> tuple[int, ...]:
    """The template that it is an instance of (P2), then those that it is a member of (P4)."""
    joined = [trait.about[1] for trait in component.traits if trait.kind is FactKind.MEMBER]
    return tuple(joined) if component.template is None else (component.template, *joined)


def drawable_traits(state: State, component: Component) -> tuple[Fact, ...]:
    """A component's traits, then its templates'.

    A role that an instance shares with its template counts once, and a membership stands for one.
    """
    traits = component.traits
    for template in templates_of(component):
        inherited = state.components[template].traits
        own_role = template == component.template and inherited[0].text != component.role
        traits += inherited if own_role else inherited[1:]
    return traits


def link_text(words: str, other: Component) -> str:
    """The text of a trait that points at another component. It follows that one's name."""
    called = other.name or other.role
    return f"{words} {called}" if words else called


def holder(state: State, component: Component) -> Component | None:
    """The component that owns this one (P5)."""
    for link in map(state.facts.__getitem__, component.linked):
        if link.kind is FactKind.OWNS:
            return state.components[link.about[0]]
    return None


def is_flashback(state: State) -> bool:
    """Whether the eliminated may enter this scene."""
    return state.rules.flashbacks and state.scene is not None and state.scene.when is When.PAST


def spent_by_another(state: State, trait: Fact) -> bool:
    """Whether, under `template-dice once`, some member has drawn on this trait of a template."""
    drawn = state.complication.drawn if state.complication else ()
    return state.rules.template_dice is Option.ONCE and any(id == trait.id for _by, id in drawn)


def unused_traits(state: State) -> tuple[tuple[Component, Fact], ...]:
    """The participants' traits that can still be drawn on in this complication (X4 to X6)."""
    complication = state.complication
    if complication is None:
        return ()
    on_stage = (state.components[each] for each in state.stage)
    return tuple(
        (component, trait)
        for component in on_stage
        if component.controller is not None and complication.pool(component.controller)
        for trait in drawable_traits(state, component)
        if (component.id, trait.id) not in complication.drawn
        and trait.kind is not FactKind.SECRET
        and not spent_by_another(state, trait)
        and (trait.kind is not FactKind.NAME or component.kind == "character")
    )


def owner(state: State, component: int) -> int | None:
    """Who has claimed a character, while the house rule is on."""
    if state.rules.own_characters:
        for seat, claimed in state.claims:
            if claimed == component:
                return seat
    return None


def seats_from(state: State, first: int) -> tuple[int, ...]:
    """The seated players in turn order, starting at the place of `first`, who may have left."""
    index = state.seating.index(first)
    circle = state.seating[index:] + state.seating[:index]
    if len(circle) == len(state.order):
        return circle
    return tuple([seat for seat in circle if not state.players[seat].left])


def seats_after(state: State, last: int) -> tuple[int, ...]:
    """The seated players in turn order, ending at the place of `last`."""
    circle = seats_from(state, last)
    return (*circle[1:], last) if circle[0] == last else circle


def acting_framer(state: State) -> int | None:
    """Who has the framer's powers and budget in the open scene (T6)."""
    if state.scene is None or state.scene.ended:
        return None
    framer = state.players[state.scene.framer]
    if not framer.excused and not framer.left:
        return state.scene.framer
    return next(s for s in seats_from(state, state.scene.framer) if not state.players[s].excused)


def missing_frame(state: State) -> tuple[str, ...]:
    """Which of "place", "time" and "cast" S3 still asks for."""
    scene = state.scene
    if scene is None or scene.framed or scene.ended:
        return ()
    lacks = {"place": scene.place is None, "time": scene.when is None, "cast": not scene.cast}
    return tuple(part for part, lacking in lacks.items() if lacking)


def funds(state: State, seat: int) -> int:
    """What a player can spend on purchases now (S2, X13)."""
    if any(debt.seat == seat for debt in state.debts):
        return 0
    if state.outcome and state.outcome[0] == seat:
        return state.players[seat].winnings
    return state.players[seat].coins + (state.budget if acting_framer(state) == seat else 0)


def challengeable(state: State) -> tuple[Statement, ...]:
    """The statements open to a challenge, the latest first (D1)."""
    return tuple([each for each in reversed(state.statements) if each.open_to_challenge])


def find_scene(state: State, number: int) -> Scene | None:
    if state.scene and state.scene.number == number:
        return state.scene
    return state.earlier_scenes.get(number)


def scenes(state: State) -> tuple[Scene, ...]:
    """Every scene, in order of play."""
    earlier = (state.earlier_scenes[number] for number in range(1, state.scene_number))
    return (*earlier, state.scene) if state.scene else ()


def era(state: State, scene: Scene) -> When:
    """A scene that continues a flashback is in the past too, though its own time is "now"."""
    while scene.follows and (earlier := find_scene(state, scene.follows)):
        scene = earlier
    return scene.when or When.NOW


def story_order(state: State) -> tuple[Scene, ...]:
    """Every scene in story time.

    The past goes before all that was told so far, and the future after it. "Now" goes back to
    the present, after its latest scene. A scene that follows another goes right after that one.
    """
    told = scenes(state)
    eras: dict[When, list[int]] = {When.PAST: [], When.NOW: [], When.FUTURE: []}
    lists: dict[int, list[int]] = {}
    for scene in told:
        if scene.follows:
            numbers = lists[scene.follows]
            numbers.insert(numbers.index(scene.follows) + 1, scene.number)
        else:
            numbers = eras[scene.when or When.NOW]
            numbers.insert(0 if scene.when is When.PAST else len(numbers), scene.number)
        lists[scene.number] = numbers
    return tuple(told[number - 1] for numbers in eras.values() for number in numbers)


def standing_facts(state: State) -> list[Fact]:
    """Every fact in force, traits and tenets included, the newest first. It scans the world."""
    return [fact for fact in state.facts.newest_first() if fact.removed is None]
