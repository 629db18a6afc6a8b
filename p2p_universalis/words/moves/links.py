"""Words for whole cards, links between components, and secret traits."""

from collections.abc import Iterator

from p2p_universalis.rules import Component, FactKind, OfferKind, State, label
from p2p_universalis.rules import events as ev
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import Line, one_line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, bought

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.CARD: OfferWords(NP_("offer", "Card"),
        N_("Buy a component with its name and traits, in one move.")),
    OfferKind.LINK: OfferWords(NP_("offer", "Link"),
        N_("Add a trait that ties one component to another.")),
    OfferKind.OWN: OfferWords(NP_("offer", "Belonging"),
        N_("Make one component own another, which then comes and goes with it.")),
    OfferKind.MEMBER: OfferWords(NP_("offer", "Join a template"),
        N_("Make a component a member of a template, whose traits it can then use.")),
    OfferKind.BAR: OfferWords(NP_("offer", "Bar from the scene"),
        N_("Keep a component that is off stage out of this scene.")),
    OfferKind.SECRET: OfferWords(NP_("offer", "Secret trait"),
        N_("Add a trait that nobody else can read until you unveil it.")),
    OfferKind.UNVEIL: OfferWords(NP_("offer", "Unveil a secret"),
        N_("Show everyone a secret trait of yours, so that it can be used.")),
}
# fmt: on


def links_to(state: State, component: Component) -> Iterator[str]:
    """How the traits of others that point at a component read on its own card (P5)."""
    for link in (state.facts[id] for id in component.linked):
        other = one_line(label(state, state.components[link.about[0]]))
        if link.kind is FactKind.OWNS:
            yield _("belongs to {name}").format(name=other)
        elif link.kind is FactKind.LINK:
            yield f"← {other}: {one_line(link.words)}"


def _unveiled(event: ev.Unveiled) -> Line:
    template = _("A secret of {thing} comes out: {fact}")
    return bought(event.by, template, event.text, thing=event.thing.label)


WORDING = Wording(
    _OFFERS,
    events={
        ev.Barred: lambda e: bought(e.by, _("{fact} is kept out of this scene"), e.thing.label),
        ev.Unveiled: _unveiled,
    },
)
