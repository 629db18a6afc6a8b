"""What a table, its ledger and its files have to tell a player: the cause, then the next step."""

import errno
import os
from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from p2p_universalis import rules
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.storage import failures
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import STORE, SeatFailure
from p2p_universalis.table.failures import Denial, Denied, NewerVersion, NotAllowed, ProgramTooOld
from p2p_universalis.table.values import BranchOffer, News, Notice, Sealing, Standing, TableRefusal
from p2p_universalis.words import network, refusals, terms
from p2p_universalis.words.i18n import N_, _, ngettext
from p2p_universalis.words.lines import one_line

_REFUSALS = {
    TableRefusal.NO_SEAT: N_(
        "You have no seat at this table, so you can read but not play. To get one, join with the "
        "players' code and wait for their vote."
    ),
    TableRefusal.REWIND: N_(
        "The table's story has left yours. First accept its version, or branch and keep your own."
    ),
    TableRefusal.ROLL_PENDING: N_(
        "The dice have fallen, and are shown as soon as most players' programs have confirmed "
        "them. Play goes on then. If you play by file, pass it on."
    ),
    TableRefusal.DISK_FULL: N_(
        "That was not played, as it could not be saved. See to the disk, and try again."
    ),
    TableRefusal.DAMAGED: N_("The saved game is being repaired. Try again in a moment."),
    TableRefusal.TOO_LONG: N_("That is too long for one remark. Send it in shorter parts."),
    TableRefusal.BIDS_REVEALED: N_(
        "Bids for the next scene are already revealed, so the last scene can no longer be "
        "challenged (D1). Change its facts at their usual price."
    ),
    TableRefusal.BID_STANDS: N_(
        "Your sealed bid for the next scene still stands, and this would leave you too few coins "
        "to pay it. Choose something cheaper."
    ),
    TableRefusal.NOT_BY_HAND: N_(
        "The program does this by itself. To seat someone, give them the table's code."
    ),
}

_DENIALS = {
    Denial.NAME_TAKEN: N_(
        "This table already has a player called {name}, and the two names would be confused. "
        "Choose another name."
    ),
    Denial.BAD_NAME: N_("The table cannot take that name. Use 1 to 40 ordinary characters."),
    Denial.FULL: N_("All 12 seats at this table are taken. Ask a player for a spectator's code."),
    Denial.DISMISSED: N_(
        "You no longer have a seat at this table. Talk to the players before you ask again."
    ),
    Denial.ENDED: N_("This game has ended. To read it, ask a player for a spectator's code."),
    Denial.BUSY: N_(
        "The table cannot do that just now. Try again in a moment; before the game starts, only "
        "the host seats people."
    ),
    Denial.GARBLED: N_(
        "The two programs do not understand each other. Install the same version on both computers."
    ),
}

