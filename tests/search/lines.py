"""Every order in which honest programs can get the moves and votes of a race.

Anything ever signed may reach any program at any later time, or never. A step is one program
taking in as much as it likes and then signing one vote. All judging is the ledger's own.
"""

from collections import deque
from itertools import combinations

from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import voter
from tests.search.copies import Violation, sign_vote

FORK, BLAME, STUCK = "two settled stories", "an honest key is blamed", "a majority is stuck"
TAKEN_BACK, NO_PROOF = "a settled move is taken back", "a fork has no proof"
_ROUNDS = 12


class View:
    """What one program holds, and what it makes of that. Equal contents are one object."""

    def __init__(self, checkpoint, moves, votes):
        self.checkpoint, self.moves, self.votes = checkpoint, moves, votes
        ledger = checkpoint.open()
        tip, self.next, self.due = ledger.tip(), {}, {}
        settled = ledger.settled(tip)
        line = [node for node in ledger.tree.ancestors(tip) if node.depth <= settled]
        self.settled = frozenset(node.id for node in line)
        self.all_settled = settled == tip.depth
        self.voters = ledger.finality.due(tip)[0].voters
        conflicts = ledger.index.conflicts.values()
        self.forked = any(conflict.forked for conflict in conflicts)
        self.blamed = {key for conflict in conflicts for key in conflict.keys}


class Views:
    def __init__(self, race):
        self._race, self._known = race, {}
        self.empty = self._view(lambda: race.start, frozenset(), frozenset())

    def __len__(self):
        return len(self._known)

    def given(self, view, item):
        """The view after taking a move or a vote. The same view if that must wait, or is old."""
        if item not in view.next:
            view.next[item] = (self._move if isinstance(item, str) else self._vote)(view, item)
        return view.next[item]

    def vote_due(self, view, identity):
        if identity not in view.due:
            ledger = view.checkpoint.open()
            due = voter.next_vote(ledger.tree, ledger.finality, ledger.tip(), identity.key)
            view.due[identity] = due and sign_vote(due.vote, identity)
        return view.due[identity]

    def merged(self, view, items):
        while True:
            before = view
            for item in items:
                view = self.given(view, item)
            if view is before:
                return view

    def _move(self, view, name):
        parent, added = self._race.moves[name]
        if name in view.moves or (parent and parent not in view.moves):
            return view
        return self._view(
            lambda: view.checkpoint.with_entries(added), view.moves | {name}, view.votes
        )

    def _vote(self, view, signed):
        if signed in view.votes:
            return view
        ledger = view.checkpoint.open()
        try:
            counted = ledger.finality.admit(signed)
        except BadEntry:
            return view
        if not counted:
            return view
        votes = frozenset(v for v in view.votes if v.id not in counted[0].covered) | {signed}
        # After a fork, each keeps the line that it saw first.
        kept = ledger.finality.kept and view.settled
        return self._view(lambda: view.checkpoint.after(ledger), view.moves, votes, kept)

    def _view(self, checkpoint, moves, votes, kept=None):
        key = moves, votes, kept
        if key not in self._known:
            self._known[key] = View(checkpoint(), moves, votes)
        return self._known[key]


