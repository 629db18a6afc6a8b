"""Waiting on a condition instead of sleeping."""

import asyncio


async def until(condition, timeout=60):
    """Wait until `condition()` is true, and return its value."""
    async with asyncio.timeout(timeout):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value
