"""Why a move is refused, by which rule, and what to do instead."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase, Reason, Refusal, State
from p2p_universalis.words import terms
from p2p_universalis.words.house import house_rule, rule_name
from p2p_universalis.words.i18n import N_, _, language
from p2p_universalis.words.lines import one_line

_REASONS = {
    Reason.EMPTY_TEXT: N_("The text is empty. Write something."),
    Reason.TEXT_TOO_LONG: N_(
        "The text is too long: {number} characters, and the limit is {limit}. Shorten it."
    ),
    Reason.BAD_CHARACTER: N_(
        "The text holds a control character (U+{number:04X}). Type it again without that."
    ),
    Reason.NUMBER_TOO_SMALL: N_("That number is too small. Give at least {limit}."),
    Reason.NUMBER_TOO_LARGE: N_("That number is too large. Give at most {limit}."),
    Reason.TOO_MANY: N_("That would be too many: the limit is {limit}. Make do with fewer."),
    Reason.BAD_LIST: N_("The list is empty, incomplete or has a repeat. Name each one once."),
    Reason.BAD_SPAN: N_(
        "The paid parts of the sentence overlap or lie outside it. Write it again."
    ),
    Reason.BAD_RULE_VALUE: N_("The house rule {text} does not take that value. Choose another."),
    Reason.LATER_RULES: N_(
        "This game keeps version {number} of the rules, and that came with a later one. Start a "
        "new game to use it."
    ),
    Reason.NO_SUCH_PLAYER: N_("That player is not at the table. Choose one who is."),
    Reason.NO_SUCH_COMPONENT: N_("That component does not exist, or was struck. Create it first."),
    Reason.NO_SUCH_TRAIT: N_("{text} has no such trait. Choose one that it has."),
    Reason.NO_SUCH_FACT: N_(
        "That fact is not in force. Choose one that was paid for and still stands."
    ),
    Reason.NO_SUCH_SCENE: N_(
        "There is no such finished scene. Choose an earlier one, or frame a new one."
    ),
    Reason.NOT_SEATED: N_("You have no seat at this table. Ask the players to seat you."),
    Reason.NOT_HOST: N_("Only the host can do that. Ask {player}."),
    Reason.NOT_ON_YOURSELF: N_("You cannot do that to yourself. Choose another player."),
    Reason.NAME_TAKEN: N_(
        "The name {text} is taken, or looks too like another. Choose a different one."
    ),
    Reason.KEY_TAKEN: N_("That key already has a seat here. Resume the game with it instead."),
    Reason.TABLE_FULL: N_("The table is full: the limit is {limit}. Start another table."),
    Reason.TOO_FEW_PLAYERS: N_("A game needs at least {limit} players. Wait for someone to join."),
    Reason.EXCUSED: N_("{player} is excused, and must come back to the game first."),
    Reason.NOT_EXCUSED: N_("{player} is not excused, so this does not apply. Play on as usual."),
    Reason.NO_MAJORITY_LEFT: N_(
        "That would leave no majority at the table. Wait for the others, or have the game "
        "branched at a laptop."
    ),
    Reason.WRONG_PHASE: N_("That cannot be done now. {phase}"),
    Reason.NOT_YOUR_TURN: N_("It is the turn of {player}. {meanwhile}"),
    Reason.ALREADY_YOUR_TURN: N_("It is your turn already. Just go on."),
    Reason.INTERRUPTS_OFF: N_("A tenet of this table forbids interrupting. Wait for your turn."),
    Reason.OUTCOME_UNINTERRUPTED: N_(
        "An outcome cannot be interrupted. Wait until it has been told."
    ),
    Reason.CANNOT_AFFORD: N_(
        "That takes {price}, and you have {limit} to pay with. Choose something cheaper."
    ),
    Reason.IN_DEBT: N_(
        "Your bid for scene {number} is still sealed, so you cannot spend. Open it, or ask the "
        "table to forgive it."
    ),
    Reason.NO_DEBT: N_("There is no such withheld bid, so nothing needs doing. Play on."),
    Reason.NOT_FRAMER: N_("Only the framer can do that. Ask {player}."),
    Reason.NOT_FRAMED: N_("The scene is not framed yet. The framer must first set {missing}."),
    Reason.TIME_ALREADY_SET: N_(
        "The time of this scene is already set. Another time needs another scene."
    ),
    Reason.SCENE_FADED: N_(
        "Scene {number} was faded, and nobody can go back to it. Frame a new one."
    ),
    Reason.NOT_YOURS: N_("{player} controls {text}. Take control of it, or start a complication."),
    Reason.ALREADY_YOURS: N_("You control {text} already. Just act for it."),
    Reason.NOT_ON_STAGE: N_("{text} is not on stage. Bring it on first."),
    Reason.ALREADY_ON_STAGE: N_("{text} is on stage already. Choose another component."),
    Reason.ELIMINATED: N_("{text} has been eliminated. Restore it first, for its importance."),
    Reason.NOT_ELIMINATED: N_("{text} has not been eliminated. Use it as it is."),
    Reason.NOT_A_CHARACTER: N_("{text} is not a character. Choose a character."),
    Reason.PLACE_CANNOT_EXIT: N_("{text} is the place, and cannot exit. Change the place instead."),
    Reason.IS_A_TEMPLATE: N_(
        "{text} is a template, which never goes on stage. Create an instance of it."
    ),
    Reason.NOT_A_TEMPLATE: N_("{text} is not a template. Create a template first."),
    Reason.ALREADY_NAMED: N_("{text} has a name already. Remove that name first, or add a trait."),
    Reason.ROLE_IS_PERMANENT: N_(
        "The role of {text} cannot be removed. Eliminate the component instead."
    ),
    Reason.TOO_MANY_FACTS: N_(
        "An elimination brings one fact for each coin, here {limit}. State fewer."
    ),
    Reason.CLAIMED: N_(
        "{text} is the own character of {player}. Act on it through a complication."
    ),
    Reason.ALREADY_CLAIMED_ONE: N_(
        "You have claimed a character already, and one is the limit. Play that one."
    ),
    Reason.CLAIMS_OFF: N_(
        "Characters belong to nobody at this table. Buy the house rule for own characters first."
    ),
    Reason.NOT_REPEALABLE: N_(
        "Only a tenet or a fact about the world can be repealed. Remove a trait from its "
        "component, or answer an event with another."
    ),
    Reason.NOTHING_TO_UNDO: N_(
        "You can take back only your own latest purchase or colour, before another move stands "
        "on it. Change it at the usual price."
    ),
    Reason.NOTHING_TO_CHALLENGE: N_(
        "No such statement of this scene is open to a challenge. Change older facts at their "
        "usual price."
    ),
    Reason.OWN_MOVE: N_("You cannot challenge your own move. Take it back, or challenge another."),
    Reason.NOT_AUTHOR: N_("Only the author, {player}, can concede. Talk it over."),
    Reason.NOT_A_PARTY: N_(
        "That is for the challenger and the author. You get to stake if they escalate."
    ),
    Reason.ALREADY_ESCALATED: N_("The challenge has gone to coins. Stake or pass in your turn."),
    Reason.NOT_ESCALATED: N_(
        "They are still talking. Stakes begin once the challenger or the author escalates."
    ),
    Reason.NOTHING_TO_WITHDRAW: N_("You have no challenge, proposal or fine to withdraw. Play on."),
    Reason.CITES_ITSELF: N_(
        "The challenged move cannot be its own proof. Cite another fact, or none."
    ),
    Reason.FACT_DISALLOWED: N_("The table has disallowed that fact. Cite another, or none."),
    Reason.NOT_CITED: N_("That fact is not cited in the present challenge. Choose one that is."),
    Reason.FINE_PENDING: N_("You have called for a fine already. Wait until it is heard."),
    Reason.VOTE_OPEN: N_("Another vote is open. Finish that one first."),
    Reason.ALREADY_CAST: N_(
        "Yours is counted already, and cannot be changed. Wait for the others."
    ),
    Reason.SITTING_OUT: N_("You have no part in this round. Wait until it closes."),
    Reason.WRONG_DICE_COUNT: N_(
        "The pool has {pool}, and you gave {number}. Give one face for each die."
    ),
    Reason.BAD_FACE: N_("A face is a number from 1 to 10. If the die shows 0, type 10."),
    Reason.BAD_CLOSING: N_(
        "That result does not fit the open round. Wait for the round to close by itself."
    ),
    Reason.WORLD_TOO_LARGE: N_(
        "A world holds at most {limit} tenets, facts, roles, names and traits, in {number} KB. "
        "Leave some out."
    ),
    Reason.NOT_FOR_A_WORLD: N_(
        "A world holds only tenets, house rules, facts, templates and cards. Leave this out."
    ),
    Reason.NO_GIFTS_NOW: N_("Coins cannot be given during bidding or a roll. Wait for the result."),
    Reason.OWES_A_REVEAL: N_("You have a sealed bid that is not yet open. Stay until it is."),
    Reason.BARRED: N_("{text} is barred from this scene. Wait for the next one."),
    Reason.LINK_TO_ITSELF: N_("{text} cannot be linked to itself. Choose another component."),
    Reason.ALREADY_OWNED: N_("{text} has an owner already. Remove that trait of its owner first."),
    Reason.OWNS_ITS_OWNER: N_("{text} is the owner here, and nothing owns its owner. Use a link."),
    Reason.ALREADY_A_MEMBER: N_("{text} belongs to that template already. Choose another."),
    Reason.NO_SECRET: N_("You have no secret on {text}. Only its author can unveil a secret."),
    Reason.STILL_SECRET: N_("That trait is still secret. Its author must unveil it first."),
    Reason.BAD_SEAL: N_("The seal does not fit those words. Unveil the secret as it was sealed."),
    Reason.SEALED_ELSEWHERE: N_(
        "That secret was sealed before your seat moved to this computer, and cannot be opened "
        "here. Buy it again as a trait."
    ),
    Reason.NOT_YOUR_WORDS: N_(
        "Nothing of yours that can be reworded now has the words “{text}”. Quote your own words."
    ),
    Reason.NOT_STARTER: N_("Only {player}, who started it, can state its aim. Ask them."),
    Reason.BIDS_OPENING: N_(
        "The bids are sealed and are being opened. Wait for the result, or propose to go on "
        "without whoever holds it up."
    ),
    Reason.DICE_ROLLING: N_(
        "The dice are being rolled. Wait for the result, or propose to go on without whoever "
        "holds it up."
    ),
    Reason.COMPLICATION_OPEN: N_("A complication is open. Resolve it or call it off first."),
    Reason.NO_COMPLICATION: N_("No complication is gathering dice. Start one first."),
    Reason.OWN_TARGET: N_("You control {text}, so no complication is needed. Just act on it."),
    Reason.COMMITTED: N_("{text} is committed to the complication. Wait for the outcome."),
    Reason.NO_SIDE: N_("{player} has no side in this complication, and must join one first."),
    Reason.SIDE_IS_FINAL: N_("You have a side already, and it is final. Gather dice for it."),
    Reason.NOT_A_PARTICIPANT: N_(
        "{text} takes no part in the complication. Choose a component on stage whose controller "
        "has a side."
    ),
    Reason.NOT_AN_OPPONENT: N_("{player} is not on the opposing side. Choose a player who is."),
    Reason.ALREADY_DRAWN: N_(
        "“{text}” has been drawn on in this complication. Choose another, or buy dice."
    ),
    Reason.FACT_IS_A_TRAIT: N_("“{text}” is a trait. Draw on it through its component."),
    Reason.NAME_ALWAYS_HELPS: N_("A character's name always helps. Draw on it as a helpful trait."),
    Reason.NAME_GIVES_NOTHING: N_(
        "The name of a place or prop gives no die. Choose another trait."
    ),
    Reason.POOL_TOO_SMALL: N_(
        "The pool of {player} has {pool}, too few for that. Add to a pool instead."
    ),
    Reason.POOL_FULL: N_(
        "The pool of {player} can hold no more than {pool}. Take from an opponent, or propose to "
        "roll."
    ),
    Reason.REVERSES_OUTCOME: N_(
        "That would reverse what {player} told of this outcome. Add to it instead."
    ),
}

_PHASES = {
    Phase.LOBBY: N_("The game has not started. Wait for the host to start it."),
    Phase.TENETS: N_("This is the tenet round: buy a tenet or pass."),
    Phase.BIDDING: N_("Everyone must first bid for the next scene."),
    Phase.FRAMING: N_("The scene is being framed: its place, time and cast come first."),
    Phase.SCENE: N_("A scene is being told: narrate, buy facts or pass."),
    Phase.CHALLENGE: N_("The challenge must be settled first."),
    Phase.VOTE: N_("The vote must be finished first."),
    Phase.COMPLICATION: N_("A complication is open: gather dice, then propose to roll."),
    Phase.ROLLING: N_("The dice must be rolled first."),
    Phase.OUTCOME: N_("The outcome must be told first."),
    Phase.ENDED: N_("The game has ended. It can still be read and exported."),
}


def explain(refusal: Refusal, state: State | None = None, seat: int | None = None) -> str:
    """The cause, the next step and the rule. With the state, the advice is more exact."""
    missing = (rules.missing_frame(state) if state else ()) or ("place", "time", "cast")
    wrong_phase = refusal.reason is Reason.WRONG_PHASE
    text = _(_REASONS[refusal.reason]).format(
        player=one_line(refusal.player),
        text=one_line(_subject(refusal, state), 60),
        number=refusal.number,
        limit=refusal.limit,
        price=terms.coins(refusal.number),
        pool=terms.dice(refusal.limit),
        missing=terms.listed(map(terms.frame_part, missing)),
        phase=_(_PHASES[Phase(refusal.text)]) if wrong_phase else "",
        meanwhile=_meanwhile(state, seat),
    )
    if refusal.reason is Reason.CANNOT_AFFORD and refusal.rule == "S1":
        text = _("You can bid from 0 to {limit}.").format(limit=refusal.limit)
    if key := refusal.lifted_by:
        lifted = _("A tenet can change this, with the house rule “{name}”.")
        text += " " + lifted.format(name=key if language() == "en" else rule_name(key))
    if refusal.part is not None:
        place = _("Purchase {number} of the sentence: {text}")
        text = place.format(number=refusal.part + 1, text=text)
    return _("{text} (rule {rule})").format(text=text, rule=refusal.rule)


def _subject(refusal: Refusal, state: State | None) -> str:
    if state and refusal.rule in ("D4", "X5"):
        for tenet in (state.facts[each] for each in state.tenets):
            if tenet.rule and tenet.text == refusal.text:
                return house_rule(tenet.rule)
    return refusal.text


def _meanwhile(state: State | None, seat: int | None) -> str:
    if state is not None and seat is not None and may_interrupt(state, seat):
        return _("Wait for yours, or interrupt.")
    return _("Wait for yours.")


def may_interrupt(state: State, seat: int) -> bool:
    return isinstance(rules.quote(state, seat, rules.Interrupt()), rules.Price)
