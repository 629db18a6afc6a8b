"""`kit.json`: what makes a folder a kit, and the list of all that is in it."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from p2p_universalis.system import replace

MANIFEST = "kit.json"
PAGE = "index.html"

_MAX_BYTES = 1 << 20  # A full kit's manifest is under a tenth of this.

# A bare file name, so that no manifest can point outside its folder.
_WheelName = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.+!-]{0,200}\.whl\Z")]
_ArchiveName = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w-]{0,200}\.(zip|tar\.gz)\Z")]
_TargetKey = Annotated[str, msgspec.Meta(pattern=r"\A\w+-\w+-[\w.]+\Z")]


class NotAKit(Exception):
    """The folder has no manifest that this version can read."""


class Manifest(msgspec.Struct, frozen=True):
    format: Literal[1]
    version: str
    targets: dict[_TargetKey, list[_WheelName]]
    sha256: dict[_WheelName, str]
    downloads: dict[_ArchiveName, int] = {}  # With their sizes in bytes.

    def write(self, folder: Path) -> None:
        draft = folder / f"{MANIFEST}.part"
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(self)))
        replace(draft, folder / MANIFEST)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            with (folder / MANIFEST).open("rb") as file:
                return msgspec.json.decode(file.read(_MAX_BYTES), type=cls)
        except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
            raise NotAKit from error
