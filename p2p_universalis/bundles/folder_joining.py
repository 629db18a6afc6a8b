"""Asking for a seat through a watched folder, and waiting for the bundle that answers."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.bundles import files, folder_files, receiving, requests, sending
from p2p_universalis.bundles.envelope import Envelope
from p2p_universalis.bundles.failures import BadFile
from p2p_universalis.bundles.requests import SeatRequest
from p2p_universalis.bundles.watched_folder import BUSY_SECONDS, check_folder
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.failures import Failure, TooNew
from p2p_universalis.storage.seats import SavedSeat


async def join_through(
    folder: Path, name: str, asked: Callable[[SeatRequest, Path], object]
) -> SavedSeat:
    """Returns the new seat, which watches `folder`. Stopped and begun again, it asks only once."""
    check_folder(folder)
    name, identity = _asker(name)
    path = folder / f"request-{identity.key.hex()[:8]}.txt"
    with files.replacing(path, requests.is_request) as file:
        file.write(requests.encode(name, identity))
    asked(SeatRequest(name, identity.card), path)
    while (seat := await _answer(folder, name, identity)) is None:
        await asyncio.sleep(2 * BUSY_SECONDS)
    folder_files.remove(path)
    seat.info.folder = str(folder)
    seat.save()
    return seat


def _asker(name: str) -> tuple[str, Identity]:
    for pending in requests.unanswered():
        if rules.fold(pending.name) == rules.fold(tidy_name(name)):
            return pending.name, Identity(pending.secret)
    return requests.keep(name)


async def _answer(folder: Path, name: str, identity: Identity) -> SavedSeat | None:
    try:
        found = await asyncio.to_thread(folder_files.survey, folder)
    except OSError:  # The stick is on its way to the others.
        return None
    for path in (folder / each for each in found if each.casefold().endswith(sending.SUFFIX)):
        with suppress(BadFile, TooNew):  # Half copied, or a stranger's.
            with files.reading(path) as file:
                if Envelope(file, path).key_for(identity) is None:
                    continue
            for result in await receiving.import_file(path, name):
                if isinstance(result, Failure):
                    raise result
                # The seat may have been made by an earlier merge, which was cut short.
                if result.seat and not requests.is_unanswered(identity):
                    return result.seat
    return None
