"""`--plain`: whole sentences, each said once, with nothing drawn. It suits a screen reader."""

import sys

from p2p_universalis.cli.hidden_typing import Echo
from p2p_universalis.cli.output import say
from p2p_universalis.present import reports, story
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.news import NewsItem
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class Plain:
    def __init__(self) -> None:
        self.patient = not (sys.stdin and sys.stdin.isatty())
        self._changes = reports.Changes()
        self._echo = Echo()
        self._bidder: int | None = None

    def opened(self, viewer: Viewer) -> None:
        self._changes = reports.Changes()
        say(*reports.welcome(viewer))
        self.story(viewer, range(1, viewer.table.length))

    def story(self, viewer: Viewer, numbers: range) -> None:
        if len(numbers) > reports.RECENT:
            text = _("Earlier moves are skipped; /story {count} reads them all.")
            say(text.format(count=len(numbers)))
        for number in numbers[-reports.RECENT :]:
            # Indented, so that no player's line can pass for one of the program's.
            say(
                *(line.text.replace("\n", "\n  ") for line in story.told(viewer.view, number).shown)
            )

    def state(self, viewer: Viewer) -> None:
        bidder = viewer.seat if viewer.bids_in_company else None
        if bidder is None:
            self._echo.show()
        else:
            self._echo.hide()
        say(*self._changes.since_last_asked(viewer))
        if bidder != self._bidder and self._echo.hidden:
            say(
                _("{name}, your typing is hidden until you have bid.").format(name=viewer.view.name)
            )
        self._bidder = bidder

    def news(self, item: NewsItem) -> None:
        say(one_line(item.text))

    def answer(self, number: int | None, answer: Answer) -> None:
        if answer.text and answer.data.get("kind") != "empty":
            say(answer.text)
