"""`universalis doctor`."""

import sys

from p2p_universalis.cli.output import AsJson, tell


def doctor(as_json: AsJson = False) -> None:
    import asyncio

    sys.exit(0 if asyncio.run(check_network(as_json=as_json)) else 1)


async def check_network(*, as_json: bool) -> bool:
    """Print each finding. Returns whether there is nothing to fix."""
    from p2p_universalis.network.doctor import Level, examine
    from p2p_universalis.table.session import interfaces
    from p2p_universalis.words import network
    from p2p_universalis.words.lines import one_line

    findings = await examine(interfaces())
    for found in findings:
        tell(
            as_json,
            "finding",
            one_line(f"{network.level(found.level)}: {network.finding(found)}"),
            level=found.level.value,
            kind=found.sign.value,
            subject=found.subject,
            addresses=found.addresses,
        )
    return all(found.level is not Level.PROBLEM for found in findings)
