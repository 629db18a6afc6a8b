"""Printing sentences for people, and JSON for programs."""

import json
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from p2p_universalis.present.answers import Json, refused
from p2p_universalis.storage.failures import Failure
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import clean

# Legal in JSON, but a terminal would obey them or a reader take them for the end of a line.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_QUICK_SECONDS = 0.5


def emit(event: Json) -> None:
    line = _encode(event)
    sys.stdout.write(_UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", line) + "\n")
    sys.stdout.flush()


def say(*texts: str) -> None:
    for text in texts:
        print(clean(text), flush=True)


def tell(as_json: bool, event: str, text: str, **data: object) -> None:
    if as_json:
        emit({"event": event, **data, "text": text})
    else:
        say(_wrapped(text) if sys.stdout.isatty() else text)


def _wrapped(text: str) -> str:
    """Broken at spaces alone. An indented line is there to be copied, so it stays whole."""
    width = max(shutil.get_terminal_size().columns - 1, 20)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n".join(
        line if line.startswith(" ") else wrapper.fill(line) for line in text.split("\n")
    )


def complain(failure: Exception, as_json: bool) -> None:
    answer = refused(failure)
    if as_json:
        emit({"event": "refused", "reason": answer.text, **answer.data})
    else:
        print(clean(answer.text), file=sys.stderr)


@contextmanager
def reported(as_json: bool) -> Iterator[None]:
    """End with words and status 2 on any failure."""
    try:
        yield
    except Failure as failure:
        complain(failure, as_json)
        sys.exit(2)


@contextmanager
def counting() -> Iterator[Callable[[int, int], None]]:
    """Show a long job's progress on one line of a terminal, and clear it afterwards."""
    shown, since = "", time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown, since
        if sys.stderr.isatty() and time.monotonic() - since >= _QUICK_SECONDS:
            shown = _("Checked {done} of {total}.").format(done=done, total=total)
            since = time.monotonic()
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
