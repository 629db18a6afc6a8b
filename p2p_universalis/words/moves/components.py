"""Words for components, traits and facts."""

from p2p_universalis.rules import FactKind, OfferKind
from p2p_universalis.rules import events as ev
from p2p_universalis.words import terms
from p2p_universalis.words.house import trait_text
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, bought, said

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.CHARACTER: OfferWords(NP_("offer", "Character"), N_("Create a character on stage.")),
    OfferKind.PROP: OfferWords(NP_("offer", "Prop"), N_("Create a prop on stage.")),
    OfferKind.OFF_STAGE: OfferWords(NP_("offer", "Create off stage"),
        N_("Create a component and keep it off stage.")),
    OfferKind.TEMPLATE: OfferWords(NP_("offer", "Template"),
        N_("Create a template, whose traits all its instances share.")),
    OfferKind.INSTANCE: OfferWords(NP_("offer", "Instance"),
        N_("Create an instance of a template.")),
    OfferKind.ENTER: OfferWords(NP_("offer", "Bring on stage"),
        N_("Bring a known component on stage.")),
    OfferKind.EXIT: OfferWords(NP_("offer", "Take off stage"),
        N_("Take a component of yours off stage.")),
    OfferKind.TAKE: OfferWords(NP_("offer", "Take control"),
        N_("Take control of a component, even out of turn.")),
    OfferKind.NAME: OfferWords(NP_("offer", "Name"), N_("Give a component a name.")),
    OfferKind.TRAIT: OfferWords(NP_("offer", "Trait"),
        N_("Add a trait, or buy the same one again.")),
    OfferKind.FLAW: OfferWords(NP_("offer", "Harmful trait"), N_("Add a harmful trait.")),
    OfferKind.UNTRAIT: OfferWords(NP_("offer", "Remove a trait"),
        N_("Remove a trait or the name.")),
    OfferKind.EVENT: OfferWords(NP_("offer", "Event"), N_("Make something happen, as a fact.")),
    OfferKind.FACT: OfferWords(NP_("offer", "World fact"),
        N_("State a lasting fact about the world.")),
    OfferKind.ELIMINATE: OfferWords(NP_("offer", "Eliminate"),
        N_("Put a component out of the story, paying its importance.")),
    OfferKind.RESTORE: OfferWords(NP_("offer", "Restore"),
        N_("Bring an eliminated component back, paying its importance.")),
}
# fmt: on


def _created(event: ev.Created) -> Line:
    if event.is_template:
        template = _("New template ({kind}): {fact}")
    elif not event.on_stage:
        template = _("Off stage, a new {kind}: {fact}")
    elif event.template:
        template = _("New {kind}: {fact}, after the template {source}")
    else:
        template = _("New {kind}: {fact}")
    kind, source = terms.kind_name(event.thing.kind), event.template.label if event.template else ""
    return bought(event.by, template, event.thing.label, kind=kind, source=source)


def _control_taken(event: ev.ControlTaken) -> Line:
    if event.adjusted:
        return said(event, _("Control of {thing} goes to {who}."))
    return said(event, _("{who} takes control of {thing} from {previous}."))


def _trait_added(event: ev.TraitAdded) -> Line:
    if event.kind is FactKind.SECRET:
        return bought(event.by, _("{fact} has a secret"), event.thing.label)
    template = {
        FactKind.NAME: _("{thing} is named {fact}"),
        FactKind.FLAW: _("{thing} — {fact} (harmful)"),
        FactKind.OWNS: _("{thing} owns {fact}"),
        FactKind.MEMBER: _("{thing} joins the template {fact}"),
    }.get(event.kind, "{thing} — {fact}")
    text = trait_text(event.kind, event.text, event.words) if event.words else event.text
    text = text if event.times == 1 else f"{text} ×{event.times}"
    return bought(event.by, template, text, thing=event.thing.label)


def _trait_removed(event: ev.TraitRemoved) -> Line:
    template = _("{thing} loses the trait {fact}")
    return bought(event.by, template, trait_text(event.kind, event.text), thing=event.thing.label)


def _fact_added(event: ev.FactAdded) -> Line:
    template = "{fact}"  # An event tells itself.
    if event.kind is FactKind.TENET:
        template = pgettext("story", "Tenet: {fact}")
    elif event.kind is FactKind.WORLD:
        template = pgettext("story", "Fact: {fact}")
    return bought(event.by, template, event.text)


WORDING = Wording(
    _OFFERS,
    events={
        ev.Created: _created,
        ev.Entered: lambda e: bought(e.by, pgettext("story", "Enter {fact}"), e.thing.label),
        ev.Exited: lambda e: bought(e.by, pgettext("story", "Exit {fact}"), e.thing.label),
        ev.ControlTaken: _control_taken,
        ev.TraitAdded: _trait_added,
        ev.TraitRemoved: _trait_removed,
        ev.FactAdded: _fact_added,
        ev.Eliminated: lambda e: bought(e.by, _("{fact} is gone from the story"), e.thing.label),
        ev.Restored: lambda e: bought(e.by, _("{fact} returns to the story"), e.thing.label),
    },
)
