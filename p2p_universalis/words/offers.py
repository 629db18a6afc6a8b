"""Menu entries and their prices."""

from p2p_universalis.rules import Offer, OfferKind, Price
from p2p_universalis.words.house import rule_name
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.terms import coins


def offer_name(kind: OfferKind) -> str:
    """A short label, for a button."""
    return {
        OfferKind.ADMIT: pgettext("offer", "Seat a player"),
        OfferKind.DISMISS: pgettext("offer", "Turn away"),
        OfferKind.ARRANGE: pgettext("offer", "Arrange seats"),
        OfferKind.START: pgettext("offer", "Start the game"),
        OfferKind.BID: pgettext("offer", "Bid"),
        OfferKind.VOTE: pgettext("offer", "Vote"),
        OfferKind.ROLL: pgettext("offer", "Enter dice"),
        OfferKind.RETURN: pgettext("offer", "Come back"),
        OfferKind.DISCLOSE: pgettext("offer", "Open my bid"),
        OfferKind.COLOUR: pgettext("offer", "Narrate"),
        OfferKind.DIALOGUE: pgettext("offer", "Speak"),
        OfferKind.PASS: pgettext("offer", "Pass"),
        OfferKind.INTERRUPT: pgettext("offer", "Interrupt"),
        OfferKind.UNDO: pgettext("offer", "Take back"),
        OfferKind.TENET: pgettext("offer", "Tenet"),
        OfferKind.RULE: pgettext("offer", "House rule"),
        OfferKind.REPEAL: pgettext("offer", "Repeal"),
        OfferKind.CLAIM: pgettext("offer", "Claim"),
        OfferKind.NEW_PLACE: pgettext("offer", "New place"),
        OfferKind.KNOWN_PLACE: pgettext("offer", "Known place"),
        OfferKind.TIME: pgettext("offer", "Set the time"),
        OfferKind.CONTINUE: pgettext("offer", "Continue last scene"),
        OfferKind.RESUME: pgettext("offer", "Resume a scene"),
        OfferKind.END: pgettext("offer", "End scene"),
        OfferKind.FADE: pgettext("offer", "Fade scene"),
        OfferKind.CHARACTER: pgettext("offer", "Character"),
        OfferKind.PROP: pgettext("offer", "Prop"),
        OfferKind.OFF_STAGE: pgettext("offer", "Create off stage"),
        OfferKind.TEMPLATE: pgettext("offer", "Template"),
        OfferKind.INSTANCE: pgettext("offer", "Instance"),
        OfferKind.ENTER: pgettext("offer", "Bring on stage"),
        OfferKind.EXIT: pgettext("offer", "Take off stage"),
        OfferKind.TAKE: pgettext("offer", "Take control"),
        OfferKind.NAME: pgettext("offer", "Name"),
        OfferKind.TRAIT: pgettext("offer", "Trait"),
        OfferKind.FLAW: pgettext("offer", "Harmful trait"),
        OfferKind.UNTRAIT: pgettext("offer", "Remove a trait"),
        OfferKind.EVENT: pgettext("offer", "Event"),
        OfferKind.FACT: pgettext("offer", "World fact"),
        OfferKind.ELIMINATE: pgettext("offer", "Eliminate"),
        OfferKind.RESTORE: pgettext("offer", "Restore"),
        OfferKind.CONFLICT: pgettext("offer", "Start a complication"),
        OfferKind.OBSTACLE: pgettext("offer", "Obstacle"),
        OfferKind.SIDE: pgettext("offer", "Join a side"),
        OfferKind.DRAW: pgettext("offer", "Use a trait"),
        OfferKind.DRAW_FACT: pgettext("offer", "Use a fact"),
        OfferKind.DICE: pgettext("offer", "Buy dice"),
        OfferKind.RESOLVE: pgettext("offer", "Propose to roll"),
        OfferKind.CALL_OFF: pgettext("offer", "Call off"),
        OfferKind.CHALLENGE: pgettext("offer", "Challenge"),
        OfferKind.CONCEDE: pgettext("offer", "Concede"),
        OfferKind.WITHDRAW: pgettext("offer", "Withdraw"),
        OfferKind.ESCALATE: pgettext("offer", "Escalate"),
        OfferKind.STAKE: pgettext("offer", "Stake"),
        OfferKind.DISALLOW: pgettext("offer", "Disallow a fact"),
        OfferKind.FINE: pgettext("offer", "Call for a fine"),
        OfferKind.EXCUSE: pgettext("offer", "Go on without"),
        OfferKind.SEAT: pgettext("offer", "Seat a latecomer"),
        OfferKind.REMOVE: pgettext("offer", "Leave or remove"),
        OfferKind.FORGIVE: pgettext("offer", "Forgive"),
        OfferKind.ADJUST_COINS: pgettext("offer", "Adjust coins"),
        OfferKind.ADJUST_CONTROL: pgettext("offer", "Adjust control"),
        OfferKind.ADJUST_TURN: pgettext("offer", "Adjust the turn"),
        OfferKind.FINISH: pgettext("offer", "End the game"),
        OfferKind.BRANCH: pgettext("offer", "Branch the game"),
    }[kind]


