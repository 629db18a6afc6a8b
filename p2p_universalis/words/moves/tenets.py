"""Words for tenets, house rules and claims."""

from p2p_universalis.rules import FactKind, OfferKind
from p2p_universalis.rules import events as ev
from p2p_universalis.words.house import house_rule, worded
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, bought

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.TENET: OfferWords(NP_("offer", "Tenet"),
        N_("Buy a tenet: a rule for this story or this table.")),
    OfferKind.RULE: OfferWords(NP_("offer", "House rule"),
        N_("Buy a house rule that the program enforces.")),
    OfferKind.REPEAL: OfferWords(NP_("offer", "Repeal"),
        N_("Repeal a tenet or a fact about the world.")),
    OfferKind.CLAIM: OfferWords(NP_("offer", "Claim"),
        N_("Make one character your own: nobody else can take it.")),
}
# fmt: on


def _rule_set(event: ev.RuleSet) -> Line:
    return bought(event.by, pgettext("story", "Tenet: {fact}"), house_rule(event.rule))


def _repealed(event: ev.Repealed) -> Line:
    text = worded(event.text, event.kind is FactKind.RULE)
    return bought(event.by, _("No longer holds: {fact}"), text)


WORDING = Wording(
    _OFFERS,
    events={
        ev.RuleSet: _rule_set,
        ev.Repealed: _repealed,
        ev.Claimed: N_("{who} claims {thing}."),
    },
)
