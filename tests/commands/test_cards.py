"""Whole cards, `x3`, and matching whatever a keyboard made of the words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.commands import Mistake, cards, forms, parse, write
from p2p_universalis.commands.reader import Reader, tidy
from p2p_universalis.words.lines import Layer
from p2p_universalis.words.story import tell
from tests.commands.playing import game

BIDS = "Ann: /bid 3", "Ben: /bid 0", "Cy: /bid 0"


def traits(table, role):
    component = table.state.components[r.by_role(table.state, role)[0]]
    return ["-" * (each.kind == "flaw") + each.text for each in component.traits[1:]]


@pytest.mark.parametrize("version", r.RULESETS)
@pytest.mark.parametrize(
    ("line", "bought"),
    [
        ("/trait guard: strong x3", ["strong"] * 3),
        ("/flaw guard: slow ×2", ["-slow"] * 2),
        ("/качество guard: сильный\xa0х2", ["сильный"] * 2),
        ("He is (/trait guard: strong x2), and (/flaw slow x2).", ["strong"] * 2 + ["-slow"] * 2),
        ("/trait guard: drives a BMW X3", ["drives a BMW X3"]),
        ("/trait guard: has a 4x4", ["has a 4x4"]),
        (r"/trait guard: model \x3", ["model x3"]),
        ("/card guard: =Bob; tall x2, – lame,", ["Bob", "tall", "tall", "-lame"]),
        (r"/card guard: dry\, witty, \-3 luck, model \x3", ["dry, witty", "-3 luck", "model x3"]),
    ],
)
def test_each_trait_costs_a_coin_in_every_version(line, bought, version):
    table = game()
    table.state = before = replace(table.state, ruleset=r.RULESETS[version])
    assert table.play(f"Ann: {line}").reason is None
    assert traits(table, "guard") == bought
    assert r.funds(before, 0) - r.funds(table.state, 0) == len(bought)
    assert table.state.moves == before.moves + 1


@pytest.mark.parametrize("line", ["/trait guard: runs Windows x64", "/secret guard: rich x2"])
def test_copies_that_cannot_be_bought_are_never_taken_for_text(line):
    assert "backslash" in parse(line, game().state, 0).message


def test_a_form_counts_copies_too():
    state = game().state
    step = forms.start(state, 0, r.first_offer(state, 0, [r.OfferKind.TRAIT]))
    form = step.options[0].value()
    assert r.quote(state, 0, form.action({"text": "strong x3"})).total == 3
    with pytest.raises(forms.Incomplete, match="backslash"):
        form.action({"text": "strong x99"})


def test_a_card_is_one_line_of_the_story():
    (step,) = game().play("Ann: /card pilot: =Kit, strong x2, -seasick").steps
    shown = [line.text for line in tell(step.events) if line.layer is not Layer.DETAIL]
    assert shown == ["Ann: pilot: Kit, strong ×2, −seasick (5 coins)"]


def test_a_card_of_another_kind_is_a_new_component():
    table = game("Ann: /card prop guard: made of straw")
    assert [table.state.components[id].kind for id in r.by_role(table.state, "guard")] == [
        "character",
        "prop",
    ]


WORDS = st.lists(st.sampled_from(["a", ",", ";", "\\", "-", "=", " x2", " \\x2", ":"]), min_size=1)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(WORDS.map("".join).map(tidy), st.integers(1, 3))
def test_any_card_parses_back(text, copies):
    state = game().state
    trait = r.AddTrait(r.made_by(0), text)
    card = cards.card(Reader(state, 0), r.Create(r.Kind.PROP, "cup"), [trait] * copies)
    for action in card, r.AddTrait(state.stage[-1], text):
        assert parse(write(action, state), state, 0) == action


@pytest.mark.parametrize(
    ("bought", "typed"),
    [
        ("O’Hara", "O'Hara"),
        ("O'Hara", "Oʼhara"),
        ("«Заря»", '"заря"'),
        ("“Red” Jo", '"Red" Jo'),
        ("Jean‑Luc", "Jean-Luc"),
        ("now — or never", "now -- or never"),
        ("Wil\xadhelm", "Wilhelm"),
        ("Wait…", "Wait..."),
        ("Mr\u202fFox", "Mr Fox"),
        ("½ pint", "1/2 pint"),
        ("Love ❤\ufe0f", "Love ❤"),
    ],
)
def test_typography_never_hides_a_match(bought, typed):
    table = game(f"Ann: /name guard: {bought}", f"Ann: /fact All about {bought} here")
    for line in f"/reword {typed} here => {bought} now", f"/repeal about {typed} now":
        assert table.play(f"Ann: {line}").reason is None
    assert table.play(f"Ann: /untrait {typed}: {typed}").reason is None


def test_a_name_for_a_template_goes_to_its_one_unnamed_instance():
    table = game("Ann: /template character sailor")
    assert "Create an instance" in table.play("Ann: /name sailor: Pike").reason
    assert table.play("Ann: A (/instance sailor), (/name sailor: Pike).").reason is None
    for _ in range(2):
        table.play("Ann: /instance sailor")
    assert parse("/card sailor: =Bo, tall", table.state, 0).candidates == ("sailor#3", "sailor#4")
    table.play("Ann: /exit sailor#3")
    table.play("Ann: /card sailor: =Bo, tall")
    sailors = (table.state.components[id] for id in r.by_role(table.state, "sailor"))
    assert [each.name for each in sailors] == [None, "Pike", None, "Bo"]


def test_a_secret_on_several_lines_is_not_told_as_colour():
    assert isinstance(parse("/secret guard: a spy\nfor the king", game().state, 0), Mistake)


@pytest.mark.parametrize(
    ("before", "line", "key"),
    [
        (["Ann: /rule interrupt off"], "Ben: /interrupt", "interrupt"),
        (
            ["Ann: /rule own-characters on", "Ann: /claim guard"],
            "Ben: /take guard",
            "own-characters",
        ),
        (
            ["Ann: /eliminate guard", "Ann: /end", *BIDS, "Ann: /time past"],
            "Ann: /enter guard",
            "flashbacks",
        ),
    ],
)
def test_a_refusal_names_the_house_rule_that_would_lift_it(before, line, key):
    assert key in game(*before).play(line).reason


def test_only_a_game_that_has_the_house_rule_is_told_of_it():
    for version, key in (1, None), (2, "world-building"):
        state = r.new_game(r.Setup("Test"), "Ann", b"", r.RULESETS[version])
        for action in r.Admit("Ben"), r.Start():
            state = r.apply(state, 0, action).state
        assert r.apply(state, 0, parse("/card queen: =Maud", state, 0)).lifted_by == key
