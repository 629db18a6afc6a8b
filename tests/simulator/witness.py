"""What the honest players are promised, checked by what their tables show them.

It knows nothing of votes, acks or the choice of line, so it can judge any format.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from p2p_universalis import rules
from p2p_universalis.rules import events as ev
from p2p_universalis.table.values import News
from tests.simulator.promises import Violation
from tests.simulator.wiretap import Wiretap

STAYS = "settled stays"
ONE_STORY = "one settled story"
NO_REWIND = "no rewind"
ONE_ROLL = "one roll"
BLIND_BIDS = "no informed bid"
NO_BLAME = "no blame"
NO_PENALTY = "no penalty"
NOTHING_LOST = "nothing lost"
GOES_ON = "a majority goes on"
PROOF = "a fork is proved"
PROMISES = [STAYS, ONE_STORY, NO_REWIND, ONE_ROLL, BLIND_BIDS, NO_BLAME, NO_PENALTY]
PROMISES += [NOTHING_LOST, GOES_ON, PROOF]

_NAMING_A_KEY = News.FORK, News.SIGNED_BOTH


@dataclass
class Player:
    """What one honest player has been shown, over all restarts."""

    settled: list = field(default_factory=list)
    story: list = field(default_factory=list)
    rolls: dict = field(default_factory=dict)
    notices: set = field(default_factory=set)
    accepted: list = field(default_factory=list)
    table: object = None
    mark: tuple = ()
    noticed: int = 0


class Witness:
    """`prelude` is the settled story that the run starts from. `only` overlooks other promises."""

    def __init__(self, world, prelude=(), only=None):
        self.world, self.prelude, self.only = world, list(prelude), only
        self.wiretap = Wiretap()
        self.sent = self.wiretap.sent
        self.players = defaultdict(Player)
        self.before_restoring, self.gone_back = [], set()
        self.typed_bids = defaultdict(set)
        self.forked = False

    def demand(self, holds, promise, what):
        if not holds and self.only in (None, promise):
            raise Violation(promise, what)

    # What happens to the players

    def stored(self, machine, raw):
        self.wiretap.stored(machine, raw)

    def submitted(self, machine, seat, action, state, seq):
        if rules.is_ballot(action) or machine.cheats:
            return
        player, number = self.players[machine], state.moves + 1
        # A secret stands in the story sealed, not as it was typed.
        action = next((p.action for p in player.story[number:][:1] if p.seat == seat), action)
        player.accepted.append((number, seat, action))

    def restored(self, machine, *, with_record):
        """The player has gone back in time. What they had been shown as settled still stands.

        Only a laptop that is lost with its record takes along what nobody else had heard of, and
        so do two that both go back.
        """
        self.gone_back.add(machine)
        if len(self.gone_back) > 1:
            self.before_restoring.clear()
            with_record = False
            self.wiretap.forgotten_by_all(self.gone_back)
        earlier = self.players.pop(machine, None)
        if earlier and with_record:
            self.before_restoring.append(earlier)
        if not with_record:
            self.wiretap.lost(machine)

    def look(self, machine):
        """After every event at a machine."""
        if machine.cheats:
            self.players.pop(machine, None)
            return
        table, player = machine.table, self.players[machine]
        if player.table is not table:
            player.table, player.mark, player.noticed = table, (), 0
        if len(table.notices) > player.noticed:
            self._hear(machine, player)
        self.demand(table.rewind is None, NO_REWIND, "a player is asked about a rewind")
        if (mark := (table.tip_id, table.settled)) != player.mark:
            kept = self._read(table, player)
            player.mark = mark
            self._compare_settled(table, player, kept)
            for passage in player.story[max(kept, len(self.prelude)) :]:
                self._check_dice(player, player.story, passage)
                self._check_bids(machine, passage)

    def at_rest(self, machines):
        """These machines are a majority, and have had all the time that they need."""
        for machine in machines:
            table, sealing = machine.table, machine.table.shared_sealing
            waiting = table.settled != table.length - 1 or (sealing and sealing.confirming)
            self.demand(not waiting, GOES_ON, "a majority leaves moves provisional")
            same = table.tip_id == machines[0].table.tip_id
            self.demand(same, GOES_ON, "a majority is shown different stories")

    def held_up_by(self, machine):
        """The table is at rest, and shows this honest player as withholding."""
        # A new key cannot open what the seat's old one has sealed.
        self.demand(machine.latecomer, NO_BLAME, "an honest player is shown as withholding")

    @property
    def halted(self):
        """A key that was run twice has split the table, or stopped it."""
        told = (notice.news for player in self.players.values() for notice in player.notices)
        return self.forked or News.FORK in told

    def conclude(self, machines):
        """The network has healed and gone quiet. `machines` are the honest ones with a seat."""
        for machine, player in self.players.items():
            scenes = machine.table.cut_scenes()
            for scene in scenes:
                for passage in scene:
                    self._check_dice(player, player.story[: scene[0].number] + scene, passage)
            readers = machines if machine in machines and not self.halted else [machine]
            for reader in readers if player.accepted else ():
                lost = set(player.accepted) - self._readable(reader)
                self.demand(not lost, NOTHING_LOST, f"accepted, but nowhere to be read: {lost}")
        if self.halted:
            self._check_proof()
        else:
            same = all(machine.table.state == machines[0].table.state for machine in machines)
            self.demand(same, GOES_ON, "the same story, but different states")

    # The checks

    def _read(self, table, player):
        """Bring the player's copy of the story up to date. Returns how much of it still stands."""
        if player.mark:
            kept = min(table.standing_since(player.mark[0]), len(player.story))
        else:
            player.story, kept = self.prelude, min(len(self.prelude), table.length)
        player.story = player.story[:kept] + [table.passage(n) for n in range(kept, table.length)]
        return kept

    def _compare_settled(self, table, player, kept):
        old, story = player.settled, player.story
        if story[kept : len(old)] != old[kept:]:
            self.demand(False, STAYS, f"a move up to {len(old) - 1} was settled, and has changed")
            old = player.settled = old[:kept]
        new = story[: table.settled + 1]
        self.demand(len(new) >= len(old), STAYS, "a settled move is provisional again")
        # A lobby is the host's draft.
        if len(new) <= len(old) or not (old or any(_events(p, ev.Started) for p in new)):
            return
        player.settled, start = new, max(len(old), len(self.prelude))
        for other in (*self.players.values(), *self.before_restoring):
            if _differ(new[start:], other.settled[start:]):
                self.demand(self.world.twin, ONE_STORY, "two players have different settled moves")
                self.forked = bool(self.world.twin)

    def _check_dice(self, player, line, passage):
        if not (throws := _events(passage, ev.DiceRolled)):
            return
        earlier = [p for p in reversed(line) if p.number < passage.number]
        if not next(e for p in earlier for e in _events(p, ev.RollOpened)).sealed:
            return  # Real dice are the players' own affair.
        complication = next(p for p in earlier if _events(p, ev.ComplicationStarted))
        name = complication.number, complication.seat, complication.action
        player.rolls.setdefault(name, throws)
        for other in [player] if self.forked else (*self.players.values(), *self.before_restoring):
            same = other.rolls.get(name, throws) == throws
            self.demand(same, ONE_ROLL, f"two rolls are shown for move {complication.number}")

    def _check_bids(self, machine, passage):
        for result in _events(passage, ev.BidsRevealed):
            self.demand(not result.void, NO_PENALTY, f"a bid was payable and is void: {result}")
            for who, amount in result.bids:
                typed = amount in self.typed_bids[result.scene, who.seat]
                self.demand(typed, BLIND_BIDS, "a bid counts that nobody typed")
                # Whatever a key that is run twice does elsewhere, one's own bid stays hidden.
                rivals = [machine] if self.world.twin else self.world.machines
                informed = self.wiretap.sealed_after_a_reveal(
                    result.scene, who.seat, amount, rivals
                )
                self.demand(not informed, BLIND_BIDS, f"{who.name} bid after a rival had revealed")

    def _hear(self, machine, player):
        notices = machine.table.notices[player.noticed :]
        player.noticed += len(notices)
        player.notices.update(notices)
        twin = self.world.twin
        for notice in notices:
            if notice.news in _NAMING_A_KEY:
                just = twin and notice.name in (twin.name, "?")
            elif notice.news is News.TWO_STARTS:
                just = self.world.starts > 1
            elif notice.news is News.MISCONDUCT:
                just = any(m.cheats and m.name == notice.name for m in self.world.machines)
            else:
                continue
            self.demand(just, NO_BLAME, f"{machine.name} is told: {notice}")

    def _check_proof(self):
        everyone, name = self.players.values(), self.world.twin.name
        for machine, player in self.players.items():
            apart = any(_differ(player.settled, other.settled) for other in everyone)
            if apart or any(notice.news is News.FORK for notice in player.notices):
                proving = (*_NAMING_A_KEY, News.TWO_STARTS)
                named = {notice.name for notice in player.notices if notice.news in proving}
                self.demand(name in named, PROOF, f"{machine.name} is not told who forked the game")
        self.world.count("fork with a proof" if self.forked else "halt with a proof")

    def _readable(self, machine):
        cut = (passage for scene in machine.table.cut_scenes() for passage in scene)
        return {(p.number, p.seat, p.action) for p in (*self.players[machine].story, *cut)}


def _events(passage, kind):
    return [event for event in passage.events if isinstance(event, kind)]


def _differ(one, other):
    return one[: len(other)] != other[: len(one)]
