import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis.replica import limits
from p2p_universalis.replica.edits import Splice, apply, carry, diff, transform
from p2p_universalis.replica.notebook import NotebookFull

from .world import World

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.fixture
def pair():
    world = World()
    a, b = world.player("a"), world.player("b")
    world.link(a, b)
    a.notebook.splice(0, 0, "Маяк 🗼\nHarbour\n")
    world.settle()
    return world, a, b


def test_offline_edits_merge(pair):
    world, a, b = pair
    world.unlink(a, b)
    a.notebook.splice(0, 4, "Башня")
    b.notebook.splice(14, 0, " at night")
    world.settle()
    world.link(a, b)
    world.settle()
    assert a.notebook.text == b.notebook.text == "Башня 🗼\nHarbour at night\n"
    assert (a.notebook_changes, b.notebook_changes) == (1, 2)


def test_typing_survives_closing_at_once(pair):
    world, a, b = pair
    a.notebook.splice(0, 0, "last words ")
    a.restart()
    assert a.notebook.text.startswith("last words Маяк")
    world.link(a, b)
    world.settle()
    assert b.notebook.text == "last words Маяк 🗼\nHarbour\n"


def test_typing_survives_a_crash_while_the_worker_hangs(pair):
    world, a, _ = pair
    a.worker.submit = lambda *job, **options: None
    a.notebook.splice(0, 0, "kept ")
    world.settle()
    a.start()
    assert a.notebook.text.startswith("kept Маяк")


def test_a_restored_backup_catches_up(pair):
    world, a, b = pair
    restored = world.player("restored")
    restored.notebook.merge(a.notebook.export())
    a.notebook.splice(0, 0, "later ")
    world.settle()
    restored.notebook.splice(0, 0, "again ")
    world.link(restored, b)
    world.settle()
    world.assert_agreed()
    assert sorted(a.notebook.text.split()[:2]) == ["again", "later"]


def test_a_spectator_reads_but_cannot_write(pair):
    world, a, b = pair
    a.spectators.add(b)
    b.notebook.splice(0, 0, "graffiti ")
    a.notebook.splice(0, 0, "news ")
    world.settle()
    world.link(a, b)
    world.settle()
    assert "graffiti" not in a.notebook.text and "news" in b.notebook.text and not a.flaws


def test_files_merge_in_any_order_and_rubbish_changes_nothing(pair):
    world, a, b = pair
    old = a.notebook.export()
    b.notebook.splice(0, 0, "more ")
    world.settle()
    new, c, results = b.notebook.export(), world.player("c"), []
    for data in (new, old, new[:-3], b"", bytes(5_000_000), new):
        c.notebook.merge(data, results.append)
    assert not c.notebook.settled
    world.settle()
    assert results == [True, True, False, False, False, True]
    assert (c.notebook.text, c.notebook.export()) == (b.notebook.text, new)


def test_the_text_is_bounded_but_can_always_shrink(pair):
    _, a, _ = pair
    before = a.notebook.text
    with pytest.raises(NotebookFull):
        a.notebook.splice(0, 0, "x" * limits.NOTE_CHARACTERS)
    with pytest.raises(IndexError):
        a.notebook.splice(len(before), 1, "")
    assert a.notebook.text == before
    a.notebook.splice(0, 5, "\ud800")
    assert a.notebook.text == "?🗼\nHarbour\n"


def test_the_history_is_bounded(pair, monkeypatch):
    world, a, _ = pair
    monkeypatch.setattr(limits, "NOTE_TYPING_OPS", 100)
    for _ in range(4):
        a.notebook.splice(0, 0, "ten chars.")
        a.notebook.splice(0, 10, "")
        world.settle()
    with pytest.raises(NotebookFull):
        a.notebook.splice(0, 0, "ten chars.")
    world.assert_agreed()


@pytest.mark.parametrize("seed", range(5))
def test_widgets_that_report_late_lose_no_keystroke_and_keep_their_cursors(seed):
    world, dice = World(seed, delay=0.2), random.Random(seed)
    players = [world.player(name) for name in "abc"]
    players[0].notebook.splice(0, 0, "A:\nB:\nC:\n")
    world.mesh(*players)
    world.settle()
    editors = [player.notebook.editor() for player in players]
    widgets, cursors, typed = [editor.text for editor in editors], [2, 5, 8], ["", "", ""]

    def exchange(n):
        splices = editors[n].exchange(widgets[n])
        widgets[n], cursors[n] = apply(widgets[n], splices), carry(cursors[n], splices)

    for player in players:  # a slow worker, so that keystrokes overtake its answers
        player.worker.submit = lambda job, done, urgent, submit=player.worker.submit: submit(
            job, lambda answer: world.clock.call_later(0.3, lambda: done(answer))
        )
    for step in range(300):
        n = dice.randrange(3)
        erase = bool(typed[n]) and dice.random() < 0.2
        key = "" if erase else chr(0x1F300 + step)
        widgets[n] = apply(widgets[n], [Splice(cursors[n] - erase, erase, key)])
        typed[n] = typed[n][:-1] if erase else typed[n] + key
        cursors[n] += len(key) - erase
        if dice.random() < 0.6:
            exchange(dice.randrange(3))
        world.clock.run(0.05)
    for n in [0, 1, 2, 0, 1, 2]:
        exchange(n)
        world.settle()
    assert widgets == ["A:{}\nB:{}\nC:{}\n".format(*typed)] * 3


@st.composite
def edits(draw, text, letters):
    splices = []
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        deleted = draw(st.integers(0, len(text) - start))
        splices.append(Splice(start, deleted, draw(st.text(letters, max_size=3))))
        text = apply(text, splices[-1:])
    return splices


@quick
@given(edits("0123456789", "ab"), edits("0123456789", "xy"))
def test_concurrent_edits_commute_and_keep_both_sides_insertions(ours, theirs):
    base = "0123456789"
    ours_after, theirs_after = transform(ours, theirs)
    mine, yours = apply(base, ours), apply(base, theirs)
    merged = apply(mine, theirs_after)
    assert merged == apply(yours, ours_after)
    for side, letters in ((mine, "ab"), (yours, "xy")):
        assert [c for c in merged if c in letters] == [c for c in side if c in letters]
    assert {c for c in merged if c in base} == set(mine) & set(yours)


@quick
@given(st.text("ab \n🗼"), st.text("ab \n🗼"))
def test_a_diff_turns_one_text_into_the_other(old, new):
    assert apply(old, diff(old, new)) == new


def test_a_cursor_between_two_distant_edits_stays_by_its_word():
    old = "".join(f"line number {n}\n" for n in range(700))
    new = "first\n" + old + "last"
    assert new[carry(old.index("number 350"), diff(old, new)) :].startswith("number 350")


def test_a_history_that_will_not_load_blames_nobody_and_keeps_the_text(pair):
    world, a, b = pair
    a.store.write_notes([b"not a change"], {})
    a.restart()
    a.notebook.splice(0, 0, "still here ")
    b.notebook.splice(0, 0, "news ")
    world.link(a, b)
    world.settle()
    assert a.replica.idle and not a.flaws and not b.flaws
    a.restart()
    assert a.notebook.text.startswith("still here Маяк")
