"""Words for playing by file."""

from pathlib import Path

from p2p_universalis.bundles import (
    Admission,
    BadFile,
    FileFlaw,
    Handover,
    Imported,
    NoFolder,
    SeatRequest,
)
from p2p_universalis.bundles.failures import SeatIsHere
from p2p_universalis.words.i18n import LANGUAGES, N_, _, language, ngettext

_FLAWS = {
    FileFlaw.UNREADABLE: N_("Could not read {path}: {detail}. Check the name and try again."),
    FileFlaw.UNKNOWN: N_(
        "{path} is neither a Universalis bundle nor a request for a seat. Check that it is the "
        "file that you were sent; if it came in an archive, unpack it first."
    ),
    FileFlaw.NOT_PACKED: N_(
        "{path} is not a backup or a moved game. A file from another player goes to “Play by "
        "file”, or to `universalis import`."
    ),
    FileFlaw.TRUNCATED: N_(
        "{path} is cut short, so nothing was changed. Let the download or copy finish, or ask for "
        "the file again."
    ),
    FileFlaw.DAMAGED: N_(
        "{path} is damaged, so nothing was changed. Use another copy, or ask for the file again."
    ),
    FileFlaw.OVERSIZED: N_(
        "{path} is over the limit for a bundle (512 MB, two million entries), so nothing was "
        "changed. Catch up over a network instead."
    ),
    FileFlaw.INFLATING: N_(
        "{path} unpacks to far more than a real game does, so nothing was changed. Ask another "
        "player for a file."
    ),
    FileFlaw.FOREIGN: N_(
        "{path} is not addressed to you, so nothing was changed. It is from another table, or was "
        "written while you had no seat. Ask for a newer file, or for a seat."
    ),
    FileFlaw.OTHER_GAME: N_(
        "{path} holds another game, or a branch of this one, so nothing was changed. For a "
        "branch, leave the table and import the file from the lobby."
    ),
    FileFlaw.IN_THE_WAY: N_("{path} exists and is another kind of file. Choose another name."),
}

_ADMISSIONS = {
    Admission.SEATED: N_("{name} has a seat. Write a bundle and send it to them."),
    Admission.WATCHING: N_("{name} may watch. Write a bundle and send it to them."),
    Admission.VOTING: N_(
        "The table now votes on a seat for {name}. Cast your vote and send a bundle round the "
        "players; once the vote carries, send one to {name}."
    ),
    Admission.WAITING: N_(
        "The request of {name} is kept. The vote opens by itself as soon as the rules allow: for "
        "a newcomer, between scenes."
    ),
}
_ADMISSIONS_BY_FOLDER = {
    Admission.SEATED: N_("{name} has a seat. The answer goes to the shared folder by itself."),
    Admission.WATCHING: N_("{name} may watch. The answer goes to the shared folder by itself."),
    Admission.VOTING: N_(
        "The table now votes on a seat for {name}. The answer goes to the shared folder by itself."
    ),
}


def explain(bad: BadFile | NoFolder | SeatIsHere) -> str:
    if isinstance(bad, SeatIsHere):
        return _(
            "This seat is already on this computer, so nothing was changed. If that copy is "
            "older or damaged, move the folder {path} somewhere else and try again."
        ).format(path=bad.folder)
    if isinstance(bad, NoFolder):
        return _(
            "There is no folder {path}. Plug the stick in, or make the folder, and try again."
        ).format(path=bad.path)
    return _(_FLAWS[bad.flaw]).format(path=bad.path, detail=bad.detail)


def check_words(request: SeatRequest) -> str:
    """In the player's language, then in the others: the two sides may not share one."""
    first, *others = (request.check_words(code) for code in dict.fromkeys([language(), *LANGUAGES]))
    return f"{first} ({'; '.join(others)})"


def asked(request: SeatRequest, path: Path) -> str:
    return _(
        "Send {path} to a player (before the start, to the host) and tell them your check words: "
        "{words}. Then import the bundle that they send back."
    ).format(path=path, words=check_words(request))


def asked_through_folder(request: SeatRequest, path: Path) -> str:
    return _(
        "Your request is in {path}. Tell a player (before the start, the host) your check words: "
        "{words}. The game opens when their answer reaches this folder. If you stop waiting, "
        "ask again under the same name to go on."
    ).format(path=path, words=check_words(request))


def requested(request: SeatRequest, title: str, *, reclaims: bool = False) -> str:
    """What a player reads before deciding."""
    if reclaims:
        wish = _("{name} asks to move their seat at “{title}” to another computer.")
    else:
        wish = _("{name} asks for a seat at “{title}”.")
    check = _("Ask them for their check words, and agree only if they are: {words}.")
    return (
        f"{wish.format(name=request.name, title=title)} {check.format(words=check_words(request))}"
    )


def admitted(admission: Admission, request: SeatRequest, *, by_folder: bool = False) -> str:
    texts = _ADMISSIONS | _ADMISSIONS_BY_FOLDER if by_folder else _ADMISSIONS
    return _(texts[admission]).format(name=request.name)


def written(path: Path, to: Handover) -> str:
    return " ".join([_("The game is written to {path}.").format(path=path), handover(to)])


def imported(result: Imported) -> str:
    """What the file brought and who is next. Notices and a rewind are for `table.explain`."""
    if result.created:
        news = _("{name} now has “{title}” on this computer.")
    elif result.new:
        news = ngettext(
            "“{title}”, {name}: {count} new entry.",
            "“{title}”, {name}: {count} new entries.",
            result.new,
        )
    else:
        news = _("“{title}”, {name}: nothing new.")
    parts = [news.format(title=result.title, name=result.name, count=result.new)]
    if result.rejected:
        bad = _(
            "Forged or illegal entries left out: {count}. `universalis verify` names the first."
        )
        parts.append(bad.format(count=result.rejected))
    if result.answered and not result.handover.mine:
        parts.append(_("The program has answered for you, so write a new bundle."))
    return " ".join([*parts, handover(result.handover)])


def handover(to: Handover) -> str:
    parts = [_("The table waits for you: play, then write a bundle.")] if to.mine else []
    if to.awaited:
        parts.append(_("The file goes next to: {names}.").format(names=", ".join(to.awaited)))
    if to.behind:
        parts.append(_("May lack the latest moves: {names}.").format(names=", ".join(to.behind)))
    return " ".join(parts) or _("Nobody is waiting for a file.")


def still_there(file: Path) -> str:
    """After unpacking: a backup stays, and so does a pack that could not be deleted."""
    text = _("{file} still holds your secret key: keep it to yourself, or delete it.")
    return text.format(file=file) if file.exists() else ""
