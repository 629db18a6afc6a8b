import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis import rules as r
from p2p_universalis.commands import (
    Local,
    Mistake,
    Parsed,
    Say,
    Slip,
    catalogue,
    complete,
    help_text,
    label,
    parse,
    reference,
    state_json,
    vocabulary,
)
from p2p_universalis.commands.results import MAX_LINE
from p2p_universalis.words.i18n import set_language
from p2p_universalis.words.lines import clean
from tests.commands.playing import game

STATE = game(
    "Ann: /character guard",
    "Ann: /name guard#2: Zoë",
    "Ann: /character ёжик",
    "Ann: /prop Dr: No vs the world, part 2",
    "Ann: /trait guard: motto: us vs them",
    "Ann: /fact No magic in this world",
).state
MILL, GUARD, ZOE, HEDGEHOG, BOOK = sorted(STATE.components)
MOTTO = STATE.components[GUARD].traits[1].id


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("  /BID \u00a0 7 ", r.Bid(7)),
        ("/ставка 7", r.Bid(7)),
        ("/зфыы", r.Pass()),
        (".зфыы", r.Pass()),
        ("/gfc", r.Pass()),
        (".ешьу тщц", r.SetTime(r.When.NOW)),
        ("/take GUARD", r.Take(GUARD)),
        ("/take guard #2", r.Take(ZOE)),
        ("/взять guard№2", r.Take(ZOE)),
        (unicodedata.normalize("NFD", "/take ZOË"), r.Take(ZOE)),
        ("/take Ежик", r.Take(HEDGEHOG)),
        ("/take пгфкв", r.Take(GUARD)),
        ("/place Old  Mill", r.Enter(MILL)),
        ("/place guard", r.Create(r.Kind.PLACE, "guard")),
        ("/new place old mill", r.Create(r.Kind.PLACE, "old mill")),
        ("/trait Dr: No vs the world, part 2: torn", r.AddTrait(BOOK, "torn")),
        ("/conflict guard vs dr: no vs the world, part 2, Zoë", r.Conflict((BOOK, ZOE), GUARD)),
        ("/boost guard: motto: us vs them", r.Draw(GUARD, MOTTO)),
        (
            "/boost guard: motto: us vs them vs ben: so: it is",
            r.Draw(GUARD, MOTTO, False, 1, "so: it is"),
        ),
        ("/dice 2: us vs Ben", r.BuyDice(2, None, "us vs Ben")),
        ("/dice 2 vs Ben: mud", r.BuyDice(2, 1, "mud")),
        (r"/eliminate guard: a\; b; c;", r.Eliminate(GUARD, ("a; b", "c"))),
        ('/back author 2 citing "no firearms"', r.Stake(r.Party.AUTHOR, 2, STATE.tenets[0])),
        ("/поддержать автора 2 ссылаясь на firearms", r.Stake(r.Party.AUTHOR, 2, STATE.tenets[0])),
        ("/rule reply-within 1h 30m", r.SetRule(r.RuleKey.REPLY_WITHIN, 5400)),
        ("/правило срок-ответа 2 дня", r.SetRule(r.RuleKey.REPLY_WITHIN, 172800)),
        ("/rule scenes none", r.SetRule(r.RuleKey.SCENES, option=r.Option.OFF)),
        ("/roll 1, 10 for Cy", r.Roll((1, 10), 2)),
        ("/arrange cy, ann, ben", r.Arrange((2, 0, 1))),
        ("/leave", r.Propose(r.Remove(1))),
        ("/say /pass", Say("/pass")),
        ("/import  My  Game.bundle ", Local("import", "My  Game.bundle")),
        ("/выход", Local("quit")),
        ("//pass", r.Colour("/pass")),
        ("/pass\r\n  and on", r.Colour("/pass\n  and on")),
        ("a (//prop x) b", r.Colour("a (/prop x) b")),
    ],
)
def test_a_line_means(line, meaning):
    assert parse(line, STATE, 1) == meaning


