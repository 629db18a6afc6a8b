"""What is new at a table since a front end last asked."""

import time
from collections.abc import Iterator

from msgspec import Struct

from p2p_universalis import commands
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.present.answers import Json
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Standing
from p2p_universalis.words import table as words
from p2p_universalis.words.i18n import _, speaking

PROGRESS_SECONDS = 1.0
_GRAVE = (
    News.MISCONDUCT,
    News.DISK_FULL,
    News.STORE_LOST,
    News.STORE_SET_ASIDE,
    News.OTHER_VERSION,
    News.OLDER_PLAYERS,
    News.TOO_OLD,
    News.FOLDER_FULL,
    News.FOLDER_CLOSED,
    News.FOLDER_BAD_FILE,
)
_FOR_PHONES = (News.REPLAYED, News.RETURNED, News.KNOCK, News.SPECTATOR, News.SIGNED_BOTH)
"""The rest are about the laptop: its files, its program and what to type there."""


class NewsItem(Struct, frozen=True):
    """`event` and `data` are a public interface, described in docs/programs.md."""

    event: str
    text: str
    data: Json
    grave: bool = False


class NewPassages(Struct, frozen=True):
    """They may be very many, so they come as numbers for `story.told`."""

    first: int
    end: int


def progress_item(done: int, total: int) -> NewsItem:
    return NewsItem("progress", words.progress(done, total), {"done": done, "total": total})


def warn_older_programs(session: Session) -> None:
    """They have no notice for what their version costs the table, but they show table talk."""
    for speaker, notice in session.versions.take_unsaid():
        with speaking(session.table.state.setup.language):
            speaker.say(words.explain(notice))


@for_viewer
def new_notices(viewer: Viewer) -> list[NewsItem]:
    warn_older_programs(viewer.session)
    notices = viewer.notices
    new, viewer.notices_told = notices[viewer.notices_told :], len(notices)
    return [
        NewsItem(
            "notice",
            words.explain(notice),
            {"kind": notice.news, "player": notice.name, "detail": notice.detail},
            notice.news in _GRAVE,
        )
        for notice in new
        if notice.news in _FOR_PHONES or not viewer.on_phone
    ]


class NewsFeed:
    """For a front end that prints. One that redraws needs only `new_notices`."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._table = viewer, viewer.table
        self._told, self._tip = self._table.length, self._table.tip_id
        self._remarks = self._table.remarks
        self._standing = Standing.SEATED
        self._rewind: Rewind | None = None
        self._branches: set[bytes] = set()
        self._progressed: float | None = None

    def everything(self) -> list[NewsItem | NewPassages]:
        """A long catch-up gives its progress, and none of the states that it passes through."""
        with self._viewer.speaking():
            if (progress := self._table.progress) is not None:
                return [progress_item(*progress)] if self._progress_is_due() else []
            self._progressed = None
            if self._table.broken:
                return []
            news = [*self._story(), *self._talk(), *self._new_standing()]
            # A move that lost a race is told with its command instead.
            notices = new_notices(self._viewer)
            news += [each for each in notices if each.data["kind"] is not News.RETURNED]
            return [*news, *self._returned(), *self._choices()]

    def _progress_is_due(self) -> bool:
        now, since = time.monotonic(), self._progressed
        due = since is not None and now - since >= PROGRESS_SECONDS
        if due or since is None:
            self._progressed = now
        return due

    def _story(self) -> Iterator[NewsItem | NewPassages]:
        table = self._table
        if table.tip_id == self._tip:
            return
        kept = min(table.standing_since(self._tip), self._told)
        if kept < self._told:
            text = _("The story has changed after move {number}, and goes on from there.")
            yield NewsItem("rewound", text.format(number=kept - 1), {"to": kept - 1})
        self._told, self._tip = table.length, table.tip_id
        yield NewPassages(kept, self._told)

    def _talk(self) -> Iterator[NewsItem]:
        new, self._remarks = self._table.remarks - self._remarks, self._table.remarks
        for remark in self._table.talk(new) if new > 0 else ():
            text = _("{name} says: {text}").format(name=remark.name, text=remark.text)
            yield NewsItem("talk", text, {"player": remark.name, "said": remark.text})

    def _new_standing(self) -> Iterator[NewsItem]:
        if (standing := self._viewer.view.standing) is not self._standing:
            self._standing = standing
            yield NewsItem("standing", words.explain(standing), {"standing": standing})

    def _returned(self) -> Iterator[NewsItem]:
        for view in self._viewer.views:
            for returned in view.returned:
                line = commands.write(returned.action, returned.state)
                text = _("Your move lost a race and cost nothing. If it still fits, repeat: {line}")
                whose = f"{view.name}: " if self._viewer.shared else ""
                data = {"command": line, "player": view.name}
                yield NewsItem("returned", whose + text.format(line=line), data)
                view.dismiss(returned)

    def _choices(self) -> Iterator[NewsItem]:
        if (rewind := self._table.rewind) and rewind != self._rewind:
            text = " ".join([words.explain(rewind), _("Type /accept or /branch.")])
            yield NewsItem("rewind", text, {"moves": rewind.moves, "reveals": rewind.reveals})
        self._rewind = rewind
        for number, offer in enumerate(self._viewer.view.branches, 1):
            if offer.id not in self._branches:
                self._branches.add(offer.id)
                how = _("Type /follow {number}.").format(number=number)
                data = {"number": number, "player": offer.name, "move": offer.number}
                yield NewsItem("branch", f"{words.explain(offer)} {how}", data)
