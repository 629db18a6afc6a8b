"""Checking signatures on a second core, ahead of the judging. The library lets go of the GIL."""

import re
from base64 import b64decode
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed

_CHUNK = 16
_AHEAD = 4096
_AUTHOR = re.compile(rb'"author":"([A-Za-z0-9+/]{43}=)"')
_helper = ThreadPoolExecutor(1, "signatures")


class Signatures:
    def __init__(self) -> None:
        self._ahead: OrderedDict[bytes, Future[dict[bytes, bytes]]] = OrderedDict()

    def precheck(self, raws: Sequence[bytes]) -> None:
        """These are likely to be checked soon, in this order."""
        for start in range(_CHUNK, len(raws), _CHUNK):  # The caller is sooner done with the first.
            chunk = raws[start : start + _CHUNK]
            self._ahead.update(dict.fromkeys(chunk, _helper.submit(_signers, chunk)))
        while len(self._ahead) > _AHEAD:
            self._ahead.popitem(last=False)[1].cancel()

    def check(self, signed: Signed) -> None:
        """As `entries.check_signature`."""
        chunk = self._ahead.pop(signed.raw, None)
        # A chunk that the helper has not begun is ours: waiting for it would leave a core idle.
        if chunk is None or chunk.cancel() or chunk.result().get(signed.raw) != signed.entry.author:
            entries.check_signature(signed)


def _signers(raws: Sequence[bytes]) -> dict[bytes, bytes]:
    """Who signed each, of those whose apparent author did. Decoding them would hold the GIL."""
    claims = ((raw, b64decode(found[1])) for raw in raws if (found := _AUTHOR.search(raw, 0, 128)))
    return {raw: author for raw, author in claims if entries.is_signed_by(author, raw)}
