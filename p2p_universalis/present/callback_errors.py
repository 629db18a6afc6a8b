"""A table tells its front ends of changes from the event loop's callbacks, which may fail."""

import asyncio
from collections.abc import Callable
from typing import Any


def pass_callback_errors_to(outlive: Callable[[BaseException], None]) -> None:
    """On the running loop. What a socket or an abandoned task raises is only logged, as usual."""

    def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if error and "handle" in context and not isinstance(error, OSError):
            outlive(error)
        else:
            loop.default_exception_handler(context)

    asyncio.get_running_loop().set_exception_handler(handle)
