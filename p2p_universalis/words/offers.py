"""Menu entries and their prices."""

from p2p_universalis.rules import Offer, OfferKind, Price
from p2p_universalis.words.house import rule_name
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.moves import OFFERS
from p2p_universalis.words.terms import coins


def offer_name(kind: OfferKind) -> str:
    """A short label, for a button."""
    return pgettext(*OFFERS[kind].name)


def offer_help(kind: OfferKind) -> str:
    return _(OFFERS[kind].help)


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
    if template := OFFERS[entry.kind].price:
        cost = pgettext(*template).format(price=cost)
    return f"{offer_name(entry.kind)}: {cost}"
