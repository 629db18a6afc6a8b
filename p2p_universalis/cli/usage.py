"""Ending a command that was given something it cannot use."""

import sys
from typing import NoReturn


def fail(message: str, status: int = 2) -> NoReturn:
    """End the program with a message on standard error."""
    print(message, file=sys.stderr)
    sys.exit(status)
