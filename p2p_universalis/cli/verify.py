"""`universalis verify`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from p2p_universalis.cli import fail
from p2p_universalis.cli.output import AsJson, Json, counting, reported, tell
from p2p_universalis.cli.play import Whose
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.table.audit import FirstFlaw, Report


def verify(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar=_("[TABLE|FILE]"), help=_("A saved game or a bundle; the latest game if none.")
        ),
    ] = None,
    name: Whose = None,
    as_json: AsJson = False,
) -> None:
    with reported(as_json=as_json), counting(_("Checked {done} of {total} entries.")) as progress:
        subject, report = _audit(what, name, progress)
    tell(
        as_json,
        "verified",
        _fault(subject, report.bad) if report.bad else _summary(subject, report),
        ok=report.bad is None,
        entries=report.entries,
        moves=report.moves,
        cut_moves=report.cut_moves,
        auctions=report.auctions,
        rolls=report.rolls,
        tip=report.tip.hex(),
        coins=report.coins,
        bad=_fault_json(report.bad) if report.bad else None,
    )
    sys.exit(1 if report.bad else 0)


def _audit(
    what: str | None, name: str | None, progress: Callable[[int, int], None]
) -> tuple[str, "Report"]:
    from p2p_universalis import bundles
    from p2p_universalis.storage.seats import find_seat
    from p2p_universalis.table import audit

    if what and (what.endswith(bundles.SUFFIX) or _is_file(what)):
        if bundles.is_request(Path(what)):
            fail(_("That is a request for a seat, not a game. Give it to `universalis import`."))
        with bundles.opened(Path(what)) as contents:
            lineage, total = contents.manifest.lineage, contents.manifest.entries
            return what, audit.audit(contents.entries(), lineage, lambda n: progress(n, total))
    seat = find_seat(what, name)
    return seat.info.title, audit.audit_seat(seat, progress)


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except OSError:  # Too long for a file's name, so it may be a title.
        return False


def _summary(subject: str, report: "Report") -> str:
    sound = _("“{subject}” is sound: every signature, sealed bid, die and coin checks out.")
    counts = _(
        "Entries: {entries}. Moves: {moves}, and {cut} in cut scenes. Auctions: {auctions}. "
        "Sealed rolls: {rolls}. Coins: {coins}. The story ends at {tip}."
    ).format(
        entries=report.entries,
        moves=report.moves,
        cut=report.cut_moves,
        auctions=report.auctions,
        rolls=report.rolls,
        coins=", ".join(f"{name} {coins}" for name, coins in report.coins.items()),
        tip=report.tip.hex()[:12],
    )
    return f"{sound.format(subject=subject)}\n{counts}"


def _fault(subject: str, bad: "FirstFlaw") -> str:
    from p2p_universalis.words.table import explain

    details = ", ".join(filter(None, (bad.id.hex()[:12], bad.kind, bad.author))) or "?"
    which = _("“{subject}” has a bad entry: number {number} ({details}).")
    return " ".join(
        [
            which.format(subject=subject, number=bad.number, details=details),
            *(explain(why) for why in (bad.flaw, bad.refusal) if why),
            _("All before it are sound. Another player's copy can replace this one."),
        ]
    )


def _fault_json(bad: "FirstFlaw") -> Json:
    return {
        "number": bad.number,
        "id": bad.id.hex(),
        "flaw": bad.flaw,
        "rule": bad.refusal.rule if bad.refusal else None,
        "kind": bad.kind,
        "player": bad.author,
    }
