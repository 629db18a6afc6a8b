"""Pulls the chapters in which a peer may have more than we do, and answers its pulls.

One link at a time is the source, so that a newcomer downloads a game once. It stays the source only
while it delivers, so that a slow or lying peer holds nobody up.
"""

import heapq

from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.changes import write_message
from p2p_universalis.replica.host import Misconduct, PeerFlaw
from p2p_universalis.replica.intake import Intake
from p2p_universalis.replica.jobs import Describe, Failed, Supply
from p2p_universalis.replica.links import RETRY_SECONDS, Delivery, Link, PendingPull, SyncLinks
from p2p_universalis.storage.store import ChapterSummary

_WINDOW = 6  # pulls open at once: enough to keep both the worker and the judge busy
_FAR_BEHIND = 3  # chapters
_TURN_SECONDS = 1.0
_SECONDS_PER_ENTRY = 0.005  # what each new entry adds to the source's turn
_NOTHING = write_message([])


def _has_room(link: Link) -> bool:
    """Later chapters must not overtake one that takes several pages."""
    return len(link.requests) < _WINDOW and not any(
        request.start or request.promised > limits.PAGE_ENTRIES
        for request in link.requests.values()
    )


class CatchUp:
    def __init__(self, links: SyncLinks) -> None:
        self._links = links
        self._store = links.store
        self.intake = Intake(links, self._judged)
        self._serial = 0
        self._source: Link | None = None
        self._turn_ends = 0.0
        self._began_at = 0  # how many entries we held then

    @property
    def progress(self) -> tuple[int, int] | None:
        goal = max((link.goal for link in self._links.all() if link.fetching), default=0)
        if not goal or goal <= (held := self._store.last_seq):
            return None
        return held - self._began_at, goal - self._began_at

    # Learning what to pull

    def compare(self, link: Link, theirs: dict[int, ChapterSummary]) -> None:
        held = self._store.last_seq
        if self.progress is None:
            self._began_at = held
        ours = self._store.summaries(min(theirs), max(theirs)) if theirs else {}
        link.goal = max(link.goal, held) if link.fetching else held
        for chapter, summary in theirs.items():
            own = ours.get(chapter)
            if summary != own:
                if chapter not in link.wanted:
                    link.goal += max(0, summary.entries - (own.entries if own else 0))
                link.want(chapter, summary)
        self.advance()

    def offered(self, link: Link, offer: wire.Mention) -> None:
        lacking = set(self._store.lacking([id for _, id in offer.entries]))
        for chapter, id in offer.entries:
            if id in lacking:
                link.want(chapter)
        if link.wanted:
            self.advance()

    def pushed(self, link: Link, push: wire.Push) -> None:
        size = len(push.message)
        if len(link.wanted) < _FAR_BEHIND and self.intake.has_room(link, size):
            self.intake.accept(link, Delivery(push.chapter, size, push.reached), push.message)
        else:  # we are too far behind to use it now
            link.want(push.chapter)
            self.advance()

    def restart(self, link: Link) -> None:
        """The peer has forgotten this link's past, our pulls included."""
        for serial, request in list(link.requests.items()):
            if request.next is None:
                del link.requests[serial]
                link.want(request.chapter)

    # Pulling

    def advance(self) -> None:
        """Open as many pulls as may be open, and tell the host."""
        while link := self._choose_source():
            self._fill(link)
            if link.requests:
                break
        for link in self._links.all():
            if link.wanted and link is not self._source:
                delay = max(self._turn_ends - self._links.clock.time(), 0.01)
                if _has_room(link):
                    self._links.later("turn", delay, self.advance)
            self._watch_orphans(link)
        if not self._links.closed:
            self._links.host.progressed()

    def _choose_source(self) -> Link | None:
        source, now = self._source, self._links.clock.time()
        if source and source.live and source.fetching and now < self._turn_ends:
            return source
        everyone = self._links.all()
        after = everyone.index(source) + 1 if source in everyone else 0
        self._source, self._turn_ends = None, now + _TURN_SECONDS
        for link in everyone[after:] + everyone[:after]:
            if link.wanted and _has_room(link):
                self._source = link
                break
        return self._source

    def _fill(self, link: Link) -> None:
        busy = {request.chapter for request in link.requests.values()}
        chapters = list(link.wanted.keys() - busy)
        heapq.heapify(chapters)
        while chapters and link.live and _has_room(link):
            chapter = heapq.heappop(chapters)
            if chapter in link.wanted:  # the host may have called back in
                summary = link.wanted.pop(chapter)
                if summary is None or summary != self._summary(chapter):
                    self._pull(
                        link, PendingPull(chapter, 0, max(1, summary.entries if summary else 0))
                    )

    def _pull(self, link: Link, request: PendingPull) -> None:
        serial = self._serial = (self._serial + 1) % 2**32
        link.requests[serial] = request

        def send(message: bytes | Failed) -> None:
            heads = _NOTHING if isinstance(message, Failed) else message  # they only save bytes
            self._links.send(link, wire.Pull(serial, request.chapter, request.start, heads))

        if raws := self._page(request.chapter, 0):
            self._links.run(Describe(request.chapter, raws), send, link)
        else:
            send(_NOTHING)

    def paged(self, link: Link, page: wire.ChangePage) -> bool:
        """Take a page in, if it is one that we are waiting for."""
        request = link.requests.get(page.serial)
        if request is None or request.next is not None:
            return False
        if 0 < page.next <= request.start:
            raise Misconduct(PeerFlaw.ENDLESS_SYNC)
        request.next = page.next
        delivery = Delivery(request.chapter, len(page.message), None, page.serial)
        self.intake.accept(link, delivery, page.message)
        return True

    def _judged(self, link: Link, delivery: Delivery, accepted: int) -> None:
        if delivery.serial is None:
            self._watch_orphans(link)
            return
        if accepted:
            link.orphan_rounds = 0
        if link is self._source:
            earned = self._turn_ends + accepted * _SECONDS_PER_ENTRY
            self._turn_ends = min(earned, self._links.clock.time() + _TURN_SECONDS)
        if delivery.raws:
            self._links.host.progressed()
            return
        request = link.requests.pop(delivery.serial)
        held = self._summary(request.chapter).entries
        # We now hold all that it has up to there. If that is less than it claims, it is lying.
        waiting = sum(orphan.chapter == request.chapter for orphan in link.orphans.values())
        if held + waiting < (request.next or request.promised):
            raise Misconduct(PeerFlaw.ENDLESS_SYNC)
        self._count_repeat(link, "ours", request.chapter, held)
        if len(link.orphans) > limits.PAGE_ENTRIES:
            # The host may have forgotten an early one, and all that follows would pile up.
            for chapter in {orphan.chapter for orphan in link.orphans.values()} - link.refetched:
                link.refetched.add(chapter)
                link.want(chapter)
        if request.next:
            self._pull(link, PendingPull(request.chapter, request.next, request.promised))
        self.advance()

    def _count_repeat(self, link: Link, whose: str, chapter: int, held: int) -> None:
        link.repeats[whose, chapter] += 1
        if link.repeats[whose, chapter] > limits.REPEATS + held // 4:
            raise Misconduct(PeerFlaw.ENDLESS_SYNC)
        if len(link.repeats) > 2 * limits.WANTED_CHAPTERS:
            raise Misconduct(PeerFlaw.ENDLESS_SYNC)

    def _watch_orphans(self, link: Link) -> None:
        if link.orphans and not link.fetching:
            delay = RETRY_SECONDS * 2**link.orphan_rounds
            self._links.later(("orphans", link), delay, lambda: self._chase_orphans(link), link)

    def _chase_orphans(self, link: Link) -> None:
        """Fetch orphans again, as the host may have forgotten them, along with their neighbours."""
        link.orphans = {id: o for id, o in link.orphans.items() if not self._store.has(id)}
        if not link.orphans or link.fetching or link.deliveries:
            self._watch_orphans(link)
            return
        if link.orphan_rounds >= limits.ORPHAN_ROUNDS:
            raise Misconduct(PeerFlaw.ORPHANS)
        link.orphan_rounds += 1
        for orphan in link.orphans.values():
            link.want(orphan.chapter)
        self.advance()

    # Answering

    def pulled(self, link: Link, pull: wire.Pull) -> None:
        if len(link.pulls) >= limits.OPEN_PULLS:
            raise Misconduct(PeerFlaw.FLOOD)
        if len(pull.message) > limits.ENTRY_BYTES:
            raise Misconduct(PeerFlaw.OVERSIZED)
        link.pulls.append(pull)
        if len(link.pulls) == 1:
            self._answer(link)

    def _answer(self, link: Link) -> None:
        pull = link.pulls[0]
        held = self._summary(pull.chapter).entries
        self._count_repeat(link, "theirs", pull.chapter, held)
        raws = self._page(pull.chapter, pull.start)
        end = pull.start + len(raws)

        def send(message: bytes | Failed) -> None:
            if isinstance(message, Failed):
                raise Misconduct(message.flaw)
            link.pulls.popleft()
            if link.pulls:
                self._answer(link)
            self._links.send(link, wire.ChangePage(pull.serial, end if end < held else 0, message))

        self._links.run(Supply(pull.chapter, raws, pull.message), send, link)

    def _page(self, chapter: int, start: int) -> list[bytes]:
        return self._store.page(chapter, start, limits.PAGE_ENTRIES, limits.PAGE_BYTES)

    def _summary(self, chapter: int) -> ChapterSummary:
        return self._store.summaries(chapter, chapter).get(chapter, ChapterSummary(0, b""))
