"""The present phase explained, with its prices."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase, State
from p2p_universalis.words import offers, terms
from p2p_universalis.words.house import in_force
from p2p_universalis.words.i18n import N_, _

_PHASES = {
    Phase.LOBBY: N_(
        "Universalis is a story that you tell together, with no game master and no winner. Coins "
        "are your say in it: everyone starts with {start}. The host starts the game when all are "
        "seated."
    ),
    Phase.TENETS: N_(
        "Agree on what kind of story this is. In turn, each player buys one tenet for 1 coin, or "
        "passes. A tenet can be a genre, a mood, a ban, or a change to the rules. When everyone "
        "has passed in a row, bidding opens for the first scene."
    ),
    Phase.BIDDING: N_(
        "Everyone bids in secret for the right to frame the next scene, and the bids open "
        "together. The highest becomes the framer's budget: it is spent first, and what is left "
        "when the scene ends is lost. Losing bids cost nothing. Bid 0 to let someone else begin."
    ),
    Phase.FRAMING: N_(
        "The framer sets three things, in any order: a place (1 coin), a time (now is free, the "
        "past is 1 coin, the future is 1 coin to each other player), and at least one character "
        "or prop (1 coin each). They may instead continue the last scene or resume an older one. "
        "Until then the turn stays with them."
    ),
    Phase.SCENE: N_(
        "The narrator tells the story, then passes. Colour is free and binds nobody. What is "
        "paid for is a fact: a character, place, prop, name, trait or event costs 1 coin. "
        "Eliminating a component costs its importance, which is the number of its traits. You "
        "control what you brought on stage; to act on another's component, take control of it or "
        "start a complication. Only the framer ends the scene, and then everyone gets {refresh}."
    ),
    Phase.CHALLENGE: N_(
        "Play is paused. First talk: the author may concede, and the challenger may withdraw. If "
        "either escalates, each player in turn stakes coins on a side, or passes. A side that "
        "cites a fact counts double. More coins win, and a tie goes to the author. Every stake "
        "is lost; a struck move's price is returned."
    ),
    Phase.VOTE: N_(
        "Votes are open and free. A proposal needs more than half of all seats, which is "
        "{majority} here; a roll usually needs everyone's consent. A fine waits for every vote: "
        "the accused pays a coin for each vote for it, or, if it fails, the accuser a coin for "
        "each vote against."
    ),
    Phase.COMPLICATION: N_(
        "Two sides gather dice, while turns go on as usual. Each trait or fact can be drawn on "
        "once, free, to add a die or take one away. More dice cost 1 coin each. Do not tell the "
        "outcome yet. When the pools are ready, the narrator proposes to roll."
    ),
    Phase.ROLLING: N_(
        "The dice have ten sides, and 1 to 5 is a success. The side with more successes wins. On "
        "a tie, the side whose successes add up higher gains a die, and all roll again. A winner "
        "earns the sum of their successful faces; a loser, a coin for each die."
    ),
    Phase.OUTCOME: N_(
        "The winners tell what happened, largest winnings first, and then the losers. Pay at the "
        "usual prices, from your winnings only. You may act on any component in the "
        "complication, and nobody can interrupt you, but you cannot reverse an earlier narrator. "
        "When you pass, the rest joins your coins."
    ),
    Phase.ENDED: N_("The story is told. You can read it, and export it as a book."),
}


def phase_help(state: State, seat: int | None) -> str:
    """Plain text: the phase, the house rules in force, and what this player may do for what."""
    about = _(_PHASES[state.phase]).format(
        start=terms.coins(state.setup.coins),
        refresh=terms.coins(state.rules.refresh),
        majority=state.majority,
    )
    paragraphs = [terms.phase_name(state.phase), about]
    if changed := in_force(state.rules):
        paragraphs.append(_listing(_("At this table:"), changed))
    if seat is not None and (offered := rules.offers(state, seat)):
        entries = [f"{offers.offer(each)} ({each.rule})" for each in offered]
        paragraphs.append(_listing(_("You can now:"), entries))
    return "\n\n".join(paragraphs)


def _listing(title: str, entries: list[str]) -> str:
    return "\n".join([title, *(f"• {entry}" for entry in entries)])
