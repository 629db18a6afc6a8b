"""What the learner has done so far. It is read off the real game, so any order will do."""

from enum import Enum, auto
from random import Random

from p2p_universalis import rules
from p2p_universalis.commands import cards
from p2p_universalis.rules import events
from p2p_universalis.table.session import Session

LEARNER, MIRA, OTTO = 0, 1, 2


class Skill(Enum):
    TENET = auto()
    COLOUR = auto()
    TRAIT = auto()
    CARD = auto()
    FACT_IN_A_SENTENCE = auto()
    SAID_ALOUD = auto()
    CHALLENGE = auto()
    INTERRUPT = auto()
    ROLL = auto()


_SHOWN_BY: dict[type, Skill] = {
    rules.Tenet: Skill.TENET,
    rules.SetRule: Skill.TENET,
    rules.Colour: Skill.COLOUR,
    rules.AddTrait: Skill.TRAIT,
    rules.Name: Skill.TRAIT,
    rules.Spend: Skill.SAID_ALOUD,
    rules.Challenge: Skill.CHALLENGE,
    rules.Interrupt: Skill.INTERRUPT,
}


class Course:
    def __init__(self, session: Session) -> None:
        self.table, self.views = session.table, session.views
        self.learned: set[Skill] = set()
        self.said: dict[str, int] = {}
        """The companions' lines, each with the move that played it."""
        self.finished = False
        self.congratulated = False
        self.chance = Random()
        """For the companions' dice, if the learner chooses to roll real ones."""
        self._read = 0
        self._framed = False

    def follow(self) -> None:
        """Catch up with the table."""
        table, state = self.table, self.table.state
        for passage in map(table.passage, range(self._read, table.length)):
            if passage.seat == LEARNER and (action := passage.action):
                parts = action.parts if isinstance(action, rules.Sentence) else ()
                kinds = [type(action), *(type(part.purchase) for part in parts)]
                self.learned.update(_SHOWN_BY[kind] for kind in kinds if kind in _SHOWN_BY)
                if parts and not cards.is_list(action):
                    self.learned |= {Skill.COLOUR, Skill.FACT_IN_A_SENTENCE}
                elif rules.Create in kinds and (parts or self._framed):
                    self.learned.add(Skill.CARD)
            if any(isinstance(event, events.Framed) for event in passage.events):
                self._framed = passage.seat == LEARNER
        self._read = table.length
        if state.complication and state.complication.winner:
            self.learned.add(Skill.ROLL)
        if Skill.ROLL in self.learned and state.phase is rules.Phase.BIDDING:
            self.finished = True

    def stands(self, line: str) -> bool:
        """Whether a companion's line is the latest statement, which a challenge would hit."""
        statements = rules.challengeable(self.table.state)
        return bool(statements) and statements[0].move == self.said.get(line)

    @property
    def wants_challenge(self) -> bool:
        return Skill.CHALLENGE not in self.learned and not self.finished

    @property
    def wants_interrupt(self) -> bool:
        """The learner may have bought a house rule that forbids it or puts it out of reach."""
        state = self.table.state
        price = state.rules.interrupt
        possible = price is not None and price <= rules.funds(state, LEARNER)
        return possible and Skill.INTERRUPT not in self.learned and not self.finished
