"""Merging a bundle: the whole file is checked first, so that a bad one changes nothing."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.bundles import files, requests
from p2p_universalis.bundles.contents import Contents
from p2p_universalis.bundles.envelope import Envelope
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.bundles.sending import Handover, Pace, handover, notebook_settled
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.network.pairing.codes import new_code
from p2p_universalis.replica.host import Verdict
from p2p_universalis.storage.failures import Failure, as_cannot_write
from p2p_universalis.storage.seats import (
    FORMAT,
    SavedSeat,
    SeatInfo,
    holds_seat,
    saved_seats,
    seat_folder,
    unreadable_seats,
)
from p2p_universalis.table.exchange import BATCH
from p2p_universalis.table.failures import Denied
from p2p_universalis.table.founding import read_founding
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import BranchOffer, News, Notice, Standing

Progress = Callable[[int, int], object]
_ABOUT_THE_STORE = News.STORE_SET_ASIDE, News.STORE_LOST


@dataclass(frozen=True)
class Imported:
    """What a bundle did for one seat."""

    seat: SavedSeat | None
    title: str
    name: str
    sender: str
    """Empty if the sender is no player at this table."""
    new: int
    """How many entries were news."""
    rejected: int
    answered: int
    """How many entries the seat wrote by itself in reply: acks, reveals, closes."""
    handover: Handover
    rewind: Rewind | None = None
    notices: tuple[Notice, ...] = ()
    branches: tuple[BranchOffer, ...] = ()
    bad: int = 0
    """Of the rejected, those that no honest program holds. The rest only fit nowhere."""
    created: bool = False
    """The seat did not exist here before."""


async def import_into(
    session: Session, path: Path, progress: Progress = lambda *_: None
) -> Imported:
    """Merge a bundle into an open game. Raises Failure."""
    with files.reading(path) as file:
        envelope = Envelope(file, path)
        key = _key_of_game(session, envelope)
        await _check(envelope, key)
        return await _merge(session, envelope, key, progress)


async def same_as_game(session: Session, path: Path) -> bytes | None:
    """The bundle's digest, if it is whole and holds just what the game does. Raises Failure."""
    with files.reading(path) as file:
        envelope = Envelope(file, path)
        key = _key_of_game(session, envelope)
        with session.table.exchange.intact():
            digest = session.table.exchange.digest
        if Contents(envelope, key).manifest.digest != digest:
            return None
        await _check(envelope, key)
        return digest


async def import_file(
    path: Path, name: str | None = None, progress: Progress = lambda *_: None
) -> list[Imported | Failure]:
    """Merge a bundle into each saved seat that it is for, or only into that of `name`.

    A newcomer's seat, or a seat in a branch, is made now. A bad file raises Failure; a seat that
    cannot take it, being open elsewhere, say, has its Failure in the list.
    """
    with files.reading(path) as file:
        envelope = Envelope(file, path)
        holders = [
            (holder, key)
            for holder in _holders()
            if not name or rules.fold(name) == rules.fold(holder.name)
            if (key := _key(envelope, holder.identities))
        ]
        if not holders:
            raise BadFile(path, FileFlaw.FOREIGN) from _seat_without_keys()
        key = holders[0][1]
        games = Contents(envelope, key).manifest.lineage.games
        if not (chosen := _choose([holder for holder, _ in holders], games)):
            raise BadFile(path, FileFlaw.OTHER_GAME)
        await _check(envelope, key)
        results: list[Imported | Failure] = []
        for holder in chosen:
            try:
                results.append(await _import_for(holder, games, envelope, key, progress))
            except BadFile:
                raise
            except Failure as failure:
                results.append(failure)
        return results


@contextmanager
def opened(path: Path) -> Iterator[Contents]:
    """Read a bundle with whichever key on this computer fits, changing nothing."""
    with files.reading(path) as file:
        envelope = Envelope(file, path)
        identities = (identity for holder in _holders() for identity in holder.identities)
        if (key := _key(envelope, identities)) is None:
            raise BadFile(path, FileFlaw.FOREIGN) from _seat_without_keys()
        yield Contents(envelope, key)


@dataclass(frozen=True)
class _Holder:
    """Someone with keys on this computer: a saved seat, or a newcomer who has asked for one."""

    name: str
    identities: Sequence[Identity]
    seat: SavedSeat | None

    @property
    def games(self) -> tuple[bytes, ...]:
        return self.seat.info.lineage.games if self.seat else ()


def _holders() -> Iterator[_Holder]:
    # Oldest first, so that importing leaves the latest seat the latest.
    for seat in reversed(saved_seats()):
        try:
            yield _Holder(seat.info.name, seat.identities(), seat)
        except Failure:
            continue
    for asked in requests.unanswered():
        yield _Holder(asked.name, [Identity(asked.secret)], None)


def _seat_without_keys() -> Failure | None:
    """What is wrong with a seat that `_holders` passes over. A bundle may be meant for it."""
    try:
        for seat in saved_seats():
            seat.identities()
    except Failure as failure:
        return failure
    return next(iter(unreadable_seats()), None)


