"""`universalis tables`."""

from typing import TYPE_CHECKING

from p2p_universalis.cli.output import AsJson, complain, say, tell
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.storage.seats import SavedSeat


def tables(as_json: AsJson = False) -> None:
    from p2p_universalis.storage.seats import saved_seats, unreadable_seats

    seats, unreadable = saved_seats(), unreadable_seats()
    for seat in seats:
        info = seat.info
        tell(
            as_json,
            "table",
            describe(seat) if as_json else f"{describe(seat)}\n    {seat.folder}",
            table=seat.id,
            title=info.title,
            me=info.name,
            players=info.players,
            scene=info.scene,
            moves=info.moves,
            ended=info.ended,
            branch=info.is_branch,
            folder=str(seat.folder),
        )
    for failure in unreadable:
        complain(failure, as_json=as_json)
    if not (seats or unreadable or as_json):
        say(_("There is no saved game on this computer. Host or join one first."))


def describe(seat: "SavedSeat") -> str:
    from p2p_universalis.words.terms import titled

    info = seat.info
    reached = _("at scene {number}") if info.scene else _("before the first scene")
    text = _("“{title}”, {id}, as {name}, {reached}. At the table: {names}.").format(
        title=info.title,
        id=seat.id,
        name=info.name,
        reached=_("played to its end") if info.ended else reached.format(number=info.scene),
        names=", ".join(info.players),
    )
    return titled(text, info.is_branch)
