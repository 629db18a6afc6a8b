"""Where peers were last known to listen."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from p2p_universalis.network.addresses import Address, hearsay
from p2p_universalis.network.links.messages import AddressGossip, Whereabouts

MAX_PEERS = 96
MAX_ADDRESSES = 8  # For each peer, first-hand; as many again from others.


class AddressBook:
    """What others say of a peer never displaces what it said or showed itself."""

    def __init__(self, known: Mapping[bytes, Sequence[Address]]) -> None:
        self._own: dict[bytes, list[Address]] = {}
        self._heard: dict[bytes, list[Address]] = {}
        for peer, stored in known.items():
            addresses = [Address(*address) for address in stored]
            _prepend(self._own, peer, addresses[:MAX_ADDRESSES])
            _prepend(self._heard, peer, addresses[MAX_ADDRESSES:])

    def addresses(self, peer: bytes) -> list[Address]:
        return list(dict.fromkeys(self._own.get(peer, []) + self._heard.get(peer, [])))

    def known(self, peers: Iterable[bytes]) -> dict[bytes, list[Address]]:
        return {peer: addresses for peer in peers if (addresses := self.addresses(peer))}

    def proved(self, peer: bytes, address: Address) -> None:
        """`peer` answered at `address`, so nobody else is there."""
        address = address.without_zone()
        for tier in (self._own, self._heard):
            for addresses in tier.values():
                if address in addresses:
                    addresses.remove(address)
        _prepend(self._own, peer, [address])

    def take(self, gossip: AddressGossip, sender: bytes, remote: str) -> bool:
        """Note gossip that came from the host `remote`. True if the sender itself has moved."""
        before = set(self._own.get(sender, []))
        for item in gossip.peers:
            told = [hearsay(host, port, remote) for host, port in item.addresses]
            _prepend(self._own if item.key == sender else self._heard, item.key, told)
        _prepend(self._own, sender, [hearsay(remote, gossip.port, remote)])
        return not before >= set(self._own.get(sender, []))

    def whereabouts(self, peers: Iterable[bytes]) -> list[Whereabouts]:
        """Only first-hand news is passed on, so stale addresses do not circle for ever."""
        return [Whereabouts(peer, list(self._own[peer])) for peer in peers if peer in self._own]

    def trim(self, keep: Collection[bytes]) -> None:
        """Strangers are kept while there is room: gossip may outrun the news of a new seat."""
        for tier in (self._own, self._heard):
            strangers = [peer for peer in tier if peer not in keep]
            for peer in strangers[: max(0, len(tier) - MAX_PEERS)]:
                del tier[peer]


def _prepend(
    tier: dict[bytes, list[Address]], peer: bytes, addresses: Iterable[Address | None]
) -> None:
    # Zones are dropped: interfaces are numbered anew after a reboot.
    fresh = [address.without_zone() for address in addresses if address]
    if merged := list(dict.fromkeys(fresh + tier.get(peer, []))):
        tier[peer] = merged[:MAX_ADDRESSES]
