"""Paid facts inside a sentence, put there from a menu. They are paid for when it is sent."""

import re
from functools import partial

from p2p_universalis import commands, rules
from p2p_universalis.commands import forms, vocabulary
from p2p_universalis.commands.reader import tidy
from p2p_universalis.present.answers import refusal
from p2p_universalis.present.flow import Answers, MoveFlow, Reaction, Way
from p2p_universalis.present.intents import Begin
from p2p_universalis.present.offers import price_tag
from p2p_universalis.present.parts import Insertion
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import offer_help, offer_name

_PURCHASES = (
    K.CHARACTER, K.PROP, K.NEW_PLACE, K.NAME, K.TRAIT, K.FLAW, K.EVENT, K.FACT, K.ENTER,
    K.KNOWN_PLACE, K.EXIT, K.UNTRAIT, K.ELIMINATE, K.RESTORE, K.INSTANCE, K.TAKE, K.LINK,
    K.OWN, K.MEMBER, K.BAR,
)  # fmt: skip


def purchases(viewer: Viewer, flow: MoveFlow, draft: str) -> Reaction:
    """`draft` is the text up to the cursor."""
    state, offers = viewer.state, viewer.offers
    if viewer.seat is None or K.CHARACTER not in offers:
        when = _("Facts are bought on your own turn in a scene, while you have coins.")
        return refusal("not_now", when)

    def insert(action: rules.Action) -> Insertion:
        first, *copies = [p.purchase for p in getattr(action, "parts", ())] or [action]
        if any(each != first for each in copies):
            each_one = (_bracketed(commands.write(each, state)).text for each in (first, *copies))
            return Insertion(", ".join(each_one))
        return _bracketed(commands.write(first, state) + f" x{len(copies) + 1}" * bool(copies))

    ways: list[Way] = []
    sentence = commands.parse(draft, state, viewer.seat)
    for part in reversed(sentence.parts if isinstance(sentence, rules.Sentence) else ()):
        if isinstance(part.purchase, rules.Create):
            ways += _for_the_new(flow, part.purchase.role, price_tag(offers[K.CHARACTER].price))
    for kind in filter(offers.__contains__, _PURCHASES):
        begin, cost = partial(flow.begin, Begin(kind), insert), price_tag(offers[kind].price)
        ways.append(Way(text(offer_name(kind)), begin, cost, offer_help(kind)))
    about = _("The words that you buy become part of the sentence, at the cursor.")
    return flow.menu(_("A paid fact inside your sentence"), ways, about)


def _for_the_new(flow: MoveFlow, role: str, cost: str) -> list[Way]:
    """A component that this very sentence creates is in no offer yet."""

    def way(kind: K, label: str) -> Way:
        def insert(answers: Answers) -> Insertion:
            written = tidy(answers.get("text", ""))
            return _bracketed(f"{vocabulary.BY_NAME[kind].shown} {role}: {written}")

        title = f"{offer_name(kind)} · {role}"
        ask = partial(flow.ask_for, title, [forms.Writing("text", label)], insert)
        return Way(text(title), ask, cost)

    trait = pgettext("form", "The trait")
    return [way(K.NAME, pgettext("form", "The name")), way(K.TRAIT, trait), way(K.FLAW, trait)]


def _bracketed(command: str) -> Insertion:
    return Insertion("(" + re.sub(r"[\\()=]", r"\\\g<0>", command) + ")")
