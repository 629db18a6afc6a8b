"""Errands around a table. Each opens a dialog over `screen` and returns at once.

Their modules load on first use, to keep the way to a table short. `typed` is a command's argument,
with which the dialog is filled in.
"""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

if TYPE_CHECKING:
    from p2p_universalis.table.session import Session


def open_invite(screen: Screen[Any], session: "Session") -> None:
    from p2p_universalis.tui.errands.invite import Invite

    screen.app.push_screen(Invite(session))


def open_bundle(screen: Screen[Any], session: "Session", typed: str = "") -> None:
    from p2p_universalis.tui.errands.post import send

    send(screen, session, typed)


def open_import(screen: Screen[Any], session: "Session", typed: str = "") -> None:
    from p2p_universalis.tui.errands.post import receive

    receive(screen, session, typed)


def open_export(screen: Screen[Any], session: "Session", typed: str = "") -> None:
    from p2p_universalis.tui.errands.book import ExportForm

    screen.app.push_screen(ExportForm(session, typed))


def open_branch(screen: Screen[Any], session: "Session", typed: str = "") -> None:
    from p2p_universalis.tui.errands.branch import BranchForm

    screen.app.push_screen(BranchForm(session, typed))


def open_doctor(screen: Screen[Any], session: "Session | None" = None) -> None:
    from p2p_universalis.tui.errands.doctor import Doctor

    screen.app.push_screen(Doctor(session))
