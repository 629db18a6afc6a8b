"""The founding, which is the first entry of a game: making one, and checking one."""

import secrets
from collections.abc import Sequence

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.seats import FORMAT, SeatInfo
from p2p_universalis.table.audit import audit
from p2p_universalis.table.failures import Denial, Denied, NewerVersion, NotAllowed


def new_identity() -> Identity:
    return Identity(secrets.token_bytes(32))


def found(name: str, setup: rules.Setup, identity: Identity, format: int) -> SeatInfo:
    ruleset = rules.RULESETS[max(entries.FORMATS[format])]
    if isinstance(refusal := rules.new_game(setup, name, identity.card, ruleset), rules.Refusal):
        raise NotAllowed(refusal)
    signed = entries.found(identity, name, setup, format)
    lineage = Lineage((signed.id,))
    return SeatInfo(
        format=FORMAT, title=setup.title, name=name, founding=signed.raw, lineage=lineage
    )


def found_here(
    typed: Sequence[str], setup: rules.Setup, format: int = entries.NEWEST
) -> tuple[SeatInfo, list[Identity], list[rules.Action]]:
    """A game with every seat on this laptop, and the host's moves that start it."""
    names = [tidy_name(name) for name in typed] or [""]
    identities = [new_identity() for _ in names]
    info = found(names[0], setup, identities[0], format)
    info.local = True
    for place, name in enumerate(names):
        if taken := rules.look_alike(name, names[:place]):
            raise Denied(Denial.NAME_TAKEN, taken)
    guests = zip(names[1:], identities[1:], strict=True)
    opening: list[rules.Action] = [*(rules.Admit(n, i.card) for n, i in guests), rules.Start()]
    # Rehearsed on the rules alone, so that a refusal leaves no folder behind.
    state = rules.new_game(setup, names[0], b"")
    assert isinstance(state, rules.State)
    for action in opening:
        if isinstance(result := rules.apply(state, state.host, action), rules.Refusal):
            raise NotAllowed(result)
        state = result.state
    return info, identities, opening


def read_founding(raw: bytes, lineage: Lineage) -> entries.Founding | None:
    """None unless `raw` is the sound founding of `lineage`. Raises NewerVersion."""
    if not lineage.games:
        return None
    if bad := audit([raw], Lineage(lineage.games[:1])).bad:
        if bad.flaw is Flaw.OTHER_VERSION:
            raise NewerVersion
        return None
    entry = entries.read(raw).entry
    return entry if isinstance(entry, entries.Founding) else None
