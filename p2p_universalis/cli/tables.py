"""`universalis tables`."""

from p2p_universalis.cli.output import AsJson, complain, say, tell
from p2p_universalis.words.i18n import _


def tables(as_json: AsJson = False) -> None:
    from p2p_universalis.present.game_lists import saved_game
    from p2p_universalis.storage.seats import saved_seats, unreadable_seats

    seats, unreadable = saved_seats(), unreadable_seats()
    for seat in seats:
        info, sentence = seat.info, saved_game(seat).sentence
        tell(
            as_json,
            "table",
            sentence if as_json else f"{sentence}\n    {seat.folder}",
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
