"""Telling the players of a second start, and of votes that contradict each other."""

from p2p_universalis.ledger.format2.starts import founder_of, splitting_founder
from p2p_universalis.table.notices import Notices
from p2p_universalis.table.roster import Roster
from p2p_universalis.table.stored_ledger import StoredLedger
from p2p_universalis.table.values import News, Notice


class ConflictNotices:
    """Each is told when it is found. A fork that stops the table is told at every opening too."""

    def __init__(self, stored: StoredLedger, roster: Roster, notices: Notices) -> None:
        self._stored, self._roster, self._notices = stored, roster, notices
        self.fork: Notice | None = None
        self._told = {notice for notice in self._found() if notice.news is not News.FORK}

    def tell_new(self) -> None:
        found = self._found()
        self.fork = next((notice for notice in found if notice.news is News.FORK), None)
        for notice in found:
            if notice not in self._told:
                self._told.add(notice)
                self._notices.add(notice)

    def _found(self) -> list[Notice]:
        ledger, name_of, found = self._stored.ledger, self._roster.name_of, []
        starts = ledger.index.starts
        if len(starts) > 1 and len(ledger.lineage.games) == 1:
            founder = founder_of(ledger.tree, ledger.tree.sittings[starts[-1]])
            found.append(Notice(News.TWO_STARTS, name_of(founder)))
            if ledger.anchor is None and (key := splitting_founder(ledger.tree, ledger.finality)):
                found.append(Notice(News.FORK, name_of(key)))
        for root, conflict in ledger.index.conflicts.items():
            names = ", ".join(sorted(map(name_of, conflict.keys)))
            stops = conflict.forked and root == ledger.finality.due(self._stored.proposed)[0].root
            if stops or names:
                found.append(Notice(News.FORK if stops else News.SIGNED_BOTH, names or "?"))
        return found