@pytest.mark.parametrize(
    "prose",
    [
        "[/]",
        "x [b + y",
        "(/)",
        "(/usr/bin)",
        "yes (/ no)",
        "1/2 (-5) (+1)",
        "...пас",
        ".end",
        "¯\\_(ツ)_/¯",
        "{0} %s",
    ],
)
def test_prose_stays_colour(prose):
    assert parse(prose, STATE, 0) == r.Colour(prose)


def test_purchases_inside_a_sentence_make_one_move():
    sentence = parse(
        "A (/character ranger) called (/name Al) hands (/take guard = him) "
        "a (/prop cup (tin)), (/flaw al: sadly).",
        STATE,
        0,
    )
    assert sentence.text == "A ranger called Al hands him a cup (tin), sadly."
    assert [(sentence.text[part.start : part.end], part.purchase) for part in sentence.parts] == [
        ("ranger", r.Create(r.Kind.CHARACTER, "ranger")),
        ("Al", r.Name(r.made_by(0), "Al")),
        ("him", r.Take(GUARD)),
        ("cup (tin)", r.Create(r.Kind.PROP, "cup (tin)")),
        ("sadly", r.AddTrait(r.made_by(0), "sadly", harmful=True)),
    ]


def test_alphabetical_order_ignores_case():
    state = r.new_game(r.Setup("Test"), "Яна")
    for name in ("ben", "Ёж", "Cy", "Дима"):
        state = r.apply(state, 0, r.Admit(name)).state
    assert parse("/arrange alphabetical", state, 0) == r.Arrange((1, 3, 4, 2, 0))


MISTAKES = [
    ("  ", Slip.EMPTY, "Write"),
    ("x" * (MAX_LINE + 1), Slip.TOO_LONG, str(MAX_LINE)),
    ("/intrupt", Slip.UNKNOWN_COMMAND, "/interrupt"),
    ("/персонж кот", Slip.UNKNOWN_COMMAND, "/персонаж"),
    ("/0123", Slip.UNKNOWN_COMMAND, "/help"),
    ("A (/charcter cat)", Slip.UNKNOWN_COMMAND, "/character"),
    ("/pass the salt", Slip.USAGE, "Write: /pass"),
    ("/trait guard", Slip.USAGE, "/trait X: TEXT"),
    ("/bid 1.5", Slip.NOT_A_NUMBER, "/bid N"),
    ("/rule reply-within 3", Slip.NOT_A_DURATION, "12h"),
    ("/time soon", Slip.UNKNOWN_KEYWORD, "now, past, future"),
    ("/take gaurd", Slip.UNKNOWN_COMPONENT, "Did you mean guard"),
    ("/take guard#3", Slip.UNKNOWN_COMPONENT, "guard#3"),
    ("/untrait guard: tall", Slip.UNKNOWN_TRAIT, "motto"),
    ("/fine Bob: {why}", Slip.UNKNOWN_PLAYER, "Ann, Ben, Cy"),
    ("/repeal {0}", Slip.UNKNOWN_FACT, "{0}"),
    ("/contest dragons: no", Slip.UNKNOWN_MOVE, "dragons"),
    ("/repeal this world", Slip.AMBIGUOUS, "No firearms in this world, No magic in this world"),
    ("I (/pass)", Slip.NOT_A_PURCHASE, "line of its own"),
    ("A (/prop cup", Slip.UNCLOSED, "closing bracket"),
    ("/trait guard: tall x0", Slip.COPIES, "from 1 to 32"),
    ("/secret guard: rich x2", Slip.ONE_SECRET, "one copy at a time"),
    ("/name coin: Penny", Slip.NAMES_A_TEMPLATE, "Create an instance"),
]


@pytest.mark.parametrize(("line", "kind", "advice"), MISTAKES, ids=lambda value: str(value)[:20])
def test_a_mistake_gives_the_cause_and_the_next_step(line, kind, advice):
    state = r.apply(STATE, STATE.turn, r.Create(r.Kind.PROP, "coin", template=True)).state
    mistake = parse(line, state, 0)
    assert mistake.kind is kind
    english = mistake.message
    assert advice in english
    set_language("ru")
    assert parse(line, state, 0).message[:12] != english[:12]


def test_every_kind_of_mistake_is_tried():
    assert {kind for _line, kind, _advice in MISTAKES} == set(Slip)


