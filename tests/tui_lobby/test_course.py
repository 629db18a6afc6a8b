"""The lesson can be finished from wherever a learner strays to. No screen is needed for that."""

import random

import msgspec
import pytest

from p2p_universalis import rules
from p2p_universalis.bots import companions
from p2p_universalis.bots.course import LEARNER, Course, Skill
from p2p_universalis.commands import parse
from p2p_universalis.rules import Kind, OfferKind, Phase
from p2p_universalis.tui.tutorial import practice
from p2p_universalis.tui.tutorial.advice import Lesson, advice
from p2p_universalis.words.offers import offer_name

TYPED = {
    "Ctrl+N": "/card dog: =Biscuit, loyal",
    "F7": "Suddenly (/event the wind rises)",
    "Ctrl+S": "/spend 1",
}
FIRST_ON_OFFER = {
    "Ctrl+R": OfferKind.TRAIT,
    "your aim": OfferKind.CONFLICT,
    "tick": OfferKind.DRAW,
    "to roll": OfferKind.RESOLVE,
}


def as_advised(view, do):
    """What a learner who reads only the coach's instruction would play."""
    offers = {offer.kind: offer for offer in view.offers()}
    for phrase, line in TYPED.items():
        if phrase in do:
            return parse(line, view.state, LEARNER)
    for phrase, kind in FIRST_ON_OFFER.items():
        if phrase in do:
            return next(iter(offers[kind].choices())).action
    for kind in OfferKind:
        if f"“{offer_name(kind)}”" in do:
            return next(iter(offers[kind].choices())).action
    if do.split()[1].isdigit():
        return rules.Bid(int(do.split()[1]))
    by_phrase = {
        "Type one": rules.Tenet("We live on a tiny island"),
        "a place": rules.Create(Kind.PLACE, "lighthouse"),
        "the time": rules.SetTime(rules.When.NOW),
        "a character": rules.Create(Kind.CHARACTER, "hungry keeper"),
        "a sentence": rules.Colour("The wind howls."),
        "F5": rules.Pass(),
        "F6": rules.Interrupt(),
        "F8": rules.Challenge("Animals never talk"),
    }
    return next(action for phrase, action in by_phrase.items() if phrase in do)


def astray(view, chance):
    """Anything legal that does not end the game, often with every coin at stake."""
    endings = (OfferKind.FINISH, OfferKind.BRANCH)
    offer = chance.choice([offer for offer in view.offers() if offer.kind not in endings])
    action = chance.choice(list(offer.choices())).action
    if offer.kind is OfferKind.RULE:
        return chance.choice([
            rules.SetRule(rules.RuleKey.INTERRUPT, option=rules.Option.OFF),
            rules.SetRule(rules.RuleKey.INTERRUPT, 500),
            rules.SetRule(rules.RuleKey.DICE, option=rules.Option.TABLE),
            rules.SetRule(rules.RuleKey.REFRESH, 0),
        ])  # fmt: skip
    if isinstance(action, rules.Bid | rules.Stake):
        return msgspec.structs.replace(action, amount=chance.choice([action.amount, offer.most]))
    return action


async def learn(detour):
    """Play to the end, taking each `detour` that is not None. Returns the course and its advice."""
    session = await practice()
    view, heard = session.views[LEARNER], []
    course = Course(session)
    try:
        for _ in range(400):
            course.follow()
            if course.finished:
                return course, heard
            heard.append(advice(course))
            if action := detour(view):
                view.submit(action)
            elif companions.play(course):
                continue
            else:
                assert heard[-1].do, f"everyone waits, and the coach says only: {heard[-1].why}"
                assert view.submit(as_advised(view, heard[-1].do)) is None, heard[-1]
        pytest.fail(f"the lesson goes round in circles: {heard[-12:]}")
    finally:
        await session.close()


async def test_the_steps_come_in_order_and_teach_everything():
    course, heard = await learn(lambda view: None)
    steps = [each.step for each in heard]
    assert steps == sorted(steps)
    assert set(steps) == set(Lesson)
    assert course.learned == set(Skill)


@pytest.mark.parametrize("amount", [0, 24])
async def test_bidding_nothing_or_everything_every_time(amount):
    def bid(view):
        if view.state.phase is Phase.BIDDING and view.awaited:
            return rules.Bid(amount)
        return None

    course, heard = await learn(bid)
    assert course.learned == set(Skill)
    assert any("Mira won the bid" in each.why for each in heard) == (amount == 0)


async def test_losing_the_roll():
    def roll_badly(view):
        state = view.state
        if state.phase is Phase.TENETS and state.turn == LEARNER and not state.tenets:
            return rules.SetRule(rules.RuleKey.DICE, option=rules.Option.TABLE)
        if state.phase is Phase.ROLLING and view.awaited:
            return rules.Roll((10,) * state.complication.pool(LEARNER).size)
        return None

    _course, heard = await learn(roll_badly)
    assert any("You lost the roll" in each.why for each in heard)
    assert not any("You won" in each.why for each in heard)


@pytest.mark.parametrize("seed", [*range(6), 162, 167])
async def test_a_learner_who_does_anything_at_all(seed, monkeypatch):
    keys_and_dice = random.Random(seed)
    monkeypatch.setattr("secrets.token_bytes", keys_and_dice.randbytes)
    monkeypatch.setattr("p2p_universalis.bots.course.Random", lambda: keys_and_dice)
    chance, detours = random.Random(seed), iter(range(40))

    def stray(view):
        if chance.random() < 0.4 and next(detours, None) is not None:
            return astray(view, chance)
        return None

    course, _heard = await learn(stray)
    assert Skill.ROLL in course.learned
