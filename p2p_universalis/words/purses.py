"""Where coins came from and where they went."""

from p2p_universalis.rules import Purse
from p2p_universalis.rules.events import CoinsMoved, Why
from p2p_universalis.words.i18n import pgettext
from p2p_universalis.words.lines import one_line


def purse_name(purse: Purse) -> str:
    return {
        Purse.COINS: pgettext("purse", "coins"),
        Purse.BUDGET: pgettext("purse", "budget"),
        Purse.WINNINGS: pgettext("purse", "winnings"),
    }[purse]


def why(reason: Why) -> str:
    return {
        Why.START: pgettext("coins", "starting coins"),
        Why.TENET: pgettext("coins", "a tenet"),
        Why.REPEAL: pgettext("coins", "a repeal"),
        Why.BID: pgettext("coins", "the winning bid"),
        Why.BID_PENALTY: pgettext("coins", "a withheld bid that would have won"),
        Why.BUDGET_LOST: pgettext("coins", "unspent when the scene ended"),
        Why.REFRESH: pgettext("coins", "the end of a scene"),
        Why.TIME: pgettext("coins", "the time of the scene"),
        Why.RESUME: pgettext("coins", "resuming a scene"),
        Why.FADE: pgettext("coins", "fading the scene"),
        Why.INTERRUPT: pgettext("coins", "an interrupt"),
        Why.COMPONENT: pgettext("coins", "a new component"),
        Why.TRAIT: pgettext("coins", "a trait"),
        Why.FACT: pgettext("coins", "an event or a fact"),
        Why.ENTER: pgettext("coins", "an entrance"),
        Why.EXIT: pgettext("coins", "an exit"),
        Why.TAKEOVER: pgettext("coins", "taking control"),
        Why.ELIMINATE: pgettext("coins", "eliminating a component"),
        Why.RESTORE: pgettext("coins", "restoring a component"),
        Why.SENTENCE: pgettext("coins", "facts in a sentence"),
        Why.STAKE: pgettext("coins", "a stake in a challenge"),
        Why.FINE: pgettext("coins", "a fine"),
        Why.SKIP_FINE: pgettext("coins", "a skipped turn"),
        Why.DICE: pgettext("coins", "dice"),
        Why.WINNINGS: pgettext("coins", "the roll of a complication"),
        Why.POCKETED: pgettext("coins", "left over from the outcome"),
        Why.REFUND: pgettext("coins", "a refund for a struck move"),
        Why.REINSTATED: pgettext("coins", "a struck move that stands again"),
        Why.ADJUSTMENT: pgettext("coins", "an adjustment by vote"),
        Why.LEFT: pgettext("coins", "leaving the table"),
        Why.BAR: pgettext("coins", "barring a component"),
        Why.GIFT: pgettext("coins", "a gift"),
        Why.SPOKEN: pgettext("coins", "what was said aloud"),
    }[reason]


def coin_movement(event: CoinsMoved) -> str:
    """One row of a player's ledger, without their name."""
    reason = why(event.why)
    if event.other and event.other != event.who:
        reason += f" ({'→' if event.amount < 0 else '←'} {one_line(event.other.name)})"
    return f"{event.amount:+} {reason}; {purse_name(event.purse)}: {event.balance}"
