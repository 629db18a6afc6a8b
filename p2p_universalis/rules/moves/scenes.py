"""Framing and ending a scene (S3 to S7)."""

from collections.abc import Iterator

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Purchase, Telling, When
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.limits import MAX_LABEL, MAX_TEXT
from p2p_universalis.rules.lookup import acting_framer, find_scene, funds, missing_frame, owner
from p2p_universalis.rules.moves.components import bring_belongings, bring_on
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.text import check_text
from p2p_universalis.rules.world import FactKind, Scene

AREA = Area(since=1)
AREA_2 = Area(since=2)


class SetTime(Purchase, frozen=True, tag="time"):
    """Set the time of the scene (S3)."""

    when: When
    text: str = ""


class TimeSet(Event, frozen=True):
    by: Who
    when: When
    text: str


@AREA.move(SetTime, "S3")
def _set_time(d: Draft, seat: int, action: SetTime) -> str:
    _check_framer(d, seat, "S3")
    check_text(action.text, MAX_TEXT, "S3", optional=not action.text)
    if d.scene.when is not None:
        raise Refused(Reason.TIME_ALREADY_SET, "S3")
    d.set_scene(when=action.when, time=action.text)
    if action.text and action.when is not When.NOW:  # only what is paid for is a fact
        d.new_fact(seat, FactKind.TIME, action.text)
    d.emit(TimeSet(d.who(seat), action.when, action.text))
    past, future = action.when is When.PAST, action.when is When.FUTURE
    d.charge(int(past), ev.Why.TIME, "S3", to_each=int(future))
    return action.text


AREA.offer("time", "S3", Moment.NARRATING, 10, just(*map(SetTime, When)), price_varies=True)


class Continue(Telling, frozen=True, tag="continue"):
    """Continue the scene just ended (S4)."""


@AREA.move(Continue, "S4")
def _continue_scene(d: Draft, seat: int, action: Continue) -> str:
    _check_framer(d, seat, "S4")
    scene = d.scene
    if scene.framed or scene.follows is not None or scene.when not in (None, When.NOW):
        raise Refused(Reason.TIME_ALREADY_SET, "S4")
    earlier = _finished(d, scene.number - 1, "S4")
    d.set_scene(when=When.NOW, follows=earlier.number)
    _bring_back(d, seat, earlier, earlier.cast)
    return ""


AREA.offer("continue", "S4", Moment.NARRATING, 20, just(Continue()))


class Resume(Telling, frozen=True, tag="resume"):
    """Resume a finished scene (S5)."""

    scene: int


@AREA.move(Resume, "S5")
def _resume(d: Draft, seat: int, action: Resume) -> str:
    _check_framer(d, seat, "S5")
    if d.scene.when is not None or d.scene.framed:
        raise Refused(Reason.TIME_ALREADY_SET, "S5")
    earlier = _finished(d, action.scene, "S5")
    when = earlier.when or When.NOW  # its framer may have ended it unframed
    d.set_scene(when=when, time=earlier.time, follows=earlier.number, resumed=True)
    _bring_back(d, seat, earlier, earlier.stage)
    d.charge(1, ev.Why.RESUME, "S5")
    return str(earlier.number)


def _resumptions(view: MenuView) -> Iterator[Action]:
    scene = view.state.scene
    if scene and scene.when is None and not scene.framed:
        yield from map(Resume, range(scene.number - 1, 0, -1))


AREA.offer("resume", "S5", Moment.BUYING, 30, _resumptions)


def _finished(d: Draft, number: int, rule: str) -> Scene:
    scene = find_scene(d.state, number)
    if scene is None or not scene.ended:
        raise Refused(Reason.NO_SUCH_SCENE, rule)
    if scene.faded:
        raise Refused(Reason.SCENE_FADED, "S6", number=number)
    return scene


class SceneFollowed(Event, frozen=True):
    """An earlier scene was continued (S4) or resumed (S5)."""

    by: Who
    scene: int
    resumed: bool
    stage: tuple[Thing, ...]  # what came back


def _bring_back(d: Draft, seat: int, earlier: Scene, stage: tuple[int, ...]) -> None:
    back = []
    for key in stage:
        component = d.state.components[key]
        free = component.controller is None and owner(d.state, key) in (None, seat)
        if free and not component.eliminated and key not in d.scene.barred:
            bring_on(d, seat, component, announce=False)
            back.append(d.thing(component))
    d.emit(SceneFollowed(d.who(seat), earlier.number, d.scene.resumed, tuple(back)))
    for thing in back:
        bring_belongings(d, seat, d.state.components[thing.id])


class Title(Telling, frozen=True, tag="title"):
    """Give the scene a title, in or out of turn. It is colour (A3)."""

    text: str


class Titled(Event, frozen=True):
    by: Who
    scene: int
    text: str


@AREA_2.move(Title, "A3", out_of_turn=True)
def _title(d: Draft, seat: int, action: Title) -> str:
    _check_framer(d, seat, "A3")
    check_text(action.text, MAX_LABEL, "A3")
    d.set_scene(title=action.text)
    d.emit(Titled(d.who(seat), d.scene.number, action.text))
    return action.text


AREA_2.offer("title", "A3", Moment.IN_SCENE, 90, just(Title(BLANK)))


class EndScene(Telling, frozen=True, tag="end"):
    """End the scene, and perhaps fade it (S6)."""

    fade: bool = False


class SceneEnded(Event, frozen=True):
    by: Who
    scene: int
    faded: bool


@AREA.move(EndScene, "S6", ends_scene=True)
def _end_scene(d: Draft, seat: int, action: EndScene) -> str:
    if d.state.complication:
        raise Refused(Reason.COMPLICATION_OPEN, "X3")
    _check_framer(d, seat, "S6")
    if not d.replaying and (missing := missing_frame(d.state)):
        cheapest_frame = sum(part != "time" for part in missing)
        if funds(d.state, seat) >= cheapest_frame:
            raise Refused(Reason.NOT_FRAMED, "S3")
    d.charge(int(action.fade), ev.Why.FADE, "S6")
    d.pay(seat)  # while there is still a budget
    clear_stage(d, faded=action.fade)
    d.emit(SceneEnded(d.who(seat), d.scene.number, action.fade))
    if not d.replaying:
        d.lose_budget()
        for each in d.state.order:
            d.transfer(None, each, d.state.rules.refresh, ev.Why.REFRESH)
    return ""


AREA.offer("end", "S6", Moment.NARRATING, 70, just(EndScene()))
AREA.offer("fade", "S6", Moment.NARRATING, 80, just(EndScene(fade=True)))


def clear_stage(d: Draft, *, faded: bool = False) -> None:
    for key in d.scene.stage:
        d.change(d.state.components[key], controller=None)
    d.set_scene(ended=True, faded=faded)


def _check_framer(d: Draft, seat: int, rule: str) -> None:
    if not d.replaying and (framer := acting_framer(d.state)) != seat:
        raise Refused(Reason.NOT_FRAMER, rule, player=d.name(framer))
