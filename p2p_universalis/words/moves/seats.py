"""Words for who sits at the table, and for adjustments by vote."""

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind
from p2p_universalis.rules import events as ev
from p2p_universalis.words import terms
from p2p_universalis.words.house import house_rule
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, heading, line, said

_SHOWN = 12  # facts of a world, and components of each kind

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.ADMIT: OfferWords(NP_("offer", "Seat a player"),
        N_("Seat a player, last in the order of turns.")),
    OfferKind.DISMISS: OfferWords(NP_("offer", "Turn away"),
        N_("Turn a player away before the game starts.")),
    OfferKind.ARRANGE: OfferWords(NP_("offer", "Arrange seats"), N_("Set the order of turns.")),
    OfferKind.START: OfferWords(NP_("offer", "Start the game"),
        N_("Hand out the coins and open the tenet round.")),
    OfferKind.AWAY: OfferWords(NP_("offer", "Step away"),
        N_("Let the table go on without you, until your next move.")),
    OfferKind.RETURN: OfferWords(NP_("offer", "Come back"), N_("Come back after being excused.")),
    OfferKind.DISCLOSE: OfferWords(NP_("offer", "Open my bid"),
        N_("Open the bid that you withheld, so as to spend again.")),
    OfferKind.EXCUSE: OfferWords(NP_("offer", "Go on without"),
        N_("Propose to go on without absent players.")),
    OfferKind.SEAT: OfferWords(NP_("offer", "Seat a latecomer"),
        N_("Propose to seat a latecomer.")),
    OfferKind.REMOVE: OfferWords(NP_("offer", "Leave or remove"),
        N_("Propose that a player, perhaps you, leave the table for good.")),
    OfferKind.FORGIVE: OfferWords(NP_("offer", "Forgive"),
        N_("Propose to forgive a withheld bid.")),
    OfferKind.ADJUST_COINS: OfferWords(NP_("offer", "Adjust coins"),
        N_("Propose to give a player coins, or to take some.")),
    OfferKind.ADJUST_CONTROL: OfferWords(NP_("offer", "Adjust control"),
        N_("Propose to hand a component to a player.")),
    OfferKind.ADJUST_TURN: OfferWords(NP_("offer", "Adjust the turn"),
        N_("Propose to hand the turn to a player.")),
    OfferKind.BRANCH: OfferWords(NP_("offer", "Branch the game"),
        N_("Go on as a separate game, without a majority.")),
}
# fmt: on


def _world(event: ev.WorldShown) -> list[Line]:
    """Enough of it to open a scene with. The book has it all."""
    tenets = [each if isinstance(each, str) else house_rule(each) for each in event.tenets[:_SHOWN]]
    lines = [line(pgettext("story", "Tenet: {fact}").format(fact=each)) for each in tenets]
    lines += [line(pgettext("story", "Fact: {fact}").format(fact=f)) for f in event.facts[:_SHOWN]]
    for kind in rules.Kind:
        if called := [thing.label for thing in event.cast if thing.kind is kind]:
            names = ", ".join(called[:_SHOWN]) + "…" * (len(called) > _SHOWN)
            text = _("Known from the start ({kind}): {names}")
            lines.append(line(text.format(kind=terms.kind_name(kind), names=names)))
    return lines


def _disclosed(event: ev.Disclosed) -> Line:
    if event.would_have_won:
        template = _(
            "{who} opens the withheld bid for scene {number}: {coins}. It would have won, so it "
            "is paid."
        )
    else:
        template = _(
            "{who} opens the withheld bid for scene {number}: {coins}. It would have lost, so it "
            "costs nothing."
        )
    return said(event, template, coins=terms.coins(event.amount))


def _coin_change(motion: rules.AdjustCoins) -> str:
    if motion.take:
        return pgettext("motion", "lower the coins of {who} by {amount}")
    return pgettext("motion", "raise the coins of {who} by {amount}")


WORDING = Wording(
    _OFFERS,
    events={
        ev.Joined: N_("{who} takes a seat."),
        ev.Left: N_("{who} leaves the table."),
        ev.Arranged: N_("The order of turns: {order}."),
        ev.Started: lambda event: heading(pgettext("heading", "Tenets")),
        ev.WorldShown: _world,
        ev.Excused: N_("The table goes on without waiting for {who}."),
        ev.SteppedAway: N_("{who} steps away. The table goes on meanwhile."),
        ev.Returned: N_("{who} is back."),
        ev.Reseated: N_("{who} now plays from another computer."),
        ev.Branched: N_("{who} branches the game. Playing on: {kept}."),
        ev.Disclosed: _disclosed,
        ev.Forgiven: N_("{who} is forgiven, and can spend again."),
    },
    motions={
        rules.Excuse: lambda motion: pgettext("motion", "go on without {who}"),
        rules.Seat: lambda motion: pgettext("motion", "seat {who}"),
        rules.Remove: lambda motion: pgettext("motion", "let {who} go from the table for good"),
        rules.Reseat: lambda motion: pgettext(
            "motion", "move the seat of {who} to another computer"
        ),
        rules.Forgive: lambda motion: pgettext("motion", "forgive {who} the withheld bid"),
        rules.AdjustCoins: _coin_change,
        rules.AdjustControl: lambda motion: pgettext("motion", "give {who} control of {text}"),
        rules.AdjustTurn: lambda motion: pgettext("motion", "give the turn to {who}"),
    },
)
