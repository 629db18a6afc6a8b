"""The signed entries of a game, and their bytes: canonical JSON, then an Ed25519 signature."""

import hashlib
import re
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import CARD_BYTES, Identity, mailbox_of
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES, is_signed_by

# Which actions exist depends on the format, so a move is generic; `kinds` fills it in.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    A = TypeVar("A", default=rules.Action, covariant=True)
else:
    from typing import TypeVar

    A = TypeVar("A")

FORMATS = {1: (1,), 2: (2,)}
"""Each format of the ledger, with the versions of the rules that it can be played under."""
NEWEST = max(FORMATS)
MAX_ENTRY_BYTES = 64 * 1024
MAX_VOTE_BYTES = 1024
MAX_TALK = 2000
CHAPTER_DEPTH = 64

Digest = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Digests = Annotated[tuple[Digest, ...], msgspec.Meta(max_length=32)]
Card = Annotated[bytes, msgspec.Meta(min_length=CARD_BYTES, max_length=CARD_BYTES)]
FormatNumber = Annotated[int, msgspec.Meta(ge=1, le=9999)]
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class _Signed(
    msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True, omit_defaults=True
):
    universalis: int
    author: Digest


class Founding(_Signed, tag="founding", frozen=True):
    """The root of the tree. Its id is the id of the game."""

    rules_version: int
    setup: rules.Setup
    name: str
    mailbox: Digest


class _Placed(_Signed, frozen=True):
    game: Digest
    at: Digest
    depth: Count


class Move(_Placed, Generic[A], tag="move", frozen=True):
    """An action, judged against the state at `at`. `again` names a lost move that it repeats."""

    action: A
    again: Digest | None = None


class Upgrade(_Placed, tag="upgrade", frozen=True):
    """The host starts a game of format 2 from a lobby of format 1, which any program could join."""

    rules_version: int


class Ack(_Placed, tag="ack", frozen=True):
    """The author's story reaches `at`. Format 1 only."""


class Commit(_Placed, tag="commit", frozen=True):
    round: Digest
    digest: Digest


class Reveal(_Placed, tag="reveal", frozen=True):
    """Opens the author's commit. It names the commits, and for a lead the reveals, held first."""

    round: Digest
    value: Count
    salt: Digest
    commits: Digests
    after: Digests = ()


class Ballot(_Placed, tag="ballot", frozen=True):
    """A vote or the faces of real dice, cast in the open."""

    round: Digest
    action: rules.ActionV1


class Close(_Placed, tag="close", frozen=True):
    """Evidence that a round is decided. All closes with one result make one node."""

    round: Digest
    evidence: Digests


class Talk(_Placed, tag="talk", frozen=True):
    """Table talk. `heard` counts the remarks that the author held, which orders the replies."""

    heard: Count
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TALK)]


class Watch(_Placed, tag="watch", frozen=True):
    """The author lets a spectator read the game for as long as the author has a seat."""

    card: Card
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=100)]


class Ask(_Placed, tag="ask", frozen=True):
    """Format 2: the author may have forgotten votes, and asks the others for those they hold."""

    nonce: Digest


class AskAnswer(_Placed, tag="answer", frozen=True):
    """The latest votes of the key `to` that the author holds, in the sitting where it votes."""

    to: Digest
    nonce: Digest
    sitting: Digest
    votes: Annotated[tuple[bytes, ...], msgspec.Meta(max_length=4)]


Placed = Move | Upgrade | Ack | Commit | Reveal | Ballot | Close | Talk | Watch | Ask | AskAnswer
Entry = Founding | Placed
_IN_EVERY_FORMAT = Founding | Commit | Reveal | Ballot | Close | Talk | Watch
_ONLY_IN: dict[int, Any] = {1: Ack, 2: Upgrade | Ask | AskAnswer}

_UNKNOWN_TAG = re.compile(r"Invalid value '.*' - at `\$(\.kind|.*\.do)`", re.DOTALL)
_encode = msgspec.json.Encoder().encode
_pack = msgspec.msgpack.Encoder().encode
_FORMAT = re.compile(rb'\{"kind":"[a-z]{1,20}","universalis":([0-9]{1,9}),')


class Signed(NamedTuple):
    id: bytes
    entry: Entry
    raw: bytes

    @property
    def chapter(self) -> int:
        return 0 if isinstance(self.entry, Founding) else self.entry.depth // CHAPTER_DEPTH


def entry_id(raw: bytes) -> bytes:
    return hashlib.sha256(raw[:-SIGNATURE_BYTES]).digest()


def sign(entry: Entry, identity: Identity) -> Signed:
    body = _encode(entry)
    raw = body + identity.signer.sign(body)
    return Signed(entry_id(raw), entry, raw)


def found(identity: Identity, name: str, setup: rules.Setup, format: int = 1) -> Signed:
    mailbox, rules_version = mailbox_of(identity.card), max(FORMATS[format])
    return sign(Founding(format, identity.key, rules_version, setup, name, mailbox), identity)


def kinds(format: int) -> Any:
    """The type by which msgspec decodes the entries of one format, and no others."""
    move: Any = Move
    actions = rules.RULESETS[max(FORMATS[format])].actions
    return _IN_EVERY_FORMAT | _ONLY_IN[format] | move[actions]


def read(raw: bytes) -> Signed:
    """Decode an entry, leaving its signature to `check_signature`."""
    if len(raw) > MAX_ENTRY_BYTES:
        raise BadEntry(Flaw.TOO_LARGE)
    body = raw[:-SIGNATURE_BYTES]
    format = int(claimed[1]) if (claimed := _FORMAT.match(body)) else 1
    try:
        entry: Entry = _decoder(format if format in FORMATS else 1).decode(body)
        # One spelling for each entry, so that no two parsers can read the same bytes differently.
        canonical = _encode(entry) == body
        _pack(entry)  # JSON has integers of any size, but the cache holds only 64 bits.
    except (ValueError, RecursionError, OverflowError) as error:
        raise _unreadable(raw, error) from error
    if entry.universalis not in FORMATS:
        raise BadEntry(Flaw.OTHER_VERSION)
    if not canonical:
        raise BadEntry(Flaw.MALFORMED)
    return Signed(entry_id(raw), entry, raw)


def check_signature(signed: Signed) -> None:
    if not is_signed_by(signed.entry.author, signed.raw):
        raise BadEntry(Flaw.FORGED)


@cache
def _decoder(format: int) -> msgspec.json.Decoder[Entry]:
    return msgspec.json.Decoder(kinds(format))


class _AnyVersion(msgspec.Struct):
    """What the entries of every format begin with."""

    universalis: int
    author: bytes = b""


def _unreadable(raw: bytes, error: Exception) -> BadEntry:
    try:
        entry = msgspec.json.decode(raw[:-SIGNATURE_BYTES], type=_AnyVersion)
    except (ValueError, RecursionError):
        return BadEntry(Flaw.MALFORMED)
    if entry.universalis not in FORMATS:
        return BadEntry(Flaw.OTHER_VERSION)
    # A kind or an action that we have never heard of, truly signed, is a later program's.
    unknown = bool(_UNKNOWN_TAG.fullmatch(str(error))) and is_signed_by(entry.author, raw)
    return BadEntry(Flaw.MALFORMED, newer=unknown)