_HELP = {
    OfferKind.ADMIT: N_("Seat a player, last in the order of turns."),
    OfferKind.DISMISS: N_("Turn a player away before the game starts."),
    OfferKind.ARRANGE: N_("Set the order of turns."),
    OfferKind.START: N_("Hand out the coins and open the tenet round."),
    OfferKind.BID: N_("Bid in secret for the right to frame the next scene."),
    OfferKind.VOTE: N_("Vote on the open question."),
    OfferKind.ROLL: N_("Type the faces of real dice: yours, or an excused player's."),
    OfferKind.RETURN: N_("Come back after being excused."),
    OfferKind.DISCLOSE: N_("Open the bid that you withheld, so as to spend again."),
    OfferKind.COLOUR: N_("Tell the story. What is not paid for is colour, and binds nobody."),
    OfferKind.DIALOGUE: N_("Speak for a character that you control, even out of turn."),
    OfferKind.PASS: N_("Let the next player go on."),
    OfferKind.INTERRUPT: N_("Take the turn from the narrator."),
    OfferKind.UNDO: N_("Take back your latest purchase or colour."),
    OfferKind.TENET: N_("Buy a tenet: a rule for this story or this table."),
    OfferKind.RULE: N_("Buy a house rule that the program enforces."),
    OfferKind.REPEAL: N_("Repeal a tenet or a fact about the world."),
    OfferKind.CLAIM: N_("Make one character your own: nobody else can take it."),
    OfferKind.NEW_PLACE: N_("Create a place, and set the scene there."),
    OfferKind.KNOWN_PLACE: N_("Set the scene in a place that the story has."),
    OfferKind.TIME: N_(
        "Now is free, the past costs a coin, the future a coin to each other player."
    ),
    OfferKind.CONTINUE: N_("Continue the scene just ended, with its cast."),
    OfferKind.RESUME: N_("Go back to a finished scene."),
    OfferKind.END: N_("End the scene that you framed."),
    OfferKind.FADE: N_("End the scene so that nobody can go back to it."),
    OfferKind.CHARACTER: N_("Create a character on stage."),
    OfferKind.PROP: N_("Create a prop on stage."),
    OfferKind.OFF_STAGE: N_("Create a component and keep it off stage."),
    OfferKind.TEMPLATE: N_("Create a template, whose traits all its instances share."),
    OfferKind.INSTANCE: N_("Create an instance of a template."),
    OfferKind.ENTER: N_("Bring a known component on stage."),
    OfferKind.EXIT: N_("Take a component of yours off stage."),
    OfferKind.TAKE: N_("Take control of a component, even out of turn."),
    OfferKind.NAME: N_("Give a component a name."),
    OfferKind.TRAIT: N_("Add a trait, or buy the same one again."),
    OfferKind.FLAW: N_("Add a harmful trait."),
    OfferKind.UNTRAIT: N_("Remove a trait or the name."),
    OfferKind.EVENT: N_("Make something happen, as a fact."),
    OfferKind.FACT: N_("State a lasting fact about the world."),
    OfferKind.ELIMINATE: N_("Put a component out of the story, paying its importance."),
    OfferKind.RESTORE: N_("Bring an eliminated component back, paying its importance."),
    OfferKind.CONFLICT: N_("Start a complication against another player's component."),
    OfferKind.OBSTACLE: N_("Start a complication by buying dice, even out of turn."),
    OfferKind.SIDE: N_("Join a side of the complication, for good."),
    OfferKind.DRAW: N_("Turn a trait into a die, once in a complication."),
    OfferKind.DRAW_FACT: N_("Draw on a fact: a die for you, or one less for an opponent."),
    OfferKind.DICE: N_("Buy dice for your pool, or remove them from an opponent's."),
    OfferKind.RESOLVE: N_("Propose to roll the dice."),
    OfferKind.CALL_OFF: N_("Propose to drop the complication unrolled."),
    OfferKind.CHALLENGE: N_("Object to what another player stated. Play pauses."),
    OfferKind.CONCEDE: N_("Give way: your challenged move is struck."),
    OfferKind.WITHDRAW: N_("Withdraw your challenge, proposal or call for a fine."),
    OfferKind.ESCALATE: N_("Stop talking and settle the challenge with coins."),
    OfferKind.STAKE: N_("Stake coins on a side. A fact doubles that side's coins."),
    OfferKind.DISALLOW: N_("Propose that a cited fact has no bearing."),
    OfferKind.FINE: N_("Call for a fine. If the vote goes against you, you pay."),
    OfferKind.EXCUSE: N_("Propose to go on without absent players."),
    OfferKind.SEAT: N_("Propose to seat a latecomer."),
    OfferKind.REMOVE: N_("Propose that a player, perhaps you, leave the table for good."),
    OfferKind.FORGIVE: N_("Propose to forgive a withheld bid."),
    OfferKind.ADJUST_COINS: N_("Propose to give a player coins, or to take some."),
    OfferKind.ADJUST_CONTROL: N_("Propose to hand a component to a player."),
    OfferKind.ADJUST_TURN: N_("Propose to hand the turn to a player."),
    OfferKind.FINISH: N_("Propose to end the game."),
    OfferKind.BRANCH: N_("Go on as a separate game, without a majority."),
}


