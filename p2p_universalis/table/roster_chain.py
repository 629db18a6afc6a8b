"""Changes of the roster that peers have proved and our ledger lacks."""

from itertools import chain, islice
from typing import Annotated

import msgspec

from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2.chain import ChangeProof, check, proofs_after
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.table.shown_story import ShownStory
from p2p_universalis.table.stored_ledger import StoredLedger

MAX_PROOFS = 8
"""At one meeting. Whoever is further behind gets the next ones on calling again."""
ShownChain = Annotated[list[ChangeProof], msgspec.Meta(max_length=MAX_PROOFS)]
_PROVEN = "proven"


class RosterChain:
    def __init__(self, stored: StoredLedger, shown: ShownStory) -> None:
        self._stored, self._shown = stored, shown
        saved = stored.store.setting(_PROVEN)
        self._proven = msgspec.json.decode(saved, type=list[ChangeProof]) if saved else []

    @property
    def sitting(self) -> bytes | None:
        """The root of the last sitting known to be final; None where votes settle nothing."""
        if not self._stored.ledger.votes_at(self._shown.tip):
            return None
        return ahead[-1].change if (ahead := self._ahead()) else self._shown.linking.root

    def rosters(self) -> list[frozenset[bytes]]:
        """The ledger's last final roster, then each that is proven to follow it."""
        proven = (frozenset(proof.keys) for proof in self._ahead())
        return [frozenset(self._shown.linking.seats), *proven]

    def show(self, peer: bytes, since: bytes) -> bytes:
        """The changes after the sitting `since`. A key that never had a place is shown none."""
        ledger, ours, ahead = self._stored.ledger, self._shown.linking, self._ahead()
        known = {key_of(spectator.card) for spectator in ledger.index.spectators}
        known.update(*self.rosters())
        theirs = ledger.tree.sittings.get(since)
        if theirs and theirs.start == ours.start and self.sitting:
            known.update(theirs.seats)
            following = chain(proofs_after(ledger.finality, since), ahead)
        else:
            following = chain(_from(ahead, since))
        proofs = list(islice(following, MAX_PROOFS))
        known.update(*(proof.keys for proof in proofs))
        return msgspec.json.encode(proofs if peer in known else [])

    def take(self, shown: bytes) -> bool:
        """Whether it proves anything new. A chain with any flaw proves nothing."""
        if (sitting := self.sitting) is None:
            return False
        game, voters = self._shown.linking.game, self.rosters()[-1]
        try:
            # Another peer may have shown us the first of them meanwhile.
            proofs = _from(msgspec.json.decode(shown, type=ShownChain), sitting)
            for proof in proofs:
                check(proof, game, sitting, voters)
                sitting, voters = proof.change, frozenset(proof.keys)
        except (BadEntry, ValueError, RecursionError):
            return False
        self._proven = self._ahead() + proofs
        return bool(proofs)

    def count_votes(self) -> None:
        """Hand their votes to the ledger: a key that they unseat can no longer send its own."""
        raws = [raw for proof in self._ahead() for raw in proof.votes]
        self._stored.receive_votes(raws, _PROVEN.encode())

    def save(self) -> None:
        """So that a key that is proven to be removed gets nothing after a restart either."""
        self._stored.store.set_setting(_PROVEN, msgspec.json.encode(self._proven))

    def _ahead(self) -> list[ChangeProof]:
        """None once the ledger has caught up, or has made another change final."""
        return _from(self._proven, self._shown.linking.root) if self._proven else []


def _from(proofs: list[ChangeProof], sitting: bytes) -> list[ChangeProof]:
    return next((proofs[n:] for n, proof in enumerate(proofs) if proof.sitting == sitting), [])
