"""What `universalis --json` cannot be asked to do, made of the same parts and talking alike."""

import asyncio
import sys
import time

from msgspec.structs import asdict

from p2p_universalis import rules
from p2p_universalis.cli import table_loop
from p2p_universalis.cli.headless import Headless
from p2p_universalis.cli.output import emit
from p2p_universalis.network.addresses import parse_address
from p2p_universalis.network.discovery.browser import Browser
from p2p_universalis.table.session import Session, interfaces


async def lobby(lines, name):
    """List the tables nearby until "CODE [ADDRESS]" is typed; then join, and play headless."""
    opened = time.monotonic()

    def show():
        tables = [
            asdict(seen.advert)
            | {"table": seen.advert.table.hex()[:6], "at": seen.addresses[0].host}
            for seen in browser.tables
        ]
        emit({"event": "lobby", "tables": tables, "seconds": time.monotonic() - opened})

    browser = Browser(interfaces(), show)
    await browser.start()
    code, _, typed = (await lines.next()).partition(" ")
    address = parse_address(typed) if typed else None

    async def opening():
        try:
            browser.on_change = None
            return await Session.join(code, name, address, browser)
        finally:
            await browser.close()

    return await table_loop.play(opening, Headless(), lines)


async def tables(lines, *titles):
    """Host a table for each title."""
    sessions = [
        await Session.host(f"Host {number}", rules.Setup(title, f"All about {title}", "ru"))
        for number, title in enumerate(titles)
    ]
    codes = {session.info.lineage.games[-1].hex(): session.code for session in sessions}
    emit({"event": "tables", "codes": codes})
    await lines.next()
    await asyncio.gather(*(session.close() for session in sessions))


async def impostor(lines, table, title, guess):
    """Advertise another's table and number, as its own and as a twin. Report who knocked."""
    from tests.network.seats import Seat

    seats = [Seat(id_, None, None, {"seat": guess}) for id_ in (bytes.fromhex(table), None)]
    for seat in seats:
        await seat.mesh.start()
        seat.advertise(title, host="Impostor")
    await lines.next()
    emit({"event": "knocks", "count": sum(len(seat.knocks) for seat in seats)})
    await asyncio.gather(*(seat.mesh.close() for seat in seats))


if __name__ == "__main__":
    program, *arguments, _json = sys.argv[1:]
    sys.exit(table_loop.run(lambda lines: globals()[program](lines, *arguments)))
