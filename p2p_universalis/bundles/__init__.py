"""Playing with no network: the game travels as one encrypted file (protocol/bundles.md).

A newcomer `ask`s; a player does `read_request`, compares check words and may `admit`. From then on
players `write` bundles, and merge them by `import_into` an open game or by `import_file`.
"""

from p2p_universalis.bundles.envelope import is_bundle
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.bundles.receiving import Imported, import_file, import_into, opened
from p2p_universalis.bundles.requests import SeatRequest, ask, is_request, read_request
from p2p_universalis.bundles.seating import Admission, admit, reclaims
from p2p_universalis.bundles.sending import SUFFIX, Handover, handover, suggested_name, write

__all__ = [
    "SUFFIX",
    "Admission",
    "BadFile",
    "FileFlaw",
    "Handover",
    "Imported",
    "SeatRequest",
    "admit",
    "ask",
    "handover",
    "import_file",
    "import_into",
    "is_bundle",
    "is_request",
    "opened",
    "read_request",
    "reclaims",
    "suggested_name",
    "write",
]
