"""A1: which words change, when, and what a challenge then does."""

from p2p_universalis import rules as r
from p2p_universalis.commands import forms, state_json
from tests.commands.playing import game


def card(table, role):
    return state_json(table.state)["components"][role]["traits"]


def latest(table):
    return forms.statement_label(table.state, table.state.challenge.move)


def test_whole_words_come_before_a_later_part_of_a_word():
    table = game("Ann: /trait guard: a cat", "Ann: /trait guard: scatty", "Ann: /reword cat => dog")
    assert card(table, "guard") == ["guard", "a dog", "scatty"]
    table.play("Ann: /reword att => ar")
    table.play("Ann: /reword a dog => x a dog")
    table.play("Ann: /reword x =>")
    assert card(table, "guard") == ["guard", "a dog", "scary"]


def test_every_copy_and_every_link_follows():
    table = game("Ann: /card smuglar: sly x2", "Ann: /link guard to smuglar: hunts")
    for line in "smuglar => smuggler", "SLY => wily", "hunts => fears":
        assert table.play(f"Ann: /reword {line}").reason is None
    assert card(table, "smuggler") == ["smuggler", "wily", "wily"]
    assert card(table, "guard") == ["guard", "fears smuggler"]
    table.play("Ann: /name smuggler: Jo")
    assert card(table, "guard") == ["guard", "fears Jo"]


def test_a_fact_of_an_earlier_scene_can_be_mended_but_not_its_colour():
    table = game(
        "Ann: It is a drak night.", "Ann: /end", "Ann: /bid 0", "Ben: /bid 1", "Cy: /bid 0"
    )
    assert table.play("Ann: /reword firearms => cannon").reason is None
    assert state_json(table.state)["tenets"] == ["No cannon in this world"]
    assert table.play("Ann: /reword drak => dark").refusal.rule == "A1"


def test_a_rewording_can_be_challenged_and_falls_with_its_statement():
    table = game("Ann: /trait guard: tall", "Ann: /reword tall => immortal")
    for line in "Ben: /challenge No", "Ann: /concede":
        table.play(line)
    assert card(table, "guard") == ["guard", "tall"]
    for line in "Ben: /challenge Still no", "Ann: /reword tall => tallish":
        assert table.play(line).reason is None
    assert latest(table) == "Ann: guard: tallish"
    assert table.play("Ann: /reword firearms => cannon").refusal
    table.play("Ben: /escalate")
    assert table.play("Ann: /reword tallish => short").refusal.reason == "already_escalated"
    for line in "Ben: /back challenger 1", "Cy: /pass", "Ann: /pass":
        table.play(line)
    assert card(table, "guard") == ["guard"] and len(table.state.struck) == 3


def test_a_text_cannot_be_grown_past_its_limit():
    table = game("Ann: " + "a " * 4000)
    change = r.Reword(table.state.moves, "a", "b" * 9000)
    assert r.apply(table.state, 0, change).reason is r.Reason.TEXT_TOO_LONG
