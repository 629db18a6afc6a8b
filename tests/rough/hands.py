"""Input as a terminal delivers it: posted to the application, with no waiting in between."""

from textual import events
from textual.keys import _character_to_key, key_to_character

from tests.tui_support import screen_text


def burst(app, *keys):
    for key in keys:
        character = key if len(key) == 1 else key_to_character(key)
        app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))


def mouse(app, kind, x, y):
    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, screen_x=x, screen_y=y))


def click(app, x, y, times=1):
    for kind in [events.MouseDown, events.MouseUp] * times:
        mouse(app, kind, x, y)


def place_of(app, text):
    lines = enumerate(screen_text(app).splitlines())
    return next(((line.index(text), y) for y, line in lines if text in line), None)
