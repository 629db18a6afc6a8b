"""Driving the real application under Textual's Pilot."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from p2p_universalis.tui.app import UniversalisApp

PATIENCE = 30.0


@asynccontextmanager
async def running(opening=None, size=(80, 24), *, app=None):
    """A Pilot on the lobby, or on the table of `opening`: an async function, or a session.

    The application closes the session when it ends.
    """
    if opening is not None and not callable(opening):
        session = opening

        async def opening():
            return session

    app = app or UniversalisApp(opening)
    app.animation_level = "none"
    async with app.run_test(size=size, notifications=True) as pilot:
        if isinstance(app, UniversalisApp):
            await until(pilot, lambda: len(app.screen_stack) > 1 and app.screen.is_mounted)
        await pilot.pause()
        yield pilot


async def until(pilot, condition, patience=PATIENCE):
    """Wait until `condition()` is true, and return its value. A failure shows the screen."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if pilot.app._exception:
            raise pilot.app._exception
        assert time.monotonic() < deadline, f"waited in vain at:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.03)
    return value


async def sees(pilot, *texts):
    """Wait until the screen shows each text. Line breaks and borders inside one do not matter."""
    await until(pilot, lambda: shows(pilot.app, *texts))


def shows(app, *texts, within=None):
    """Text that wraps beside another pane can be read only `within` its own widget."""
    if within:
        lines = within.render_lines(within.outer_size.region)
        shown = _squeezed("".join(line.text for line in lines))
    else:
        shown = _squeezed(screen_text(app))
    return all(_squeezed(text) in shown for text in texts)


def _squeezed(text):
    return re.sub(r"[\s\u2500-\u259f]+", "", text)


def screen_text(app):
    """What the top screen shows, as plain lines."""
    with app._context():  # Several applications may share the loop.
        return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


async def press(pilot, *keys):
    """Like `pilot.press`, but waits on the message queues instead of for an idle processor."""
    for key in keys:
        character = key_to_character(key) if len(key) > 1 else key
        pilot.app.post_message(Key(key, character))
        await _settle(pilot)


async def _settle(pilot):
    for _round in range(3):  # To the widget, up to the bindings, and on to their effects.
        await pilot.pause(0)


async def type_text(pilot, text):
    """Type key by key, without Pilot's wait after each."""
    for character in text:
        pilot.app.post_message(Key(_character_to_key(character), character))
    await _settle(pilot)