class Search:
    """`twice` is a seat that is run on two laptops, each unaware of the other's votes."""

    def __init__(self, race, epochs, twice=None, only=None):
        self.race, self.epochs, self.only = race, epochs, only
        self.programs = race.keys + ([] if twice is None else [race.keys[twice]])
        self.guilty = set() if twice is None else {race.keys[twice].key}
        self.views = Views(race)
        self.states = self.forks = 0
        self._reachable, self._settles = {}, set()

    def run(self):
        """Raises Violation: for any broken promise, or for `only` that one."""
        first = (self.views.empty,) * len(self.programs), frozenset()
        came_from, queue = {first: None}, deque([first])
        while queue:
            state = queue.pop() if self.only else queue.popleft()
            self.states += 1
            try:
                following = list(self._steps(*state))
            except Violation as violation:
                raise Violation(violation.promise, self._path(came_from, state)) from None
            for step, after in following:
                if after not in came_from:
                    came_from[after] = state, step
                    queue.append(after)
        return self

    def _steps(self, held, signed):
        reachable = [self._reach(view, signed) for view in held]
        self._check(held, signed, {view for views, _ in reachable for view in views})
        for place, identity in enumerate(self.programs):
            views, ways = reachable[place]
            if identity not in ways:
                ways[identity] = self._ways_to_vote(views, identity)
            for vote, view in ways[identity]:
                after = (*held[:place], view, *held[place + 1 :]), signed | {vote}
                yield (place, vote), after

    def _reach(self, view, signed):
        """Every view that this one can grow into, smallest first."""
        key = view, signed
        if key not in self._reachable:
            found, items = {view: None}, [*self.race.moves, *sorted(signed)]
            queue = deque(found)
            while queue:
                before = queue.popleft()
                for item in items:
                    after = self.views.given(before, item)
                    if not before.settled <= after.settled:
                        self._broken(TAKEN_BACK)
                    if after not in found:
                        found[after] = None
                        queue.append(after)
            self._reachable[key] = tuple(found), {}
        return self._reachable[key]

    def _ways_to_vote(self, views, identity):
        """A program that could sign the same vote knowing less can learn the rest afterwards."""
        ways = {}
        for view in views:
            vote = self.views.vote_due(view, identity)
            if vote and vote.vote.epoch < self.epochs:
                ways.setdefault(vote, []).append(view)
        least = []
        for vote, candidates in ways.items():
            kept = []
            for view in candidates:
                items = [*view.moves, *view.votes]
                if not any(self._leads_to(less, view, items) for less in kept):
                    kept.append(view)
            least += [(vote, self.views.given(view, vote)) for view in kept]
        return least

    def _leads_to(self, less, view, items):
        return less.moves <= view.moves and self.views.merged(less, items) is view

    def _check(self, held, signed, views):
        if any(view.blamed - self.guilty for view in views):
            self._broken(BLAME)
        stories = sorted({view.settled for view in views}, key=len)
        if any(not story <= stories[-1] for story in stories) or any(v.forked for v in views):
            everything = self.views.merged(self.views.empty, [*self.race.moves, *sorted(signed)])
            self.forks += 1
            if not self.guilty or self.only == FORK:
                self._broken(FORK)
            elif not (everything.forked and everything.blamed):
                self._broken(NO_PROOF)
        if not self.guilty and self.only in (None, STUCK):
            for group in combinations(range(len(held)), len(held) // 2 + 1):
                self._check_settles(group, [held[place] for place in group])

    def _check_settles(self, group, held):
        """Left alone, with every move, a majority settles its story and falls silent."""
        votes = sorted(vote for view in held for vote in view.votes)
        view = self.views.merged(held[0], [*self.race.moves, *votes])
        if (key := (group, view)) in self._settles:
            return
        self._settles.add(key)
        members = [self.programs[place] for place in group]
        for _ in range(_ROUNDS * len(members)):
            if (
                vote := next(filter(None, (self.views.vote_due(view, m) for m in members)), None)
            ) is None:
                break
            view = self.views.given(view, vote)
        has_say = 2 * sum(member.key in view.voters for member in members) > len(view.voters)
        if vote or (has_say and not view.all_settled):
            self._broken(STUCK)

    def _broken(self, promise):
        if self.only in (None, promise):
            raise Violation(promise)

    def _path(self, came_from, state):
        names = {added[-1].id: name for name, (_, added) in self.race.moves.items()}
        names[self.race.start.lineage.anchor] = "the root"
        steps = []
        while came_from[state]:
            state, (place, signed) = came_from[state]
            vote = signed.vote
            seen = f", seen {names.get(vote.seen, 'x')}" if vote.seen else ""
            steps.append(f"{'ABCDE'[place]}: {names.get(vote.head, 'x')} in {vote.epoch}{seen}")
        return steps[::-1]
