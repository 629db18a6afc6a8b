"""The notebook of a format 2 game: every change is signed, and each author has a share."""

import hashlib

import pytest

from p2p_universalis.replica import limits, notebook, signed_notes, wire
from p2p_universalis.replica.changes import ByteReader, read_message
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.replica.notebook import NotebookFull

from .forgeries import notes, typing
from .world import GAME, Player, Stranger, World


class Scene:
    """Ann, Ben and Cyd in a row, and Eve, who has a seat and a modified program."""

    def __init__(self):
        self.world = world = World()
        self.honest = self.ann, self.ben, self.cyd = [world.player(name) for name in "abc"]
        self.eve, self.cheat = Player(world, "eve"), Stranger(world)
        world.link(self.ann, self.ben)
        world.link(self.ben, self.cyd)

    def start(self, *players):
        for player in players or self.honest:
            player.sees_seated(*self.honest, self.eve)
        self.world.settle()
        return self

    def type(self, player, text):
        player.notebook.splice(len(player.notebook.text), 0, text)
        self.world.settle()

    def say(self, to, *stored, purpose=wire.NotesPurpose.FRESH):
        self.world.link(self.cheat, to)
        frame = wire.Notes(purpose, signed_notes.write_signed(stored), signed=True)
        self.cheat.say(to, wire.encode(frame))
        self.world.settle()

    @property
    def texts(self):
        return [player.notebook.text for player in self.honest]


def change_by(player, text, history=(), serial=b"000000", **where):
    return typing(text, history, player.identity.key[:10] + serial, **where)


def signed(player, text, game=GAME, **more):
    return signed_notes.sign(change_by(player, text, **more), game, player.identity)


@pytest.fixture
def scene():
    return Scene().start()


def test_every_change_travels_with_its_authors_signature(scene):
    scene.type(scene.ann, "Маяк ")
    scene.ann.restart()
    scene.type(scene.ann, "and ")
    scene.world.link(scene.ann, scene.ben)
    scene.world.settle()
    scene.type(scene.ben, "harbour")
    assert scene.texts == ["Маяк and harbour"] * 3

    # Read as protocol/replica.md says, from the laptop that wrote none of it.
    reader = ByteReader(scene.cyd.notebook.export())
    assert reader.take(2) == b"\x53\3"
    trailers = [(reader.take(32), reader.take(64)) for _ in range(3)]
    changes = read_message(reader.take(reader.left), 3)[1]
    authors = scene.ann, scene.ann, scene.ben
    for author, (key, signature), change in zip(authors, trailers, changes, strict=True):
        assert key == author.identity.key
        statement = b"universalis/note/2\0" + GAME + hashlib.sha256(change[8:]).digest()
        author.identity.signer.public_key().verify(signature, statement)

    by_file = scene.world.player("by file")
    by_file.sees_seated(*scene.honest)
    by_file.notebook.merge(scene.cyd.notebook.export())
    scene.world.settle()
    assert by_file.notebook.export() == scene.cyd.notebook.export()


FORGERIES = {
    "in another's name": lambda s: (
        change_by(s.ann, "x") + s.ann.identity.key + signed(s.eve, "x")[-64:]
    ),
    "under another's actor": lambda s: signed_notes.sign(
        change_by(s.ann, "x"), GAME, s.eve.identity
    ),
    "from another game": lambda s: signed(s.ann, "x", game=b"h" * 32),
    "with another change's signature": lambda s: change_by(s.ann, "x") + signed(s.ann, "y")[-96:],
    "left for its author to sign": lambda s: change_by(s.ben, "x") + s.ben.identity.key + bytes(64),
}


@pytest.mark.parametrize("forge", FORGERIES.values(), ids=FORGERIES)
def test_a_forged_change_is_refused_and_never_relayed(scene, forge):
    scene.say(scene.ben, forge(scene))
    assert scene.ben.flaws == [("cheat", PeerFlaw.FORGED_NOTE)]
    taken = []
    scene.ben.notebook.merge(signed_notes.write_signed([forge(scene)]), taken.append)
    scene.world.settle()
    assert taken == [False]
    assert [player.store.notes() for player in scene.honest] == [[], [], []]
    scene.say(scene.ben, signed(scene.eve, "her own"))
    assert scene.texts == ["her own"] * 3


def test_an_unsigned_change_is_not_taken(scene):
    scene.world.link(scene.cheat, scene.ben)
    scene.cheat.say(scene.ben, notes(typing("by link")))
    scene.ben.notebook.merge(wire.decode(notes(typing("by file"))).message)
    scene.world.settle()
    assert scene.texts == [""] * 3


def test_a_change_waits_until_its_author_is_known_to_have_a_seat(scene):
    dan = Player(scene.world, "dan")
    scene.ann.sees_seated(*scene.honest, dan)
    scene.say(scene.ann, signed(dan, "hello"))
    assert (scene.texts, scene.ben.flaws) == (["hello", "", ""], [])
    scene.ben.sees_seated(*scene.honest, dan)
    scene.world.settle()
    assert scene.texts == ["hello", "hello", ""]


