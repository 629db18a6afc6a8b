"""What differs between the formats of the ledger. A game keeps its format for ever."""

from collections.abc import Callable
from typing import Protocol

from p2p_universalis import rules
from p2p_universalis.ledger.rounds import BallotBox, SealedRound
from p2p_universalis.ledger.tree import Node, Sitting


class Format(Protocol):
    """How a table agrees on one line of the tree, and how it keeps bids secret meanwhile."""

    rewinds: bool
    """Whether settled moves can be taken back, so that the player must be asked."""

    def grown(self, node: Node, before: rules.State, after: rules.State) -> None:
        """A node has joined the tree."""

    def named(self, node: Node, author: bytes) -> None:
        """An entry of the story has made this node, or was made at it."""

    def tip(self, anchor: Node) -> Node:
        """The end of the story that passes through `anchor`."""

    def settled(self, tip: Node) -> int:
        """The depth down to which the story that ends at `tip` is no longer provisional."""

    def unconfirmed(self, tip: Node) -> list[bytes]:
        """The keys with a say in `tip` that are not known to have confirmed it."""

    def roster(self, tip: Node) -> Sitting:
        """The sitting whose seats may read the game."""

    def auction(
        self, node: Node, state: rules.State, round: rules.Round, box: BallotBox
    ) -> SealedRound:
        """The auction that is open after `node`."""

    def auction_key(self, node: Node, scene: int) -> bytes:
        """The key under which bids for a scene are sealed after `node`."""

    def may_reveal(self, tip: Node, round: rules.Round) -> bool:
        """Whether the story is firm enough for an honest seat to open its secret."""

    def may_disclose(self, tip: Node) -> bool:
        """The same, for a bid that was withheld, or is to be sealed again."""

    def first_hidden(self, tip: Node, shown: Callable[[Node], bool]) -> Node | None:
        """The first node on the way to `tip` that may not be shown yet."""
