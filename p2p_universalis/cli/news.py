"""Finding out what is new at a table since a front end was last told."""

import time

from p2p_universalis import commands
from p2p_universalis.cli.front import Front
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Standing
from p2p_universalis.words import table as words
from p2p_universalis.words.i18n import _

PROGRESS_SECONDS = 1.0


class Herald:
    def __init__(self, session: Session, front: Front) -> None:
        self._session, self._table, self._front = session, session.table, front
        self._told, self._tip = self._table.length, self._table.tip_id
        self._remarks, self._notices = self._table.remarks, 0
        self._standing = Standing.SEATED
        self._rewind: Rewind | None = None
        self._branches: set[bytes] = set()
        self._progressed: float | None = None

    def report(self) -> None:
        if self._table.broken or self._catching_up():
            return
        self._story()
        self._talk()
        self._notes()
        self._choices()
        self._front.state(self._session)

    def _catching_up(self) -> bool:
        """A long catch-up shows its progress, and none of the states that it passes through."""
        if (progress := self._table.progress) is None:
            self._progressed = None
            return False
        now = time.monotonic()
        if self._progressed is None:
            self._progressed = now
        elif now - self._progressed >= PROGRESS_SECONDS:
            self._progressed, (done, total) = now, progress
            data = {"done": done, "total": total}
            self._front.news("progress", words.progress(done, total), data)
        return True

    def _story(self) -> None:
        game_loop, kept = self._table.game_loop, min(self._told, self._table.length)
        if game_loop.shown.tip.id == self._tip:
            return
        with game_loop.guard():
            tree, story = game_loop.stored.ledger.tree, game_loop.stored.story
            if last := tree.nodes.get(self._tip):
                kept = next((node.depth for node in tree.ancestors(last) if node in story), 0) + 1
        if kept < self._told:
            text = _("The story has changed after move {number}, and goes on from there.")
            self._front.news("rewound", text.format(number=kept - 1), {"to": kept - 1})
        self._told, self._tip = self._table.length, game_loop.shown.tip.id
        self._front.story(self._session, range(kept, self._told))

    def _talk(self) -> None:
        new, self._remarks = self._table.remarks - self._remarks, self._table.remarks
        for remark in self._table.talk(new) if new > 0 else ():
            text = _("{name} says: {text}").format(name=remark.name, text=remark.text)
            self._front.news("talk", text, {"player": remark.name, "said": remark.text})

    def _notes(self) -> None:
        table, front = self._table, self._front
        if (standing := self._session.standing) is not self._standing:
            self._standing = standing
            front.news("standing", words.explain(standing), {"standing": standing})
        for notice in table.notices[self._notices :]:
            data = {"kind": notice.news, "player": notice.name, "detail": notice.detail}
            if notice.news is not News.RETURNED:
                front.news("notice", words.explain(notice), data)
        self._notices = len(table.notices)
        for returned in table.returned:
            line = commands.write(returned.action, returned.state)
            text = _("Your move lost a race and cost nothing. If it still fits, repeat: {line}")
            front.news("returned", text.format(line=line), {"command": line})
            table.dismiss(returned)

    def _choices(self) -> None:
        table, front = self._table, self._front
        if (rewind := table.rewind) and rewind != self._rewind:
            text = " ".join([words.explain(rewind), _("Type /accept or /branch.")])
            front.news("rewind", text, {"moves": rewind.moves, "reveals": rewind.reveals})
        self._rewind = rewind
        for number, offer in enumerate(table.branches, 1):
            if offer.id not in self._branches:
                self._branches.add(offer.id)
                how = _("Type /follow {number}.").format(number=number)
                data = {"number": number, "player": offer.name, "move": offer.number}
                front.news("branch", f"{words.explain(offer)} {how}", data)
