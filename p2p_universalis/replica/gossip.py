"""Spreads newly stored entries: by a push at once, or by a mention soon after.

A push names the replicas that it has reached, so in a full mesh nobody relays it. Since that list
may be wrong, each replica also offers the ids to those it did not push to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.intake import Intake
from p2p_universalis.replica.jobs import Failed, Pack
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
    records: list[StoredEntry] = field(default_factory=list)


class Gossip:
    def __init__(self, links: SyncLinks, intake: Intake, tag: bytes) -> None:
        self._links = links
        self._intake = intake
        self._tag = tag
        self._queue: list[_Push] = []
        self._queued = 0
        self._queued_bytes = 0
        self._packing = False

    def spread(self, records: Sequence[StoredEntry]) -> None:
        everyone = self._links.all()
        for record in records:
            origin = self._intake.claim(record.id)
            reached = origin.reached if origin else []
            others = [link for link in everyone if not origin or link is not origin.link]
            targets = []
            if (
                reached is not None
                and len(records) <= _FEW > self._queued
                and self._queued_bytes < limits.PAGE_BYTES
            ):
                targets = [link for link in others if link.tag not in reached]
                if targets:
                    self._enqueue(record, targets, reached)
            for link in others:
                if link not in targets:
                    self._mention(link, record)
        self._pack()

    def _enqueue(self, record: StoredEntry, targets: list[Link], reached: list[bytes]) -> None:
        tags = [self._tag, *(link.tag for link in targets if link.tag), *reached]
        tags = list(dict.fromkeys(tags))[:255]
        last = self._queue[-1] if self._queue else None
        if not last or (last.chapter, last.targets, last.reached) != (
            record.chapter,
            targets,
            tags,
        ):
            self._queue.append(_Push(record.chapter, targets, tags))
        self._queue[-1].records.append(record)
        self._queued += 1
        self._queued_bytes += len(record.raw)

    def _pack(self) -> None:
        if self._queue and not self._packing:
            pushes, self._queue, self._packing = self._queue, [], True
            self._queued = self._queued_bytes = 0
            job = Pack([[record.raw for record in push.records] for push in pushes])
            self._links.run(job, lambda answer: self._send(pushes, answer), urgent=True)

    def _send(self, pushes: list[_Push], messages: list[bytes] | Failed) -> None:
        self._packing = False
        for index, push in enumerate(pushes):
            for link in push.targets:
                if isinstance(messages, Failed):
                    for record in push.records:
                        self._mention(link, record)
                else:
                    self._links.send(link, wire.Push(push.chapter, push.reached, messages[index]))
        self._pack()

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
