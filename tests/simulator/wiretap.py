"""When each bid was sealed, and when its secret left the laptop: no screen shows that."""

from collections import defaultdict
from itertools import count

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing


class Wiretap:
    def __init__(self):
        self._moments = count()
        self._sealed = {}  # commitment -> the moment
        self._opened = defaultdict(list)  # (scene, seat, amount) -> the moments of sealing
        self._unsent = defaultdict(list)  # machine -> (scene, seat) of its reveals
        self._left = {}  # (machine, scene, seat) -> the moment

    def stored(self, machine, raw):
        entry = entries.read(raw).entry
        if entry.author != machine.key:
            return
        if isinstance(entry, entries.Commit):
            self._sealed.setdefault(entry.digest, next(self._moments))
        elif isinstance(entry, entries.Reveal):
            ledger = machine.game_loop.stored.ledger
            node = ledger.tree.nodes[entry.at]
            round = ledger.states.after(node).rounds[0]
            if round.kind is rules.RoundKind.BID:
                seat = ledger.tree.sitting_after(node).seats[entry.author]
                digest = sealing.commitment(entry.game, entry.round, seat, entry.value, entry.salt)
                self._opened[round.scene, seat, entry.value].append(self._sealed[digest])
                self._unsent[machine].append((round.scene, seat))

    def sent(self, machine):
        """Any frame or file may hold all that the machine has."""
        for reveal in self._unsent.pop(machine, ()):
            self._left.setdefault((machine, *reveal), next(self._moments))

    def lost(self, machine):
        self._unsent.pop(machine, None)

    def forgotten_by_all(self, machines):
        """The reveals of these machines, which have all gone back to backups."""
        for machine in machines:
            self.lost(machine)
        self._left = {key: at for key, at in self._left.items() if key[0] not in machines}

    def sealed_after_a_reveal(self, scene, seat, amount, rivals):
        sealed = max(self._opened[scene, seat, amount])
        return any(
            machine in rivals and of == scene and by != seat and left < sealed
            for (machine, of, by), left in self._left.items()
        )
