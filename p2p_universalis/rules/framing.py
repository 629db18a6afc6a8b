"""Framing and ending a scene (S3 to S7)."""

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.actions import When
from p2p_universalis.rules.components import bring_on
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_TEXT
from p2p_universalis.rules.lookup import acting_framer, find_scene, funds, missing_frame, owner
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.text import check_text
from p2p_universalis.rules.world import FactKind, Scene


def set_time(d: Draft, seat: int, action: do.SetTime) -> str:
    _check_framer(d, seat, "S3")
    check_text(action.text, MAX_TEXT, "S3", optional=not action.text)
    if d.scene.when is not None:
        raise Refused(Reason.TIME_ALREADY_SET, "S3")
    d.set_scene(when=action.when, time=action.text)
    if action.text and action.when is not When.NOW:  # only what is paid for is a fact
        d.new_fact(seat, FactKind.TIME, action.text)
    d.emit(ev.TimeSet(d.who(seat), action.when, action.text))
    past, future = action.when is When.PAST, action.when is When.FUTURE
    d.charge(int(past), ev.Why.TIME, "S3", to_each=int(future))
    return action.text


def continue_scene(d: Draft, seat: int, action: do.Continue) -> str:
    _check_framer(d, seat, "S4")
    scene = d.scene
    if scene.framed or scene.follows is not None or scene.when not in (None, When.NOW):
        raise Refused(Reason.TIME_ALREADY_SET, "S4")
    earlier = _finished(d, scene.number - 1, "S4")
    d.set_scene(when=When.NOW, follows=earlier.number)
    _bring_back(d, seat, earlier, earlier.cast)
    return ""


def resume(d: Draft, seat: int, action: do.Resume) -> str:
    _check_framer(d, seat, "S5")
    if d.scene.when is not None or d.scene.framed:
        raise Refused(Reason.TIME_ALREADY_SET, "S5")
    earlier = _finished(d, action.scene, "S5")
    when = earlier.when or When.NOW  # its framer may have ended it unframed
    d.set_scene(when=when, time=earlier.time, follows=earlier.number, resumed=True)
    _bring_back(d, seat, earlier, earlier.stage)
    d.charge(1, ev.Why.RESUME, "S5")
    return str(earlier.number)


def _finished(d: Draft, number: int, rule: str) -> Scene:
    scene = find_scene(d.state, number)
    if scene is None or not scene.ended:
        raise Refused(Reason.NO_SUCH_SCENE, rule)
    if scene.faded:
        raise Refused(Reason.SCENE_FADED, "S6", number=number)
    return scene


def _bring_back(d: Draft, seat: int, earlier: Scene, stage: tuple[int, ...]) -> None:
    back = []
    for key in stage:
        component = d.state.components[key]
        free = component.controller is None and owner(d.state, key) in (None, seat)
        if free and not component.eliminated:
            bring_on(d, seat, component, announce=False)
            back.append(d.thing(component))
    d.emit(ev.SceneFollowed(d.who(seat), earlier.number, d.scene.resumed, tuple(back)))


def notice_framed(d: Draft) -> None:
    scene = d.state.scene
    if scene and not scene.framed and not scene.ended and not missing_frame(d.state):
        d.set_scene(framed=True)
        d.emit(ev.Framed(scene.number))


def end_scene(d: Draft, seat: int, action: do.EndScene) -> str:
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
    d.emit(ev.SceneEnded(d.who(seat), d.scene.number, action.fade))
    if not d.replaying:
        d.lose_budget()
        for each in d.state.order:
            d.transfer(None, each, d.state.rules.refresh, ev.Why.REFRESH)
    return ""


def clear_stage(d: Draft, *, faded: bool = False) -> None:
    for key in d.scene.stage:
        d.change(d.state.components[key], controller=None)
    d.set_scene(ended=True, faded=faded)


def _check_framer(d: Draft, seat: int, rule: str) -> None:
    if not d.replaying and (framer := acting_framer(d.state)) != seat:
        raise Refused(Reason.NOT_FRAMER, rule, player=d.name(framer))
