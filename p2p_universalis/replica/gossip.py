"""Spreads newly stored entries: by a push at once, or by a mention soon after.

A push names the replicas that it has reached, so in a full mesh nobody relays it. Since that list
may be wrong, each replica also offers the ids to those it did not push to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.changes import spell_message
from p2p_universalis.replica.intake import Intake
from p2p_universalis.replica.links import Link, SyncLinks
from p2p_universalis.storage.store import StoredEntry

NEWS_SECONDS = 0.2
_FEW = 64  # more entries than this are pulled by those who lack them, not pushed or listed
_NEWS_CHAPTERS = 1024  # in one frame


@dataclass
class _Push:
    chapter: int
    targets: list[Link]
    reached: list[bytes]
    raws: list[bytes] = field(default_factory=list, compare=False)


class Gossip:
    def __init__(self, links: SyncLinks, intake: Intake, tag: bytes) -> None:
        self._links = links
        self._intake = intake
        self._tag = tag

    def spread(self, records: Sequence[StoredEntry]) -> None:
        everyone, pushes, size = self._links.all(), list[_Push](), 0
        for record in records:
            origin = self._intake.claim(record.id)
            reached = origin.reached if origin else []
            others = [link for link in everyone if not origin or link is not origin.link]
            targets = []
            if reached is not None and len(records) <= _FEW and size < limits.PAGE_BYTES:
                targets = [link for link in others if link.tag not in reached]
            if targets:
                tags = [self._tag, *(link.tag for link in targets if link.tag), *(reached or ())]
                push = _Push(record.chapter, targets, list(dict.fromkeys(tags))[:255])
                if push not in pushes[-1:]:
                    pushes.append(push)
                pushes[-1].raws.append(record.raw)
                size += len(record.raw)
            for link in others:
                if link not in targets:
                    self._mention(link, record)
        for push in pushes:
            frame = wire.Push(push.chapter, push.reached, spell_message(push.raws))
            for link in push.targets:
                self._links.send(link, frame)

    def _mention(self, link: Link, record: StoredEntry) -> None:
        ids = link.news.setdefault(record.chapter, [])
        if ids is not None:
            ids.append(record.id)
            if len(ids) > _FEW:
                link.news[record.chapter] = None
            self._links.later("news", NEWS_SECONDS, self._tell)

    def _tell(self) -> None:
        # A chapter half taken in would only make the others pull it from us in vain.
        unfinished = self._intake.unfinished()
        for link in self._links.all():
            entries: list[tuple[int, bytes]] = []
            summaries = {}
            for chapter in sorted(link.news.keys() - unfinished)[:_NEWS_CHAPTERS]:
                if ids := link.news.pop(chapter):
                    entries += [(chapter, id) for id in ids]
                else:
                    summaries.update(self._links.store.summaries(chapter, chapter))
            if summaries:
                self._links.send(link, wire.Summaries(summaries))
            if entries:
                self._links.send(link, wire.Mention(entries))
            if link.news:
                self._links.later("news", NEWS_SECONDS, self._tell)
