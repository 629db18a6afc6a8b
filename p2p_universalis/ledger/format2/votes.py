"""A seat's vote for a line of the tree, and its bytes. Votes are signed like entries."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from p2p_universalis.ledger import entries, sealing, signatures
from p2p_universalis.ledger.entries import Count, Digest
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import Identity

FORMAT = 2


class LineVote(
    msgspec.Struct,
    frozen=True,
    tag_field="kind",
    tag="vote",
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    """It backs the nodes from `base` down to `head`."""

    universalis: int
    author: Digest
    game: Digest
    sitting: Digest
    epoch: Count
    base: Digest
    head: Digest
    base_epoch: Count | None = None
    """The epoch in which the base is certified; none if the base is the sitting's root."""
    seen: Digest | None = None
    """The deepest node that the author has seen certified in this epoch."""
    roster: Digest | None = None
    """If the head changes the roster: the new one, as `roster_digest` gives it."""


class SignedVote(NamedTuple):
    id: bytes
    vote: LineVote
    raw: bytes


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(LineVote).decode


def sign(vote: LineVote, identity: Identity) -> SignedVote:
    body = _encode(vote)
    raw = body + identity.signer.sign(body)
    return SignedVote(entries.entry_id(raw), vote, raw)


def is_vote(raw: bytes) -> bool:
    """Tells votes from entries, where a file holds both."""
    return raw.startswith(b'{"kind":"vote",')


def read(raw: bytes) -> SignedVote:
    """Decode a vote, leaving its signature to `check_signature`."""
    if len(raw) > entries.MAX_VOTE_BYTES:
        raise BadEntry(Flaw.TOO_LARGE)
    body = raw[: -signatures.SIGNATURE_BYTES]
    try:
        vote = _decode(body)
    except (ValueError, RecursionError) as error:
        raise BadEntry(Flaw.MALFORMED) from error
    if vote.universalis != FORMAT or _encode(vote) != body:
        raise BadEntry(Flaw.MALFORMED)
    return SignedVote(entries.entry_id(raw), vote, raw)


def check_signature(signed: SignedVote) -> None:
    if not signatures.is_signed_by(signed.vote.author, signed.raw):
        raise BadEntry(Flaw.FORGED)


def roster_digest(keys: Iterable[bytes]) -> bytes:
    return sealing.digest("roster", *sorted(keys))


def is_majority(count: int, voters: int) -> bool:
    return 2 * count > voters


def is_half(count: int, voters: int) -> bool:
    return 2 * count >= voters