def test_one_seat_cannot_use_up_the_others_room(scene, monkeypatch):
    for name, value in {"AUTHOR_OPS": 100, "AUTHOR_TYPING_OPS": 80, "NOTE_CHARACTERS": 50}.items():
        monkeypatch.setattr(limits, name, value)
    for serial in range(9):
        scene.say(scene.ben, signed(scene.eve, "e" * 50, serial=b"%06d" % serial))
    assert scene.texts == ["e" * 100] * 3
    for player in scene.honest:
        scene.type(player, player.name * 50)
        with pytest.raises(NotebookFull):
            scene.type(player, "!")
    assert scene.texts == ["e" * 100 + "a" * 50 + "b" * 50 + "c" * 50] * 3
    scene.ben.notebook.splice(100, 10, "")
    scene.world.settle()
    scene.ann.restart()
    scene.world.settle()
    assert [player.notebook.characters for player in scene.honest] == [40, 50, 50]


def test_one_seat_cannot_use_up_the_actors(scene, monkeypatch):
    monkeypatch.setattr(limits, "AUTHOR_ACTORS", 2)
    scene.say(scene.ben, *(signed(scene.eve, "e", serial=b"%06d" % n) for n in range(8)))
    scene.type(scene.ann, "a")
    assert scene.texts == ["eea"] * 3


def test_a_seat_that_signs_two_histories_costs_the_others_no_text_and_no_room(scene):
    rivals = [signed(scene.eve, text) for text in ("one lie\n", "another\n")]
    winner, loser = sorted(rivals, key=lambda each: hashlib.sha256(each[8:-96]).digest())
    scene.say(scene.ben, loser)
    scene.type(scene.ann, "my words")
    scene.say(scene.ben, winner, purpose=wire.NotesPurpose.DISPUTE)
    scene.world.assert_agreed()
    assert winner in scene.cyd.store.notes() and loser not in scene.cyd.store.notes()
    assert scene.cyd.notebook.text.count("my words") == 1
    assert [player.notebook.characters for player in scene.honest] == [len("\nmy words"), 0, 0]


def test_a_history_larger_than_a_frame_arrives(scene, monkeypatch):
    monkeypatch.setattr(notebook, "_PART_BYTES", 100)
    scene.type(scene.ann, "long " * 100)
    assert scene.texts == ["long " * 100] * 3
    monkeypatch.setattr(limits, "SIGNED_NOTES_BYTES", 1000)
    scene.world.link(scene.cheat, scene.ben)
    for _ in range(2):
        part = wire.Notes(wire.NotesPurpose.FRESH, bytes(600), signed=True, more=True)
        scene.cheat.say(scene.ben, wire.encode(part))
    scene.world.settle()
    assert scene.ben.flaws == [("cheat", PeerFlaw.OVERSIZED)]


@pytest.mark.parametrize("order", ["abc", "cba", "bac"])
def test_the_lobbys_text_survives_the_start_once(order):
    scene = Scene()
    scene.type(scene.ann, "Pirates\n")
    scene.type(scene.cyd, "No gore\n")
    scene.world.unlink(scene.ben, scene.cyd)
    scene.type(scene.cyd, "typed apart\n")
    scene.world.link(scene.ben, scene.cyd)
    for name in order:
        scene.honest["abc".index(name)].sees_seated(*scene.honest)
        scene.world.clock.run(0)
    scene.ben.restart()
    scene.world.mesh(*scene.honest)
    scene.world.settle()
    scene.world.assert_agreed()
    assert scene.ann.notebook.text.split() == ["Pirates", "No", "gore", "typed", "apart"]
    assert all(signed_notes.is_genuine(stored, GAME) for stored in scene.ben.store.notes())


def test_the_lobbys_text_survives_a_starter_who_vanishes_and_a_full_disk():
    scene = Scene()
    scene.world.unlink(scene.ben, scene.cyd)
    scene.type(scene.ann, "Pirates\n")
    scene.world.unlink(scene.ann, scene.ben)
    scene.ben.notebook.splice(8, 0, "last keys")
    scene.ben.store.full = True
    scene.ben.sees_seated(*scene.honest)
    scene.world.clock.run(5)
    assert scene.ben.notebook.text == "Pirates\nlast keys"
    scene.ben.store.full = False
    scene.world.link(scene.ben, scene.cyd)
    scene.start(scene.cyd)
    assert scene.texts[1:] == ["Pirates\nlast keys"] * 2


def test_text_typed_before_a_seat_is_settled_is_kept_until_it_is(scene):
    dan = scene.world.player("dan")
    dan.sees_seated(*scene.honest)
    scene.world.link(dan, scene.ann)
    scene.world.settle()
    scene.type(dan, "early")
    assert scene.texts == [""] * 3
    for player in scene.world.players:
        player.sees_seated(*scene.honest, dan)
    scene.world.settle()
    assert scene.texts == ["early"] * 3
