"""Laying a game's entries and votes out as a record."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from p2p_universalis import rules
from p2p_universalis.export.record import container
from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica import limits
from p2p_universalis.replica.changes import spell_entry_change
from p2p_universalis.table.public_part import PublicPart


def record(game: PublicPart) -> bytes:
    manifest = container.RecordManifest(game.lineage, len(game.entries), len(game.votes))
    documents = (*_documents(game.entries, game.closings), *_documents(game.votes, {}))
    return container.wrap([msgspec.json.encode(manifest), *documents])


def _documents(raws: Sequence[bytes], closings: Mapping[bytes, rules.Closing]) -> Iterator[bytes]:
    """Each document, followed by the results of its closes."""
    changes: list[bytes] = []
    results: dict[str, str] = {}
    size = 0
    for number, raw in enumerate(raws, 1):
        changes.append(spell_entry_change(raw))
        size += len(changes[-1])
        if closing := closings.get(id := entry_id(raw)):
            results[id.hex()] = msgspec.json.encode(closing).decode()
            size += len(results[id.hex()])
        if len(changes) == limits.PAGE_ENTRIES or size >= limits.PAGE_BYTES or number == len(raws):
            yield b"".join(changes)
            yield msgspec.json.encode(results)
            changes, results, size = [], {}, 0
