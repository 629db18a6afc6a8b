"""What a mesh asks of, and tells to, the layer above it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from p2p_universalis.network.addresses import Address


class Handler(Protocol):
    """Called on the event loop. Any of these may call back into the mesh."""

    def peers(self) -> Collection[bytes]:
        """The keys admitted now; ours may be among them. Call `Mesh.review` when they change."""

    def format(self) -> int:
        """The format of the game. A program whose newest is lower gets no link."""

    def met(self, peer: bytes, format: int, /) -> None:
        """An admitted peer has proved its key, and named the newest format that it can play."""

    def sitting(self) -> bytes | None:
        """Names the last roster that is known to be final, if changes of it can be proved."""

    def chain_for(self, peer: bytes, sitting: bytes, /) -> bytes:
        """Proof of the changes since `sitting`, for a peer that may not be admitted."""

    def take_chain(self, chain: bytes, /) -> None:
        """What a peer's `chain_for` gave, or anything else. It may change `peers`."""

    def linked(self, peer: bytes, /) -> None:
        """A new link. Frames in flight on an earlier one may have been lost."""

    def unlinked(self, peer: bytes, /) -> None: ...

    def received(self, peer: bytes, frame: bytes, /) -> None: ...

    def turned_away(self, peer: bytes, /) -> None:
        """`peer` proved its key and does not admit us. We go on asking every second."""

    def learned(self, known: Mapping[bytes, Sequence[Address]], /) -> None:
        """Every admitted peer's addresses, to be stored in place of the last and given back."""

    def codes(self) -> Mapping[str, str]:
        """The codes that open this table now, by role. Their nameplates differ."""

    def answer_join(self, peer: bytes, role: str, payload: bytes, /) -> bytes | None:
        """`peer` proved the code of `role`. It asks again if the reply is lost.

        None means that its program is too old for this table.
        """