_NEWS = {
    News.MISCONDUCT: N_(
        "The program of {name} {fault}. It was ignored, and your game is intact. If this goes on, "
        "ask them to reinstall it, or vote to remove them."
    ),
    News.DISK_FULL: N_(
        "The game cannot be saved: {detail}. It is paused here, and goes on by itself once its "
        "disk is connected, has room and may be written to. Nothing accepted is lost."
    ),
    News.PAGE_ERROR: N_(
        "The page for phones made an error. A report of it, with nothing secret in it, is in "
        "{detail}"
    ),
    News.STORE_LOST: N_(
        "The file of the saved game was empty or missing. You keep your seat, and the story comes "
        "back from the other players when you connect or import their file."
    ),
    News.STORE_SET_ASIDE: N_(
        "The saved game was damaged and is kept as {detail}. What could be read is back, and the "
        "rest comes from the other players when you connect or import their file."
    ),
    News.REPLAYED: N_("Another move got there first, so your narration now follows it."),
    News.RETURNED: N_(
        "Another move got there first. Yours cost nothing and is handed back: "
        "play it again if it still fits."
    ),
    News.RECOVERING: N_(
        "This seat comes from a backup or from another computer. You can play at once, and your "
        "program helps to settle moves again when it has heard from all the other players. If one "
        "is gone for good, vote to remove them, or join again with the code and your name."
    ),
    News.OPEN_TWICE: N_(
        "Your seat is being played on another computer too, so this one no longer helps to settle "
        "moves. Close the game on both, and open it again on just one."
    ),
    News.TWO_STARTS: N_(
        "{name} has started this game twice, as happens after restoring a backup. Compare your "
        "stories. If they stay different, agree on one: the others join it with its code."
    ),
    News.SIGNED_BOTH: N_(
        "Two rival versions of the story were both signed with the key of {name}. A seat that is "
        "open on two computers can do that. Your story is intact; if it happens again, vote to "
        "move that seat to one computer."
    ),
    News.FORK: N_(
        "The table has split between two stories that were both signed with the key of {name}. "
        "Yours stays as it is, but nothing more can be settled in it. To play on, /branch with "
        "those who want this story."
    ),
    News.OLDER_PLAYERS: N_(
        "Old version of the program: {name}. Update it before the start, or the game will have "
        "fewer kinds of move, and a settled move may be taken back."
    ),
    News.NO_OLDER_PLAYERS: N_(
        "Every player now has the new version, so the game will start in the new format."
    ),
    News.OLDER_SPECTATORS: N_(
        "These spectators must update the program to watch once the game starts: {name}."
    ),
    News.TOO_OLD: N_(
        "{name} cannot come in: their version of the program is too old for this table. Ask them "
        "to update it. With no internet, `universalis share` passes yours on."
    ),
    News.KNOCK: N_("{name} asks for a seat. The table votes on it as soon as the rules allow."),
    News.SPECTATOR: N_("{name} is now watching."),
    News.OTHER_VERSION: N_(
        "Another player has a different version of the game, so you cannot connect to them. "
        "Everyone should update to the latest."
    ),
    News.NEWER_VERSION: N_(
        "{name} has a newer version of the program, and yours cannot read all of their moves. "
        "Update yours to go on playing with them. Your game is intact."
    ),
    News.PHONE_CLAIM: N_(
        "Another phone asks for {name}'s seat. If it is theirs and shows {detail}, choose “Invite "
        "a phone”, or type /phones {detail}"
    ),
    News.FOLDER_READY: N_("The folder {detail} has your latest moves, and is kept up to date."),
    News.FOLDER_MISSING: N_(
        "The folder {detail} is not there. You can play on: your moves are kept, and go there when "
        "the stick or drive is back. If its name has changed, choose it again with /folder."
    ),
    News.FOLDER_FULL: N_(
        "There is no room in the folder {detail}, so your latest moves have not gone there. Free "
        "some, and they go by themselves."
    ),
    News.FOLDER_CLOSED: N_(
        "The folder {detail} cannot be read or written, so your latest moves have not gone there. "
        "Unlock the stick, or choose another folder with /folder."
    ),
    News.FOLDER_BAD_FILE: N_(
        "The file {detail} in the shared folder has been incomplete or unreadable for a minute, so "
        "you may lack someone's moves. Let the copy finish, or have them open the game again."
    ),
    News.FOLDER_TOO_NEW: N_(
        "The file {detail} in the shared folder is from a newer version of the program. If it is "
        "from your table, update yours."
    ),
    News.FOLDER_REQUEST: N_(
        "{name} asks for a seat through the shared folder. To answer, type /import."
    ),
}

# Each completes "The program of NAME ...".
_PEER_FLAWS = {
    PeerFlaw.MALFORMED: N_("sent data that cannot be read"),
    PeerFlaw.INFLATED: N_("sent data that would swell to fill the memory"),
    PeerFlaw.TAMPERED: N_("tried to erase or overwrite the record"),
    PeerFlaw.REUSED_ACTOR: N_("sent two different histories under one label"),
    PeerFlaw.BAD_ENTRY: N_("sent a forged or illegal move"),
    PeerFlaw.FORGED_NOTE: N_("sent a notebook edit under a forged signature"),
    PeerFlaw.ORPHANS: N_("sent many moves that follow from nothing in this game"),
    PeerFlaw.FLOOD: N_("sent far more than any game needs"),
    PeerFlaw.OVERSIZED: N_("sent a message that is too large"),
    PeerFlaw.ENDLESS_SYNC: N_("kept synchronising without ever finishing"),
}

_STANDINGS = {
    Standing.SEATED: N_("You have a seat at this table."),
    Standing.WATCHING: N_("You are watching: you can read everything, but not move or vote."),
    Standing.JOINING: N_(
        "The table has heard you. Wait for the game to arrive; if it has begun, the players first "
        "vote on your seat. A new player is seated between scenes."
    ),
    Standing.GONE: N_(
        "You no longer have a seat here: you left, were turned away, or the seat moved to another "
        "computer. You can still read and export the story so far."
    ),
}

_FLAWS = {
    Flaw.TOO_LARGE: N_("It is far too large."),
    Flaw.MALFORMED: N_("It is damaged, and cannot be read."),
    Flaw.OTHER_VERSION: N_("It was made by another version of the program. Update yours."),
    Flaw.FORGED: N_("It is not what its player made: it was changed later, or forged."),
    Flaw.OTHER_GAME: N_("It belongs to another game."),
    Flaw.NO_SEAT: N_("Its author had no seat at the table at that point."),
    Flaw.AGAINST_RULES: N_("The rules did not allow it at that point."),
    Flaw.NO_SUCH_ROUND: N_("It takes part in a bid, roll or vote that was not open."),
    Flaw.EARLY_REVEAL: N_("It reveals a bid or dice before everyone had sealed theirs."),
    Flaw.FALSE_REVEAL: N_("What it reveals is not what its author had sealed."),
    Flaw.FALSE_CLOSE: N_("It claims a result that the bids, dice or votes do not give."),
    Flaw.FALSE_VOTE: N_("It confirms the story on grounds that are not in the game."),
    Flaw.WEAK_KEY: N_("It makes a seat from which anyone at all could play."),
    Flaw.ORPHAN: N_("Something that came before it is missing."),
}

