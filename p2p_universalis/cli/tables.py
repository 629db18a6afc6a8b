"""`universalis tables`."""

from typing import TYPE_CHECKING

from p2p_universalis.cli.output import AsJson, complain, say, tell
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.table.home import SavedSeat


def tables(as_json: AsJson = False) -> None:
    from p2p_universalis.table.home import saved_seats, unreadable_seats

    seats, unreadable = saved_seats(), unreadable_seats()
    for seat in seats:
        papers = seat.papers
        tell(
            as_json,
            "table",
            describe(seat) if as_json else f"{describe(seat)}\n    {seat.folder}",
            table=seat.id,
            title=papers.title,
            me=papers.name,
            players=papers.players,
            scene=papers.scene,
            moves=papers.moves,
            ended=papers.ended,
            branch=papers.is_branch,
            folder=str(seat.folder),
        )
    for trouble in unreadable:
        complain(trouble, as_json=as_json)
    if not (seats or unreadable or as_json):
        say(_("There is no saved game on this computer. Host or join one first."))


def describe(seat: "SavedSeat") -> str:
    from p2p_universalis.words.terms import titled

    papers = seat.papers
    reached = _("at scene {number}") if papers.scene else _("before the first scene")
    text = _("“{title}”, {id}, as {name}, {reached}. At the table: {names}.").format(
        title=papers.title,
        id=seat.id,
        name=papers.name,
        reached=_("played to its end") if papers.ended else reached.format(number=papers.scene),
        names=", ".join(papers.players),
    )
    return titled(text, papers.is_branch)
