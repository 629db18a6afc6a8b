"""The one line that says whose turn it is and what I can do, and the help behind it."""

from collections.abc import Iterable

from p2p_universalis import rules
from p2p_universalis.rules import Phase, State
from p2p_universalis.rules.limits import MIN_PLAYERS
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.motions import motion
from p2p_universalis.words.phase_help import phase_help
from p2p_universalis.words.refusals import may_interrupt

__all__ = ["phase_help", "status"]

WIDTH = 80
_NAME = 14  # characters of a name


def status(state: State, seat: int | None, unsealed: Iterable[int] | None = None) -> str:
    """For a player, or with no seat for a spectator. It fits `WIDTH` columns.

    The rules do not know who has sealed their dice, so a table says whom it awaits in `unsealed`.
    """
    seat = seat if seat in state.order else None
    if seat is not None and state.players[seat].excused and state.phase is not Phase.ENDED:
        return _("The table went on without you. Come back when you are ready.")
    if state.phase is Phase.BIDDING and state.rounds[-1].sealed:
        return _("All bids are in, and are being opened.")
    awaited = rules.awaited(state)
    if state.phase is Phase.ROLLING and unsealed is not None:
        awaited = tuple(unsealed)
    text = _mine(state, seat) if seat is not None and seat in awaited else None
    return one_line(text or _theirs(state, seat, awaited), WIDTH)


def _names(state: State, seats: Iterable[int]) -> str:
    names = [one_line(state.players[seat].name, _NAME) for seat in seats]
    if len(names) > 1 and len(terms.listed(names)) > 2 * _NAME:
        return _("{name} and {count} more").format(name=names[0], count=len(names) - 1)
    return terms.listed(names)


def _question(state: State) -> str:
    question = state.rounds[-1].motion
    return motion(question, state) if question else ""


def _mine(state: State, seat: int) -> str | None:
    """What is asked of a player whom the table awaits."""
    funds = rules.funds(state, seat)
    match state.phase:
        case Phase.LOBBY if len(state.order) < MIN_PLAYERS:
            return _("Waiting for other players to join.")
        case Phase.LOBBY:
            return _("Start the game when everyone is here.")
        case Phase.TENETS if funds and state.rules.world_building:
            return _("Your turn: buy a tenet, a card or a world fact, or pass.")
        case Phase.TENETS if funds:
            return _("Your turn: buy a tenet for 1 coin, or pass.")
        case Phase.TENETS:
            return _("Your turn: you have no coin for a tenet, so pass.")
        case Phase.BIDDING:
            text = _("Bid from 0 to {most} in secret. The highest bid frames scene {number}.")
            return text.format(most=funds, number=state.rounds[-1].scene)
        case Phase.FRAMING:
            missing = terms.listed(map(terms.frame_part, rules.missing_frame(state)))
            return _("Frame the scene: set {missing}.").format(missing=missing)
        case Phase.SCENE if rules.acting_framer(state) == seat:
            return _("Your turn: narrate, buy facts, pass, or end the scene.")
        case Phase.SCENE:
            return _("Your turn: narrate, buy facts, or pass.")
        case Phase.CHALLENGE if state.challenge and state.challenge.escalated:
            return _("Your stake: back the challenger or the author, or pass.")
        case Phase.CHALLENGE if state.challenge and state.challenge.author == seat:
            return _("Your move is challenged: talk, then concede or escalate.")
        case Phase.CHALLENGE:
            return _("Your challenge: talk, then withdraw it or escalate.")
        case Phase.VOTE:
            return _("Vote yes or no: {question}").format(question=_question(state))
        case Phase.COMPLICATION if state.complication and state.complication.pool(seat):
            return _("Your turn: use traits, buy dice, propose to roll, or pass.")
        case Phase.COMPLICATION:
            return _("Your turn: join a side of the complication, narrate, or pass.")
        case Phase.ROLLING if state.rounds[-1].kind is rules.RoundKind.TABLE_DICE:
            pool = state.complication.pool(seat) if state.complication else None
            if pool and pool.size:
                return _("Roll {dice} (d10) and type the faces.").format(dice=terms.dice(pool.size))
        case Phase.OUTCOME:
            text = _("Tell the outcome from your winnings ({coins}); pass to keep the rest.")
            return text.format(coins=terms.coins(state.players[seat].winnings))
    return None


def _theirs(state: State, seat: int | None, awaited: Iterable[int]) -> str:
    """Whom the table awaits, and what anyone else can do meanwhile."""
    phase = state.phase
    who = _names(state, [state.host] if phase is Phase.LOBBY else awaited)
    text = {
        Phase.LOBBY: _("Waiting for {who} to start the game."),
        Phase.TENETS: _("{who} is choosing a tenet."),
        Phase.BIDDING: _("Bids are secret until all are in. Waiting for {who}."),
        Phase.FRAMING: _("{who} is framing the scene."),
        Phase.SCENE: _("{who} is narrating."),
        Phase.CHALLENGE: _("A challenge is being settled. Waiting for {who}."),
        Phase.VOTE: _("Waiting for {who} to vote: {question}"),
        Phase.COMPLICATION: _("Complication: the turn of {who}."),
        Phase.ROLLING: _("The dice are rolling. Waiting for {who}."),
        Phase.OUTCOME: _("{who} is telling the outcome."),
        Phase.ENDED: _("The game has ended. You can read it and export the book."),
    }[phase]
    if not who and phase is not Phase.ENDED:
        return _("Everyone has answered. One moment.")
    text = text.format(who=who, question=_question(state) if phase is Phase.VOTE else "")
    return text if seat is None else f"{text} {_meanwhile(state, seat)}"


def _meanwhile(state: State, seat: int) -> str:
    if state.phase in (Phase.SCENE, Phase.COMPLICATION) and state.interrupted == seat:
        return _("You may finish your sentence.")
    if may_interrupt(state, seat):
        return _("You can interrupt or challenge.")
    if state.turn is not None and state.challenge is None:
        if any(each.seat != seat for each in rules.challengeable(state)):
            return _("You can talk or challenge.")
        return _("You can talk meanwhile.")
    return ""