def test_an_ambiguous_name_lists_references_that_are_not():
    state = game(
        "Ann: /prop statue",
        "Ann: /name statue: Guard",
        "Ann: /character guard",
        "Ann: /prop guard#2",
    ).state
    assert parse("/take guard", state, 0) == Mistake(
        Slip.AMBIGUOUS, "guard", ("statue", "guard#1"), "/take X"
    )
    for component in state.components.values():
        for text in (label(state, component), reference(state, component)):
            assert parse(f"/take {text}", state, 0) == r.Take(component.id)
    assert len(state_json(state)["components"]) == len(state.components)


def test_no_two_commands_share_a_name_on_either_layout():
    for command in vocabulary.COMMANDS:
        for name in (command.name, command.russian):
            assert vocabulary.find(name) is command
            assert vocabulary.find(vocabulary.keywords.other_layout(name)) is command


def test_the_catalogue_speaks_the_players_language():
    assert "/back challenger|author N [citing FACT]" in help_text("поддержать")
    set_language("ru")
    entry = next(each for each in catalogue() if each.alias == "/back")
    assert entry.usage == "/поддержать оспаривающего|автора N [ссылаясь на ФАКТ]"
    assert not any(each.help.isascii() for each in catalogue())


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("/inter", ["/interrupt"]),
        ("/ште", ["/interrupt"]),
        ("/персо", ["/персонаж "]),
        ("/trait gu", ["/trait guard: ", "/trait Zoë: "]),
        ("/trait guard: gu", []),
        ("/untrait guard:mo", ["/untrait guard: motto: us vs them"]),
        ("/conflict guard vs Zoë, ЕЖ", ["/conflict guard vs Zoë, ёжик"]),
        ("/dice 2 vs ", ["/dice 2 vs Ben", "/dice 2 vs Cy", "/dice 2 vs Ann"]),
        ("/back au", ["/back author "]),
        ("/back author 2 citing fire", ["/back author 2 citing No firearms in this world"]),
        ("/rule dice t", ["/rule dice table"]),
        ("/время п", ["/время прошлое "]),
        ("/adjust control guard to b", ["/adjust control guard to Ben"]),
        ("Here is (/cha", ["Here is (/character "]),
        ("Here is (/exit mi", ["Here is (/exit old mill"]),
        ("Here is /cha", []),
    ],
)
def test_completion(line, lines):
    assert [each.line for each in complete(line, STATE, 0)] == lines


def test_completion_follows_the_game_and_puts_the_stage_first():
    table = game("Ann: /offstage prop gun")
    assert [each.text for each in complete("/name gu", table.state, 0)] == ["guard", "gun"]
    table.play("Ann: /offstage prop guitar")
    assert [each.text for each in complete("/enter gu", table.state, 0)] == ["guitar", "gun"]


def test_no_bid_shows_in_the_state():
    states = [state_json(game("Ann: /end", f"Ben: /bid {bid}").state) for bid in (0, 17)]
    assert states[0] == states[1]
    assert states[0]["awaited"] == ["Ann", "Cy"]


PIECES = [
    "guard", "Zoë", "Ben", "vs", "for", "citing", ":", ",", ";", "#", "№2", "#-1", "#0", "-1", "3",
    "9" * 30, "(/", "(/prop", "(/untrait", "(/name", ")", "=", "\\", "coins", "control", "to",
    "place", "author", "now", "reply-within", "\n", "²", "\ud800", "{", "",
]  # fmt: skip
FRAGMENTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=150)
@given(FRAGMENTS)
def test_nothing_makes_the_parser_raise(argument):
    for line in (argument, *(f"/{name} {argument}" for name in vocabulary.BY_NAME)):
        parsed = parse(line, STATE, 0)
        assert isinstance(parsed, Parsed)
        if isinstance(parsed, Mistake):
            assert parsed.message == clean(parsed.message)
        elif isinstance(parsed, r.Action):
            assert isinstance(r.quote(STATE, 0, parsed), r.Price | r.Refusal)
        assert all(each.text for each in complete(line, STATE, 0))