# The system's own words for these are always English.
_CAUSES = {
    os.strerror(errno.ENOSPC): N_("the disk is full"),
    os.strerror(errno.EROFS): N_("the disk can only be read"),
    os.strerror(errno.EACCES): N_("access is denied"),
}


def _cause(why: str) -> str:
    return _(_CAUSES[why]) if why in _CAUSES else why


def explain(what: object) -> str:
    """Words for anything that is refused, goes wrong or is worth a notice, from any layer."""
    match what:
        case rules.Refusal():
            return refusals.explain(what)
        case NetworkFailure():
            return network.explain(what)
        case TableRefusal():
            return _(_REFUSALS[what])
        case Denial():
            return _failure(Denied(what, "?"))
        case Failure():
            return _failure(what)
        case Notice():
            fault = _(_PEER_FLAWS[PeerFlaw(what.detail)]) if what.news is News.MISCONDUCT else ""
            detail = _cause(what.detail) if what.news is News.DISK_FULL else what.detail
            return _(_NEWS[what.news]).format(name=what.name, detail=detail, fault=fault)
        case Standing():
            return _(_STANDINGS[what])
        case Flaw():
            return _(_FLAWS[what])
        case Rewind():
            return _rewind(what)
        case BranchOffer():
            return _(
                "{name} has branched the game at move {number} and kept a seat for you. You can "
                "follow them; this game stays saved as it is."
            ).format(name=what.name, number=what.number)
    assert isinstance(what, _Worded), what
    return what.message


def sealing(round: Sealing, state: rules.State) -> str:
    """Who has sealed and who is awaited, in one line."""
    parts = []
    if round.mine is not None:
        parts.append(_("Your sealed bid: {amount}.").format(amount=round.mine))
    if round.lapsed is not None:
        parts.append(lapsed(round.lapsed))
    unsealed = [seat for seat in round.awaited if seat not in round.withholding]
    for text, seats in (
        (_("Sealed: {names}."), round.sealed),
        (_("Still to seal: {names}."), unsealed),
        (_("Still to reveal: {names}."), [s for s in round.withholding if s not in round.doubled]),
        (_("Sealed twice, which counts as withholding: {names}."), round.doubled),
        (_("Sitting this round out: {names}."), round.out),
    ):
        if seats:
            parts.append(text.format(names=_names(state, seats)))
    return " ".join(parts)


def lapsed(amount: int) -> str:
    return _("Your bid of {amount} has lapsed, as the coins changed. Bid again.").format(
        amount=amount
    )


def confirming(seats: Sequence[int], state: rules.State) -> str:
    """Whose programs have yet to confirm the provisional moves. Most of the table is enough."""
    if not seats:
        return _("Waiting for the table to confirm.")
    return _("Waiting for the table to confirm. Not yet heard: {names}.").format(
        names=_names(state, seats)
    )


def too_few(seats: Sequence[int], state: rules.State) -> str:
    return _(
        "Too few players are connected to settle a move or carry a vote. Waiting for: {names}."
    ).format(names=_names(state, seats))


def cannot_pass(seats: Sequence[int], state: rules.State) -> str:
    text = _("This vote cannot pass until more players are connected. Away: {names}.")
    return text.format(names=_names(state, seats))


def at_the_laptop(owner: str) -> str:
    """For a phone, in place of a choice or a repair that it cannot make."""
    return _("The laptop needs attention. Ask {name} to look at it.").format(name=one_line(owner))


def open_twice() -> str:
    return _(_NEWS[News.OPEN_TWICE])


def unheard(seats: Sequence[int], state: rules.State) -> str:
    return _(
        "This seat was restored or copied. It helps to settle moves once it has heard from: "
        "{names}."
    ).format(names=_names(state, seats))