def offer_help(kind: OfferKind) -> str:
    return _(_HELP[kind])


def price(cost: Price | None) -> str:
    """The total, and the tenet that changed it. None is a price that depends on a choice."""
    if cost is None:
        return pgettext("price", "price varies")
    return _with_tenet(coins(cost.total) if cost.total else pgettext("price", "free"), cost)


def price_in_full(cost: Price) -> str:
    """The price, and the purses that it comes from."""
    if cost.winnings:
        text = pgettext("price", "{coins} from winnings")
    elif cost.budget and cost.coins:
        text = pgettext("price", "{coins}: {budget} from the budget, {own} of your own")
    elif cost.budget:
        text = pgettext("price", "{coins} from the budget")
    else:
        return price(cost)
    return _with_tenet(
        text.format(coins=coins(cost.total), budget=cost.budget, own=cost.coins), cost
    )


def _with_tenet(text: str, cost: Price) -> str:
    if cost.house_rule is None:
        return text
    return pgettext("price", "{price} (tenet: {rule})").format(
        price=text, rule=rule_name(cost.house_rule)
    )


def offer(entry: Offer) -> str:
    """A menu entry with its price."""
    cost = price(entry.price)
    if entry.kind is OfferKind.BID:
        cost = pgettext("price", "paid only if it wins")
    elif entry.kind in (OfferKind.DICE, OfferKind.OBSTACLE):
        cost = pgettext("price", "{price} a die").format(price=cost)
    elif entry.kind is OfferKind.STAKE:
        cost = pgettext("price", "{price} or more").format(price=cost)
    return f"{offer_name(entry.kind)}: {cost}"
