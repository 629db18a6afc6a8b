"""Playing with no network: the game travels as one encrypted file (protocol/bundles.md).

A newcomer `ask`s; a player does `read_request`, compares check words and may `admit`. From then on
players `write` bundles, and merge them by `import_into` an open game or by `import_file`.
A session that is told to `watch` a folder does both by itself.
"""

from p2p_universalis.bundles.envelope import is_bundle
from p2p_universalis.bundles.failures import BadFile, FileFlaw, NoFolder
from p2p_universalis.bundles.folder_joining import join_through
from p2p_universalis.bundles.receiving import Imported, import_file, import_into, opened
from p2p_universalis.bundles.requests import SeatRequest, ask, is_request, read_request
from p2p_universalis.bundles.seating import Admission, admit, reclaims
from p2p_universalis.bundles.sending import SUFFIX, Handover, handover, suggested_name, write
from p2p_universalis.bundles.watched_folder import check_folder, resume_watching, watch, watched

__all__ = [
    "SUFFIX",
    "Admission",
    "BadFile",
    "FileFlaw",
    "Handover",
    "Imported",
    "NoFolder",
    "SeatRequest",
    "admit",
    "ask",
    "check_folder",
    "handover",
    "import_file",
    "import_into",
    "is_bundle",
    "is_request",
    "join_through",
    "opened",
    "read_request",
    "reclaims",
    "resume_watching",
    "suggested_name",
    "watch",
    "watched",
    "write",
]