def withholding(round: Sealing, state: rules.State) -> str:
    """How to go on without those awaited, and what it costs them. Empty if nobody is awaited."""
    if not round.awaited:
        return ""
    way_on = _("The table waits, unless a majority votes to excuse: {names}.")
    parts = [way_on.format(names=_names(state, round.awaited))]
    if round.kind is rules.RoundKind.BID:
        if set(round.awaited) - set(round.withholding):
            parts.append(_("A player excused before sealing bids 0."))
        if round.withholding:
            parts.append(
                _(
                    "A player excused after sealing cannot win, cannot spend until the bid is "
                    "revealed, and pays it if it would have won. The table may forgive that."
                )
            )
    elif set(round.withholding) & set(round.leads):
        parts.append(
            _(
                "A side's lead player who withholds the dice loses the complication for that side "
                "and earns nothing."
            )
        )
    elif doubted := rules.doubted_sides(state, round.withholding):
        parts.append(
            _(
                "The roll is then in doubt, as it could have been picked from two: the {side} "
                "lose, and earn nothing unless the table votes to pay them."
            ).format(side=terms.side_name(doubted[0]))
            if len(doubted) == 1
            else _(
                "The roll is then in doubt, as it could have been picked from two: it decides who "
                "wins, but nobody earns anything unless the table votes to pay them."
            )
        )
    else:
        parts.append(_("The dice are then rolled without them, just as fairly."))
    return " ".join(parts)


def progress(done: int, total: int) -> str:
    return _("Catching up: {done} of {total}.").format(done=done, total=total)


def _names(state: rules.State, seats: Iterable[int]) -> str:
    return ", ".join(state.players[seat].name for seat in seats)


def _rewind(rewind: Rewind) -> str:
    lost = ngettext(
        "The others have agreed on a story that leaves out the last {count} move of yours.",
        "The others have agreed on a story that leaves out the last {count} moves of yours.",
        rewind.moves,
    ).format(count=rewind.moves)
    reveals = [_("That takes back a finished bid or roll.")] if rewind.reveals else []
    choice = _(
        "Accept their story, and yours stays readable as a cut scene; or branch, and go on from "
        "yours as a separate game."
    )
    return " ".join([lost, *reveals, choice])


@runtime_checkable
class _Worded(Protocol):
    """Something that has its own words, as a line that means nothing does."""

    @property
    def message(self) -> str: ...


def _failure(failure: Failure) -> str:
    match failure:
        case failures.NoSavedGame(None, None):
            return _("There is no saved game on this computer. Host or join one first.")
        case failures.NoSavedGame(table, name):
            return _(
                "No saved game matches “{wanted}”. `universalis tables` lists those that are here."
            ).format(wanted=", ".join(filter(None, (table, name))))
        case failures.SeatInUse(name, title):
            return _(
                "The seat of {name} at “{title}” is already open in another window. Use that "
                "window, or close it and try again."
            ).format(name=name, title=title)
        case failures.SeatDamaged(path) if path.name == STORE:
            return _(
                "{path} is damaged or missing, and was left as it is. Open the game and play on: "
                "the program rebuilds the file when it meets the damage. An older copy would lose "
                "moves."
            ).format(path=path)
        case failures.SeatDamaged(path):
            return _(
                "{path} is damaged or missing, and was left as it is. If you have a copy of its "
                "folder, take the file from there. If you have a backup file, move the folder "
                "{folder} somewhere else, then open the backup with “Back up or move” or "
                "`universalis unpack`. Otherwise join again under the same name, and the table can "
                "vote your seat back."
            ).format(path=path, folder=path.parent)
        case failures.TooNew(path, version):
            return _(
                "{path} comes from a newer version of the program (format {version}) and was left "
                "as it is. Update the program to open it."
            ).format(path=path, version=version)
        case failures.CannotWrite(path, why):
            return _(
                "Could not write {path}: {why}. Check that the folder exists, that you may write "
                "there and that the disk has room."
            ).format(path=path, why=_cause(why))
        case failures.CannotRead(path, why):
            return _(
                "Could not read {path}: {why}. Nothing was changed. Check that the disk is "
                "connected and that you may open the folder."
            ).format(path=path, why=_cause(why))
        case NewerVersion():
            return _(
                "This game is played with a newer version of the program. Update yours, then try "
                "again. Nothing was changed."
            )
        case ProgramTooOld(name):
            return _(
                "The request of {name} comes from a version of the program that is too old for "
                "this table, or has lost its last line. Ask them to update and send a new one, "
                "whole. Any file of this game that they open tells them to update too."
            ).format(name=name)
        case NotAllowed(refusal):
            return explain(refusal)
        case Denied(denial, name):
            return _(_DENIALS[denial]).format(name=name)
    # Bundles bring ciphers along, which a start need not load.
    from p2p_universalis.bundles import BadFile, NoFolder
    from p2p_universalis.bundles.failures import SeatIsHere
    from p2p_universalis.words import bundle

    assert isinstance(failure, BadFile | NoFolder | SeatIsHere), failure
    if isinstance(failure, BadFile) and isinstance(seat := failure.__cause__, SeatFailure):
        return _(
            "No key on this computer opens {path}. It may be for a seat that cannot be read: {why}"
        ).format(path=failure.path, why=_failure(seat))
    return bundle.explain(failure)
