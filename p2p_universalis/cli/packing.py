"""`universalis pack` and `unpack`."""

from pathlib import Path

from p2p_universalis.bundles import packing
from p2p_universalis.cli.output import reported, tell
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.words.bundle import still_there
from p2p_universalis.words.i18n import _


def pack(table: str | None, name: str | None, output: Path, as_json: bool) -> None:
    with reported(as_json):
        file, retired = packing.pack(seat := find_seat(table, name), output)
    text = _(
        "The seat of {name} in “{title}” is packed in {file}. Carry it to the other computer and "
        "run `universalis unpack` on it there. It holds your secret key, so give it to nobody. The "
        "game is no longer listed here; a spare copy lies in {folder}."
    ).format(name=seat.info.name, title=seat.info.title, file=file, folder=retired)
    tell(as_json, "packed", text, table=seat.id, me=seat.info.name, file=str(file))


def unpack(path: Path, as_json: bool) -> None:
    with reported(as_json):
        seat = packing.unpack(path)
    text = _(
        "The seat of {name} in “{title}” is now on this computer. Go on with `universalis resume`."
    )
    text = f"{text.format(name=seat.info.name, title=seat.info.title)} {still_there(path)}".strip()
    tell(as_json, "unpacked", text, table=seat.id, me=seat.info.name, folder=str(seat.folder))
