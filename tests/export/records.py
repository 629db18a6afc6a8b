"""Taking a record apart and putting it together again, as a forger would."""

import json
from base64 import b64decode, b64encode
from functools import cache

from automerge import core

from p2p_universalis import export
from p2p_universalis.export.record import container
from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica.changes import spell_entry_change, split_chunks
from tests.export.evening import Evening
from tests.ledger.desk import identities


@cache
def evening(format):
    """Shared by many tests, which must not play on."""
    return Evening(format).whole()


@cache
def record_of(format):
    return export.render(evening(format).table, "record")


def frames_of(record):
    frames, rest = [], record[26:-32]
    while rest:
        end = 4 + int.from_bytes(rest[:4])
        frames.append(rest[4:end])
        rest = rest[end:]
    return frames


class Parts:
    def __init__(self, record):
        manifest, *pairs = frames_of(record)
        self.manifest, self.raws, self.results = json.loads(manifest), [], {}
        for data, results in zip(pairs[::2], pairs[1::2], strict=True):
            document = core.Document.load(data)
            actors = (chunk[chunk.index(b"\0\x20", 10) + 2 :] for chunk in split_chunks(data, 1024))
            self.raws += [document.get(core.ROOT, actor[:32].hex())[0][1] for actor in actors]
            self.results |= json.loads(results)

    def of_kind(self, kind):
        return [raw for raw in self.raws if json.loads(raw[:-64])["kind"] == kind]

    def swap(self, old, new):
        assert old != new
        self.raws[self.raws.index(old)] = new

    def whole(self):
        """With the counts and the checksum put right."""
        votes = len(self.of_kind("vote"))
        manifest = self.manifest | {"entries": len(self.raws) - votes, "votes": votes}
        held = {entry_id(raw).hex() for raw in self.raws}
        results = {id: closing for id, closing in self.results.items() if id in held}
        document = b"".join(map(spell_entry_change, self.raws))
        return container.wrap(
            [json.dumps(manifest).encode(), document, json.dumps(results).encode()]
        )


def body(raw):
    return json.loads(raw[:-64])


def signed(fields, key):
    text = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
    return text + key.signer.sign(text)


def reworded(parts, keys):
    last = parts.of_kind("move")[-1]
    parts.swap(last, last.replace(b"Dawn.", b"Dusk."))


def with_a_false_signature_on_the_last(parts, keys):
    parts.swap(parts.raws[-1], parts.raws[-1][:-64] + parts.raws[0][-64:])


def without_a_move(parts, keys):
    parts.raws.remove(parts.of_kind("move")[5])


def with_a_move_by_a_stranger(parts, keys):
    (stranger,) = identities(1, first=9)
    last = parts.of_kind("move")[-1]
    forged = signed(body(last) | {"author": b64encode(stranger.key).decode()}, stranger)
    parts.raws.insert(parts.raws.index(last) + 1, forged)


def with_a_bid_that_its_owner_raised(parts, keys):
    reveal = parts.of_kind("reveal")[0]
    owner = next(key for key in keys if key.key == b64decode(body(reveal)["author"]))
    parts.raws.insert(parts.raws.index(reveal), signed(body(reveal) | {"value": 24}, owner))


def _restate(parts, kind, change):
    id, closing = next(pair for pair in parts.results.items() if json.loads(pair[1])["do"] == kind)
    change(changed := json.loads(closing))
    parts.results[id] = json.dumps(changed, separators=(",", ":"))


def with_another_bid_in_a_result(parts, keys):
    def change(closing):
        closing["bids"][0][1] += 1

    _restate(parts, "bids", change)


def with_another_die_in_a_result(parts, keys):
    def change(closing):
        faces = closing["throws"][-1][0][1]
        faces[0] += 1 if faces[0] % 5 else -1  # A success stays one, so the same side wins.

    _restate(parts, "thrown", change)


def with_a_lost_move_as_its_anchor(parts, keys):
    lost = next(raw for raw in parts.raws if b"Rain." in raw)
    parts.manifest["lineage"]["anchor"] = b64encode(entry_id(lost)).decode()


def forged(format, forgery):
    forgery(parts := Parts(record_of(format)), evening(format).keys)
    return parts.whole()
