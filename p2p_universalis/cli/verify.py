"""`universalis verify`: auditing a saved game, a bundle or a record. It only reads."""

import os
from collections.abc import Callable
from pathlib import Path

from p2p_universalis import bundles, export
from p2p_universalis.cli.output import complain, counting, reported, tell
from p2p_universalis.cli.usage import fail
from p2p_universalis.export.record.checking import audit_record
from p2p_universalis.export.record.container import BadRecord, is_record
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.table import audit
from p2p_universalis.words.audit import verdict
from p2p_universalis.words.i18n import _


def verify(what: str | None, name: str | None, as_json: bool) -> int:
    try:
        with reported(as_json), counting() as progress:
            subject, report = _audit(what, name, progress)
    except BadRecord as failure:
        complain(failure, as_json)
        return 2
    bad = report.bad and {
        "number": report.bad.number,
        "id": report.bad.id.hex(),
        "flaw": report.bad.flaw,
        "rule": report.bad.refusal.rule if report.bad.refusal else None,
        "kind": report.bad.kind,
        "player": report.bad.author,
    }
    tell(
        as_json,
        "verified",
        verdict(subject, report),
        ok=bad is None,
        format=report.format,
        entries=report.entries,
        votes=report.votes,
        moves=report.moves,
        settled=report.settled,
        cut_moves=report.cut_moves,
        auctions=report.auctions,
        rolls=report.rolls,
        tip=report.tip.hex(),
        coins=report.coins,
        signed_both=report.signed_both,
        bad=bad,
    )
    return 1 if bad else 0


def _audit(
    what: str | None, name: str | None, progress: Callable[[int, int], None]
) -> tuple[str, audit.Report]:
    endings = bundles.SUFFIX, f".{export.RECORD}"
    # Pathlib would raise on a title that is too long for a file's name.
    if what and (what.endswith(endings) or os.path.isfile(what)):  # noqa: PTH113
        return what, _audit_file(Path(what), progress)
    seat = find_seat(what, name)
    return seat.info.title, audit.audit_seat(seat, progress)


def _audit_file(path: Path, progress: Callable[[int, int], None]) -> audit.Report:
    if is_record(path):
        return audit_record(path, progress)
    if bundles.is_request(path):
        fail(_("That is a request for a seat, not a game. Give it to `universalis import`."))
    if export.format_named(path.suffix) == export.RECORD:
        return audit_record(path, progress)  # It says what is wrong with the file's beginning.
    with bundles.opened(path) as contents:
        lineage, total = contents.manifest.lineage, contents.manifest.entries
        return audit.audit(contents.entries(), lineage, lambda done: progress(done, total))