def _choose(holders: list[_Holder], games: tuple[bytes, ...]) -> list[_Holder]:
    """For each key, its seat in this very game, or else what such a seat can be made from."""
    best: dict[bytes, _Holder] = {}
    for holder in holders:
        key = holder.identities[0].key
        if holder.games == games or (key not in best and holder.games[:1] in ((), games[:1])):
            best[key] = holder
    return list(best.values())


def _key(envelope: Envelope, identities: Iterable[Identity]) -> bytes | None:
    return next(filter(None, map(envelope.key_for, identities)), None)


def _key_of_game(session: Session, envelope: Envelope) -> bytes:
    if (key := _key(envelope, session.table.exchange.identities)) is None:
        raise BadFile(envelope.path, FileFlaw.FOREIGN)
    if Contents(envelope, key).manifest.lineage.games != session.info.lineage.games:
        raise BadFile(envelope.path, FileFlaw.OTHER_GAME)
    return key


async def _check(envelope: Envelope, key: bytes) -> None:
    pace = Pace()
    for _ in Contents(envelope, key).entries():
        if pace.due:
            await pace.pause()


async def _import_for(
    holder: _Holder, games: tuple[bytes, ...], envelope: Envelope, key: bytes, progress: Progress
) -> Imported:
    seat = holder.seat if holder.games == games else None
    created = seat is None
    session = await Session.resume(seat or _new_seat(holder, envelope, key), online=False)
    on_opening = [n for n in session.table.notices if n.news in _ABOUT_THE_STORE]
    try:
        imported = await _merge(session, envelope, key, progress)
        admitted = session.view.standing in (Standing.SEATED, Standing.WATCHING)
        if admitted:
            session.info.spectator = not session.table.seats
    finally:
        await session.close()
    if created and not admitted:
        assert session.seat
        shutil.rmtree(session.seat.folder, ignore_errors=True)
        raise BadFile(envelope.path, FileFlaw.FOREIGN)
    if admitted:
        requests.answered(holder.identities[0])
    return replace(imported, created=created, notices=(*on_opening, *imported.notices))


def _new_seat(holder: _Holder, envelope: Envelope, key: bytes) -> SavedSeat:
    contents = Contents(envelope, key)
    manifest, raw = contents.manifest, next(contents.entries())
    if (founding := read_founding(raw, manifest.lineage)) is None:
        raise BadFile(envelope.path, FileFlaw.DAMAGED)
    info = SeatInfo(
        format=FORMAT,
        title=founding.setup.title,
        name=holder.name,
        founding=raw,
        lineage=manifest.lineage,
        code=new_code(founding.setup.language),
        local=bool(holder.seat and holder.seat.info.local),
        introduced=[manifest.sender],
    )
    folder = seat_folder(manifest.lineage, holder.identities[0])
    if holds_seat(folder):  # Never write over a seat, readable or not.
        SavedSeat.load(folder).identities()  # Raises what is wrong with it.
        raise BadFile(envelope.path, FileFlaw.OTHER_GAME)
    return SavedSeat.create(info, list(holder.identities))


async def _merge(session: Session, envelope: Envelope, key: bytes, progress: Progress) -> Imported:
    noticed = len(session.table.notices)
    try:
        return await _take(session, Contents(envelope, key), progress, noticed)
    except Denied:
        if not session.table.game_loop.broken:
            raise
    session.repair()
    return await _take(session, Contents(envelope, key), progress, noticed)


async def _take(session: Session, contents: Contents, progress: Progress, noticed: int) -> Imported:
    table, exchange = session.table, session.table.exchange
    raws, pace = contents.entries(), Pace()
    done, verdicts = 0, Counter[Verdict]()
    store_path = session.seat.store_path if session.seat else Path()
    while batch := list(islice(raws, BATCH)):
        with as_cannot_write(store_path), exchange.intact():
            verdicts.update(exchange.take(batch, contents.manifest.sender))
        done += len(batch)
        if pace.due:
            progress(done, contents.manifest.entries)
            await pace.pause()
    with as_cannot_write(store_path), exchange.intact():
        before = exchange.news
        exchange.finish()
        session.versions.met_by_file(contents.manifest.sender, contents.manifest.format)
        session.admissions.propose()
        exchange.finish()
    answered, key = exchange.news - before, contents.manifest.sender
    sender = next((p.name for p in table.state.players if key_of(p.key) == key), "")
    rejected, notices = verdicts[Verdict.BAD] + verdicts[Verdict.WAITING], table.notices[noticed:]
    if verdicts[Verdict.TOO_NEW]:  # What follows from such an entry cannot be judged either.
        rejected, notices = 0, [*notices, Notice(News.NEWER_VERSION, sender or "?")]
    if table.seats_of({key}) and contents.notebook not in (b"", table.notebook.export()):
        table.notebook.merge(contents.notebook)
        await notebook_settled(table)
    return Imported(
        seat=session.seat,
        title=session.info.title,
        name=session.info.name,
        sender=sender,
        new=verdicts[Verdict.ACCEPTED],
        rejected=rejected,
        bad=min(verdicts[Verdict.BAD], rejected),
        answered=answered,
        handover=handover(table),
        rewind=table.rewind,
        notices=tuple(notices),
        branches=tuple(table.branches),
    )
