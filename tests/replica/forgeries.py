"""What a modified client might send. Each forgery is a frame for `Replica.received`."""

import hashlib
import zlib

from automerge.core import ROOT, Document, Message, ObjType, ScalarType, SyncState

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica import wire
from p2p_universalis.replica.changes import MAGIC, read_change, uleb, write_message
from p2p_universalis.replica.documents import entry_change
from p2p_universalis.replica.history import FIRST_CHANGE
from p2p_universalis.replica.host import PeerFlaw

ACTOR = b"a forger's actor"


def sleb(number):
    out = bytearray()
    while not -64 <= number < 64:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes([*out, number & 127])


def chunk(body, kind=1):
    rest = bytes([kind]) + uleb(len(body)) + body
    return MAGIC + hashlib.sha256(rest).digest()[:4] + rest


def body_of(change):
    return change[next(at for at in range(9, 20) if change[at] < 128) + 1 :]


def rebuilt(change, **fields):
    """`change` with some of its fields replaced, under a correct checksum."""
    parts = read_change(change)._replace(**fields)
    author, *others = (uleb(len(actor)) + actor for actor in parts.actors)
    columns = sorted(parts.columns.items())
    return chunk(
        b"".join(
            [uleb(len(parts.deps)), *parts.deps, author, uleb(parts.seq), uleb(parts.start_op)]
            + [b"\0\0", uleb(len(others)), *others, uleb(len(columns))]
            + [uleb(column) + uleb(len(data)) for column, data in columns]
            + [data for _, data in columns]
        )
    )


def change_on(history, edit, actor=ACTOR):
    """The change that `edit(transaction)` makes on top of `history`, by real Automerge."""
    document = Document(actor)
    document.receive_sync_message(SyncState(), Message.decode(write_message(history)))
    with document.transaction() as transaction:
        edit(transaction)
    return document.get_last_local_change().raw_bytes


def honest(raw):
    return entry_change(raw).raw_bytes


def push(chapter, *changes, reached=()):
    return wire.encode(wire.Push(chapter, list(reached), write_message(changes)))


def push_entries(chapter, *raws, reached=()):
    """A well-formed push of any entries at all."""
    return push(chapter, *map(honest, raws), reached=reached)


def deleting(raw):
    return change_on([honest(raw)], lambda t: t.delete(ROOT, entry_id(raw).hex()))


def overwriting(raw, *, blindly=False):
    key = entry_id(raw).hex()
    history = [] if blindly else [honest(raw)]
    return change_on(history, lambda t: t.put(ROOT, key, ScalarType.Bytes, b"x" * 100))


def reusing_actor(raw):
    """Another entry, as the first change of the actor that `raw` has."""
    return rebuilt(honest(b"x" + raw), actors=[entry_id(raw)])


def inflating(operations=50_000_000):
    """A hundred bytes that put a null under one key, millions of times."""
    run = sleb(operations)
    columns = {0x15: run + b"\1k", 0x34: uleb(operations), 0x42: run + b"\1"}
    columns |= {0x56: run + b"\0", 0x70: run + b"\0"}
    return rebuilt(honest(bytes(65)), actors=[ACTOR], columns=columns)


def deflated(size=20_000_000):
    packer = zlib.compressobj(1, wbits=-15)
    return chunk(packer.compress(bytes(size)) + packer.flush(), kind=2)


def chapter_forgeries(chapter, raw):
    """By name, frames that abuse a chapter holding `raw`, with the flaw that each must earn."""
    good = honest(raw)
    columns = read_change(good).columns
    return {
        "deleted key": (push(chapter, deleting(raw)), PeerFlaw.TAMPERED),
        "overwritten key": (push(chapter, overwriting(raw)), PeerFlaw.TAMPERED),
        "rival value": (push(chapter, overwriting(raw, blindly=True)), PeerFlaw.TAMPERED),
        "reused actor": (push(chapter, reusing_actor(raw)), PeerFlaw.REUSED_ACTOR),
        "skipped number": (push(chapter, rebuilt(good, seq=3)), PeerFlaw.REUSED_ACTOR),
        "inflating runs": (push(chapter, inflating()), PeerFlaw.INFLATED),
        "deflated": (push(chapter, deflated()), PeerFlaw.INFLATED),
        "flipped bit": (
            push(chapter, good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]),
            PeerFlaw.MALFORMED,
        ),
        "cut short": (push(chapter, chunk(body_of(good)[:-5])), PeerFlaw.MALFORMED),
        "broken column": (
            push(chapter, rebuilt(good, columns=columns | {0x34: b"\0\7"})),
            PeerFlaw.MALFORMED,
        ),
        "missing dependency": (push(chapter, rebuilt(good, deps=[bytes(32)])), PeerFlaw.MALFORMED),
        "whole document": (push(chapter, Document.load(good).save()), PeerFlaw.MALFORMED),
        "empty frame": (b"", PeerFlaw.MALFORMED),
        "forged entry": (push_entries(chapter, b"x" + raw), PeerFlaw.BAD_ENTRY),
        "huge entry": (push_entries(chapter, bytes(70_000)), PeerFlaw.OVERSIZED),
        "huge frame": (b"\4" + bytes(4 * 2**20), PeerFlaw.OVERSIZED),
    }


def notes(*changes, purpose=wire.NotesPurpose.FRESH):
    return wire.encode(wire.Notes(purpose, write_message(changes)))


def typing(text, history=(), actor=ACTOR, at=0, deleted=0):
    """A well-formed change of the notebook."""

    def edit(transaction):
        transaction.splice_text(transaction.get(ROOT, "text")[1], at, deleted, text)

    return change_on([FIRST_CHANGE, *history], edit, actor)


def notebook_forgeries():
    def on_text(edit):
        return notes(change_on([FIRST_CHANGE], lambda t: edit(t, t.get(ROOT, "text")[1])))

    good = typing("ab")
    flood = read_change(good).columns | {0x42: sleb(50_000_000) + b"\1"}
    return {
        "deleted text": (on_text(lambda t, _: t.delete(ROOT, "text")), PeerFlaw.TAMPERED),
        "replaced text": (
            on_text(lambda t, _: t.put_object(ROOT, "text", ObjType.Map)),
            PeerFlaw.TAMPERED,
        ),
        "nested object": (
            on_text(lambda t, text: t.insert_object(text, 0, ObjType.Map)),
            PeerFlaw.MALFORMED,
        ),
        "long character": (
            on_text(lambda t, text: t.insert(text, 0, ScalarType.Str, "ab")),
            PeerFlaw.MALFORMED,
        ),
        "inflating runs": (notes(rebuilt(good, columns=flood)), PeerFlaw.INFLATED),
        "deflated": (notes(deflated()), PeerFlaw.INFLATED),
        "reused actor": (notes(good, typing("cd")), PeerFlaw.REUSED_ACTOR),
    }


def endless_pages(step=1):
    """A function that answers any pull with an empty page and a promise of more."""

    def reply(frame):
        pull = wire.decode(frame)
        if isinstance(pull, wire.Pull):
            return wire.encode(
                wire.ChangePage(pull.serial, max(1, pull.start + step), write_message([]))
            )
        return None

    return reply
