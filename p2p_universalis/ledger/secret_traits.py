"""The seal of a secret trait: a commitment for the table, and a box that its author can open.

A seal is `commitment ‖ nonce ‖ box`. The salt and the box's key come from the author's secret and
the nonce, so any copy of the game is enough to recover the words, and nobody else can guess them.
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.rules.limits import MAX_LABEL

_NONCE_BYTES = 32
_DIGEST_BYTES = 32
_PADDED_BYTES = 4 * MAX_LABEL  # the longest trait in UTF-8; none holds a zero byte
_ONLY_MESSAGE = bytes(12)  # the cipher's own nonce: each key closes one box


def commitment(seat: int, text: str, salt: bytes) -> bytes:
    """With the seat in it, a copy of a rival's seal can never be opened as one's own."""
    return sealing.digest("secret-trait", seat, text.encode(), salt)


def seal(identity: Identity, seat: int, text: str, node: bytes) -> bytes:
    """The nonce differs with the words, and with the `node` at which they are sealed."""
    nonce = identity.derive(b"trait-nonce/" + sealing.digest("secret-nonce", node, text.encode()))
    box = _cipher(identity, nonce).encrypt(
        _ONLY_MESSAGE, text.encode().ljust(_PADDED_BYTES, b"\0"), None
    )
    return commitment(seat, text, _salt(identity, nonce)) + nonce + box


def recall(identity: Identity, sealed: bytes) -> tuple[str, bytes] | None:
    """The words and the salt, unless another key made the seal."""
    nonce, box = sealed[_DIGEST_BYTES:][:_NONCE_BYTES], sealed[_DIGEST_BYTES + _NONCE_BYTES :]
    try:
        padded = _cipher(identity, nonce).decrypt(_ONLY_MESSAGE, box, None)
    except InvalidTag:
        return None
    return padded.rstrip(b"\0").decode(errors="replace"), _salt(identity, nonce)


def _cipher(identity: Identity, nonce: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(identity.derive(b"trait-key/" + nonce))


def _salt(identity: Identity, nonce: bytes) -> bytes:
    return identity.derive(b"trait-salt/" + nonce)


def for_the_table(
    action: rules.Action,
    state: rules.State,
    seat: int,
    identity: Identity,
    node: bytes,
) -> rules.Action | rules.Refusal:
    """What is played in place of an action as its author gave it. Most stand for themselves."""
    if isinstance(action, rules.Secret):
        if isinstance(refusal := rules.quote(state, seat, action), rules.Refusal):
            return refusal
        sealed = seal(identity, seat, action.text, node)
        return rules.SealTrait(action.component, sealed)
    if isinstance(action, rules.Unveil) and (secret := rules.unveiled_by(state, seat, action)):
        if (opening := recall(identity, secret.seal)) is None:
            return rules.Refusal(rules.Reason.SEALED_ELSEWHERE, "A5")
        return replace(action, trait=secret.id, text=opening[0], salt=opening[1])
    return action


def as_written(action: rules.Action, identity: Identity) -> rules.Action:
    """The reverse, for a move that is handed back to its author."""
    if isinstance(action, rules.SealTrait) and (opening := recall(identity, action.seal)):
        return rules.Secret(action.component, opening[0])
    if isinstance(action, rules.Unveil):
        return rules.Unveil(action.component, action.trait)
    return action


def check(state: rules.State, seat: int, action: rules.Action) -> None:
    """What the rules cannot see: that the words unveiled are the words sealed."""
    if isinstance(action, rules.Secret):
        raise BadEntry(Flaw.MALFORMED)
    if isinstance(action, rules.Unveil) and (secret := rules.unveiled_by(state, seat, action)):
        opened = commitment(seat, action.text, action.salt)
        if opened != secret.seal[:_DIGEST_BYTES]:
            raise BadEntry(Flaw.AGAINST_RULES, rules.Refusal(rules.Reason.BAD_SEAL, "A5"))
