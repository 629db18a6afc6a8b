"""The tenets in force."""

from msgspec import Struct

from p2p_universalis.present.offers import offer_button
from p2p_universalis.present.parts import Article, Paragraph
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.house import fact_text, in_force
from p2p_universalis.words.i18n import _, pgettext


class TenetList(Struct, frozen=True):
    title: str
    texts: list[str]  # the house rules that the table began with and still has, then the bought
    empty: str  # what to say if there are none


@for_viewer
def tenets(viewer: Viewer) -> TenetList:
    state = viewer.state
    facts = [state.facts[id] for id in state.tenets]

    def make() -> TenetList:
        bought = [fact_text(fact) for fact in facts]
        texts = [rule for rule in in_force(state.rules) if rule not in bought] + bought
        return TenetList(pgettext("pane", "Tenets"), texts, _("None yet."))

    return viewer.kept("tenets", (facts, state.rules), make)


@for_viewer
def in_full(viewer: Viewer) -> Article:
    listed, offers = tenets(viewer), viewer.offers
    lines = [f"§ {each}" for each in listed.texts] or [listed.empty]
    controls = [offer_button(offers[k]) for k in (K.TENET, K.RULE, K.REPEAL) if k in offers]
    return Article(listed.title, [Paragraph(text(line), item=True) for line in lines], controls)
