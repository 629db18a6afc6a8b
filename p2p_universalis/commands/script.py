"""Playing a script: every seat in one process, straight on the rules."""

import secrets
from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import parser, worlds
from p2p_universalis.commands.reader import Reader, cut
from p2p_universalis.commands.results import Local, LocalName, Misread, Mistake, Say, Slip
from p2p_universalis.commands.text_files import Unusable, at_line
from p2p_universalis.commands.transcript import Transcript
from p2p_universalis.commands.vocabulary import help_text
from p2p_universalis.ledger import secret_traits
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.rules import Accepted, Action, Refusal, RoundKind, State
from p2p_universalis.words.i18n import _
from p2p_universalis.words.refusals import explain
from p2p_universalis.words.status import status


class Played(Struct, frozen=True):
    """What one line did."""

    steps: tuple[Accepted, ...] = ()  # the move, then the rounds that it closed
    aside: str = ""  # table talk, or the answer to a question
    reason: str | None = None  # why it was refused, in words
    refusal: Refusal | None = None  # if it was the rules that refused


class Game:
    def __init__(
        self, transcript: Transcript, title: str, dice: Random, folder: Path | None = None
    ) -> None:
        """`folder` is where the file of a world is looked for."""
        self._identity = Identity(secrets.token_bytes(32))  # seals every seat's secret traits
        self._faces: Iterator[int] = iter(lambda: dice.randint(1, 10), 0)
        host, *others = transcript.players
        lobby = rules.new_game(rules.Setup(title, world=_world(transcript, folder)), host)
        if isinstance(lobby, Refusal):
            raise Unusable(at_line(transcript.header, explain(lobby)))
        self.state: State = lobby
        seating: list[Action] = [*map(rules.Admit, others), rules.Start()]
        for action in seating:
            self.opening = self._act(lobby.host, action)
            if self.opening.reason:
                raise Unusable(at_line(transcript.header, self.opening.reason))

    def play(self, line: str) -> Played:
        """Play `NAME: command or colour`. A refused line changes nothing."""
        try:
            seat, text = cut(line, ":", Reader(self.state, self.state.host).player, str)
        except Misread as misread:
            if misread.mistake.kind is not Slip.USAGE:
                return Played(reason=misread.mistake.message)
            return Played(
                reason=_(
                    "Begin the line with a player's name and a colon, or with # for a comment."
                )
            )
        match parsed := parser.parse(text, self.state, seat):
            case Mistake():
                return Played(reason=parsed.message)
            case Say():
                aside = _("({who}, at the table: {text})")
                return Played(
                    aside=aside.format(who=self.state.players[seat].name, text=parsed.text)
                )
            case Local():
                return self._serve(seat, parsed)
        return self._act(seat, parsed)

    def _serve(self, seat: int, command: Local) -> Played:
        match command.name:
            case LocalName.HELP:
                return Played(aside=help_text(command.argument, self.state.ruleset))
            case LocalName.STATUS:
                return Played(aside=status(self.state, seat))
            case LocalName.BRANCH:
                others = parser.players(command.argument, self.state)
                if isinstance(others, Mistake):
                    return Played(reason=others.message)
                kept = (each for each in self.state.order if each == seat or each in others)
                return self._act(seat, rules.Branch(tuple(kept)))
        return Played(reason=_("That command needs a live table. Leave it out of the script."))

    def _act(self, seat: int, action: Action) -> Played:
        steps = []
        result = self._apply(seat, action)
        while isinstance(result, Accepted):
            steps.append(result)
            closing = self._closing(result.state)
            if closing is None:
                self.state = result.state
                return Played(tuple(steps))
            result = rules.close(result.state, closing)
        return Played(reason=explain(result, self.state, seat), refusal=result)

    def _apply(self, seat: int, action: Action) -> Accepted | Refusal:
        """With what a seat's own program adds to the rules at a table."""
        state, node = self.state, self.state.moves.to_bytes(8)
        played = secret_traits.for_the_table(action, state, seat, self._identity, node)
        if isinstance(played, Refusal):
            return played
        ballots = (pair for each in state.rounds for pair in each.ballots)
        if isinstance(action, rules.Away) and any(
            bidder == seat and isinstance(ballot, rules.Bid) for bidder, ballot in ballots
        ):
            return Refusal(rules.Reason.OWES_A_REVEAL, "A4")
        return rules.apply(state, seat, played)

    def _closing(self, state: State) -> rules.Closing | None:
        rounds = rules.open_rounds(state)
        if rounds and rounds[-1].kind is RoundKind.DICE:
            return rules.throw(state, self._faces)
        return rules.verdict(state)


def _world(transcript: Transcript, folder: Path | None) -> rules.World | None:
    if transcript.world is None:
        return None
    number, name = transcript.world
    try:
        return worlds.load(name, folder)
    except Unusable as unusable:
        raise Unusable(at_line(number, str(unusable))) from None
