"""`parse(write(action)) == action`, so that a move which lost a race can be handed back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis import rules as r
from p2p_universalis.commands import Local, parse, players, write
from p2p_universalis.commands.parser import tidy
from p2p_universalis.words.i18n import set_language
from tests.commands.playing import game, random_steps

STATE = game("Ann: /character guard", "Ann: /trait guard: tall", "Ann: /trait guard: tall").state
MILL, GUARD, SECOND = sorted(STATE.components)
TALL, TALLER = (trait.id for trait in STATE.components[GUARD].traits[1:])

# What random games seldom or never do.
RARE = [
    r.Admit("Dr: No"),
    r.Admit("Dee", b"\x01\xff"),
    r.Dismiss(1),
    r.Arrange((2, 0, 1)),
    r.Disclose(1, 3, b"salt"),
    r.Return(),
    r.Claim(GUARD),
    r.Restore(GUARD),
    r.Continue(),
    r.Resume(1),
    r.Roll((1, 10), 2),
    r.Instantiate(GUARD, "x: y", True),
    r.Create(r.Kind.PLACE, "old mill"),
    r.Create(r.Kind.PROP, "cup", True, True),
    r.RemoveTrait(GUARD, TALL),
    r.Draw(GUARD, TALLER, True, 1, "why"),
    r.SetRule(r.RuleKey.REPLY_WITHIN, 90),
    r.Challenge("no", 3),
    *map(
        r.Propose,
        [
            r.Reseat(1, b"key"),
            r.Seat("Eve", b"key"),
            r.Forgive(1),
            r.Finish(),
            r.CallOff(),
            r.Remove(2),
            r.Disallow(TALL),
            r.AdjustCoins(1, 2, True, "a: b"),
            r.AdjustControl(SECOND, 1, "to Cy"),
            r.AdjustTurn(2),
        ],
    ),
]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_action_parses_back(language):
    set_language(language)
    played = [(state, seat, action) for state, seat, action, _ in random_steps() if action]
    kinds = set()
    for state, seat, action in played + [(STATE, 0, action) for action in RARE]:
        parsed = parse(write(action, state), state, seat)
        if isinstance(parsed, Local):
            parsed = r.Branch(players(parsed.argument, state))
        assert parsed == action, write(action, state)
        kinds |= {type(action), type(getattr(action, "motion", action))}
    # A seal is made by the program, and handed back as the secret in it.
    assert kinds | {r.Branch, r.SealTrait} == set(r.RULESETS[r.VERSION].moves)


@pytest.mark.parametrize(
    "line",
    [
        "/take guard#2",
        "/place old mill",
        "/place barn",
        "/boost guard: tall vs Ben: he looms",
        "/branch Ann, Cy",
        "//me",
        "A (/character cat) named (/name Tom) eyes (/take guard = him).",
    ],
)
def test_the_line_is_the_one_a_player_would_type(line):
    action = r.Branch((0, 2)) if line.startswith("/branch") else parse(line, STATE, 0)
    assert write(action, STATE) == line


AWKWARD = [
    "/",
    "(/",
    "(/prop x)",
    ".пас",
    "(",
    ")",
    "=",
    "\\",
    ";",
    ":",
    " vs Ben",
    "#2",
    " ",
    "ё",
    "guard",
]
TEXTS = (
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=5).map("".join).map(tidy).filter(bool)
)


@settings(max_examples=200)
@given(TEXTS, TEXTS)
def test_awkward_text_parses_back(one, other):
    made = r.Part(r.Create(r.Kind.PLACE, one), len(other) + 1, len(other) + 1 + len(one))
    for action in (
        r.Colour(one),
        r.Colour(f"{one}\n{other}"),
        r.Create(r.Kind.PLACE, one),
        r.AddTrait(SECOND, one),
        r.Eliminate(GUARD, (one, other)),
        r.Draw(GUARD, TALL, why=one),
        r.Obstacle((GUARD, SECOND), 2, one),
        r.Sentence(f"{other} {one} {other}", (made, r.Part(r.AddTrait(r.made_by(0), other)))),
    ):
        assert parse(write(action, STATE), STATE, 0) == action
