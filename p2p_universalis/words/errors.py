"""What a player is told after an error in the program itself."""

from pathlib import Path

from p2p_universalis.words.i18n import _


def redrawn() -> str:
    return _("The program made an error, and drew the screen again. Your game and draft are safe.")


def window_closed() -> str:
    return _(
        "The program made an error, and had to close a window. Open it again: what you typed in "
        "it is kept. Your game is safe."
    )


def line_failed() -> str:
    return _(
        "The program made an error over that line. Your game is safe. See with /story whether the "
        "line was played."
    )


def went_on() -> str:
    return _("The program made an error, and may have left something unsaid. Your game is safe.")


def ended() -> str:
    return _("The program made an error, and had to stop. Your saved games are safe.")


def where_reported(report: Path | None) -> str:
    if report is None:
        return _("A report of the error could not be saved.")
    return _("A report of the error, with nothing secret in it, is in {path}").format(path=report)
