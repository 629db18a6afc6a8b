"""A cheater is linked to one end of an honest chain. Only it is named, and play goes on."""

import pytest

from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.changes import read_message, write_message
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.storage.store import ChapterSummary

from . import forgeries
from .world import Stranger, World, entry, story

MOVES = story(40)
FORGERIES = forgeries.chapter_forgeries(0, MOVES[3].raw) | {
    f"notebook: {name}": forgery for name, forgery in forgeries.notebook_forgeries().items()
}


class Scene:
    def __init__(self):
        self.world = World()
        self.a, self.b, self.c = map(self.world.player, "abc")
        self.cheat = Stranger(self.world)
        self.a.play(*MOVES)
        self.a.notebook.splice(0, 0, "The heist\n")
        self.world.link(self.a, self.b)
        self.world.link(self.b, self.c)
        self.world.settle()
        self.world.link(self.a, self.cheat)

    def say(self, *frames):
        for frame in frames:
            self.cheat.say(self.a, frame if isinstance(frame, bytes) else wire.encode(frame))

    def answers_pulls(self, *changes, then=()):
        def respond(_, frame):
            if isinstance(pull := wire.decode(frame), wire.Pull):
                self.say(wire.ChangePage(pull.serial, 0, write_message(changes)), *then)

        self.cheat.respond = respond

    def ends_with(self, *flaws, extra=()):
        self.world.settle()
        assert self.a.flaws == [("cheat", flaw) for flaw in flaws]
        self.c.play(move := entry(1, MOVES[-1], b"afterwards"))
        self.c.notebook.splice(len(self.c.notebook.text), 0, "afterwards")
        self.world.link(self.world.player("newcomer"), self.a)
        self.world.settle()
        self.world.assert_agreed([*MOVES, *extra, move])
        assert "The heist\n" in self.a.notebook.text and "afterwards" in self.a.notebook.text


@pytest.fixture
def scene():
    return Scene()


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_names_its_sender_alone(scene, name):
    frame, flaw = FORGERIES[name]
    scene.say(frame)
    scene.ends_with(flaw)


def test_a_forgery_in_a_page_is_caught_like_one_in_a_push(scene):
    scene.answers_pulls(forgeries.deleting(MOVES[0].raw))
    scene.say(wire.Summaries({0: ChapterSummary(31, bytes(32))}))
    scene.ends_with(PeerFlaw.TAMPERED)


def test_an_entry_in_the_wrong_chapter_is_bad(scene):
    scene.say(forgeries.push_entries(5, entry(0).raw))
    scene.ends_with(PeerFlaw.BAD_ENTRY)


@pytest.mark.parametrize("step", [0, 1, 1000])
def test_pages_without_end(scene, step):
    reply = forgeries.endless_pages(step)
    scene.cheat.respond = lambda _, frame: reply(frame) and scene.say(reply(frame))
    scene.say(wire.Summaries({0: ChapterSummary(30, bytes(32))}))
    scene.ends_with(PeerFlaw.ENDLESS_SYNC)


@pytest.mark.parametrize("promised", [30, 500])
def test_a_difference_that_never_goes_away(scene, promised):
    summaries = wire.Summaries({0: ChapterSummary(promised, bytes(32))})

    scene.answers_pulls(then=[summaries])
    scene.say(summaries)
    scene.ends_with(PeerFlaw.ENDLESS_SYNC)


def test_pulling_one_chapter_for_ever(scene):
    pull = wire.Pull(1, 0, 0, write_message([]))
    scene.cheat.respond = lambda _, frame: scene.say(pull)
    scene.ends_with(PeerFlaw.ENDLESS_SYNC)


def test_orphans_whose_parent_never_comes(scene):
    scene.answers_pulls()
    scene.say(forgeries.push_entries(0, entry(0, entry(body=b"withheld")).raw))
    scene.ends_with(PeerFlaw.ORPHANS)


def test_a_flood_of_orphans(scene):
    raws = [entry(0, entry(), b"%d" % number).raw for number in range(limits.ORPHANS + 1)]
    scene.say(*(forgeries.push_entries(0, *raws[at : at + 500]) for at in range(0, len(raws), 500)))
    scene.ends_with(PeerFlaw.ORPHANS)


def test_a_flood_of_frames(scene):
    scene.say(*[forgeries.push_entries(0, MOVES[0].raw)] * (limits.CREDIT + 10))
    scene.ends_with(PeerFlaw.FLOOD)


def test_a_flood_of_pulls(scene):
    for number in range(limits.OPEN_PULLS + 1):
        pull = wire.Pull(number, number, 0, write_message([]))
        scene.a.replica.received(scene.cheat, wire.encode(pull))
    scene.ends_with(PeerFlaw.FLOOD)


def test_a_push_that_lies_about_whom_it_reached_spreads_anyway(scene):
    probe = Stranger(scene.world, "probe")
    scene.world.link(scene.b, probe)
    scene.world.settle()
    move = entry(body=b"whisper")
    scene.say(forgeries.push_entries(0, move.raw, reached=[wire.decode(probe.heard[0]).tag]))
    scene.world.clock.run(0.1)
    assert not scene.b.store.has(move.id)
    scene.ends_with(extra=[move])


def test_frames_of_a_later_version_are_ignored(scene):
    scene.say(b"\x63from the future")
    scene.ends_with()


@pytest.mark.parametrize("words", [("left", "right"), ("right", "left")])
def test_two_notebook_changes_under_one_actor_are_settled_without_losing_text(scene, words):
    world, a, b, c = scene.world, scene.a, scene.b, scene.c
    world.unlink(a, b)
    world.link(c, scene.cheat)
    for player, word in zip((a, c), words, strict=True):
        scene.cheat.say(player, forgeries.notes(forgeries.typing(f"{word}\n")))
        world.settle()
        player.notebook.splice(player.notebook.text.index(word), 0, f"{player.name} wrote this\n")
    world.settle()
    world.link(a, b)
    scene.ends_with()
    assert "a wrote this" in b.notebook.text and "c wrote this" in b.notebook.text


def test_writing_as_an_honest_players_actor_does_not_split_the_notebook(scene):
    (first,) = read_message(scene.a.notebook.export(), 9)[1]
    actor = forgeries.read_change(first).actors[0]
    scene.world.link(scene.c, scene.cheat)
    scene.a.notebook.splice(0, 0, "mine\n")
    scene.world.unlink(scene.a, scene.b)
    scene.cheat.say(scene.c, forgeries.notes(forgeries.typing("forged\n", [first], actor)))
    scene.world.settle()
    scene.world.link(scene.a, scene.b)
    scene.ends_with()
    assert "mine" in scene.c.notebook.text


def test_offers_of_entries_that_do_not_exist(scene):
    scene.answers_pulls()
    scene.say(wire.Mention([(chapter, bytes(32)) for chapter in range(1000)]))
    scene.ends_with(PeerFlaw.ENDLESS_SYNC)
