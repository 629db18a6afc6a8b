"""What differs between the formats of the ledger. A game keeps its format for ever."""

from typing import Protocol

from p2p_universalis import rules
from p2p_universalis.ledger.rounds import SealedRound
from p2p_universalis.ledger.tree import Node


class Format(Protocol):
    """How a table agrees on one line of the tree, and how it keeps bids secret meanwhile."""

    version: int
    auctions: type[SealedRound]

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

    def auction_key(self, node: Node, scene: int) -> bytes:
        """The key under which bids for a scene are sealed after `node`."""

    def may_reveal(self, tip: Node, round: rules.Round) -> bool:
        """Whether the story is firm enough for an honest seat to open its secret."""
