"""Before admission, ends that name different sittings show each other how the roster changed."""

from p2p_universalis.network.links.handler import Handler
from p2p_universalis.network.links.handshake import Handshake
from p2p_universalis.network.links.wire import Broken, FrameKind, Wire

MAX_CHAIN = 64 << 10


def differ(ours: bytes | None, theirs: bytes | None) -> bool:
    """Both ends ask this of the sittings that were named, so they agree on what comes next."""
    return bool(ours and theirs and ours != theirs)


def show(wire: Wire, session: Handshake, handler: Handler) -> None:
    wire.send(FrameKind.DATA, handler.chain_for(session.peer, session.sitting or b""))


async def take(wire: Wire, handler: Handler) -> None:
    kind, chain = await wire.read(MAX_CHAIN)
    if kind != FrameKind.DATA:
        raise Broken("no chain")
    handler.take_chain(chain)
