"""A seat that may have forgotten votes asks the others, and each answers with those it holds."""

from collections.abc import Iterator

import msgspec

from p2p_universalis.ledger.archive import Archive, CachedMap
from p2p_universalis.ledger.entries import Ask, AskAnswer
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.format2 import votes

OPEN_ASKS = 4
"""How many of a key's latest questions are answered."""


class Reply(msgspec.Struct, array_like=True, frozen=True):
    sitting: bytes
    votes: tuple[bytes, ...]


class Asking:
    """`latest` holds each key's last nonces, and is saved by the caller."""

    def __init__(self, archive: Archive, latest: dict[bytes, list[bytes]]) -> None:
        self.replies: CachedMap[dict[bytes, Reply]] = CachedMap(archive, "ask", dict[bytes, Reply])
        self._latest = latest

    def file(self, entry: Ask | AskAnswer) -> None:
        if isinstance(entry, Ask):
            nonces = [*self._latest.get(entry.author, ()), entry.nonce]
            self._latest[entry.author] = list(dict.fromkeys(nonces))[-OPEN_ASKS:]
            return
        for signed in map(votes.read, entry.votes):
            if (signed.vote.author, signed.vote.sitting) != (entry.to, entry.sitting):
                raise BadEntry(Flaw.FALSE_VOTE)
            votes.check_signature(signed)
        replies = self.answers(entry.to, entry.nonce)
        replies.setdefault(entry.author, Reply(entry.sitting, entry.votes))
        self.replies.put(entry.to + entry.nonce, replies)

    def has_asked(self, key: bytes, nonce: bytes) -> bool:
        return nonce in self._latest.get(key, ())

    def answers(self, key: bytes, nonce: bytes) -> dict[bytes, Reply]:
        """By the key that answered."""
        return self.replies.get(key + nonce) or {}

    def unanswered_by(self, answering: bytes) -> Iterator[tuple[bytes, bytes]]:
        """The key and the nonce of each open question."""
        for key, nonces in self._latest.items():
            for nonce in nonces if key != answering else ():
                if answering not in self.answers(key, nonce):
                    yield key, nonce
