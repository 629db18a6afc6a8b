"""The base of every screen."""

from typing import TypeVar

from textual import events
from textual.message import Message
from textual.screen import Screen

T = TypeVar("T")


class SteadyScreen(Screen[T]):
    """Takes no size but the terminal's present one.

    A screen that is laid out anew tells itself its size. Two different sizes in its queue would
    thus bring each other back for ever.
    """

    def check_message_enabled(self, message: Message) -> bool:
        is_past = isinstance(message, events.Resize) and message.size != self.app.size
        return not is_past and super().check_message_enabled(message)
