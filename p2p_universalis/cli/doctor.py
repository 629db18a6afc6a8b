"""`universalis doctor`."""

import asyncio

from p2p_universalis.cli.output import tell
from p2p_universalis.network.doctor import Level, examine
from p2p_universalis.table.session import interfaces
from p2p_universalis.words import network
from p2p_universalis.words.lines import one_line


def run(as_json: bool) -> int:
    return 0 if asyncio.run(check_network(as_json)) else 1


async def check_network(as_json: bool = False) -> bool:
    """Print each finding. Returns whether there is nothing to fix."""
    findings = await examine(interfaces())
    for found in findings:
        text = one_line(f"{network.level(found.level)}: {network.finding(found)}")
        where = {"subject": found.subject, "addresses": found.addresses}
        tell(as_json, "finding", text, level=found.level.value, kind=found.sign.value, **where)
    return all(found.level is not Level.PROBLEM for found in findings)
