"""Paid facts inside a sentence, put there from a menu."""

import re
from collections.abc import Callable
from functools import partial

from p2p_universalis import commands, rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.actor import Actor, price_tag
from p2p_universalis.tui.table.actions.questions import Questions, Writing
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import offer_help, offer_name

_PURCHASES = (
    K.CHARACTER, K.PROP, K.NEW_PLACE, K.NAME, K.TRAIT, K.FLAW, K.EVENT, K.FACT, K.ENTER,
    K.KNOWN_PLACE, K.EXIT, K.UNTRAIT, K.ELIMINATE, K.RESTORE, K.INSTANCE, K.TAKE,
)  # fmt: skip


def insert_fact(actor: Actor, draft: str, insert: Callable[[str], None]) -> None:
    """Ask what to buy, and `insert` it as text. It is paid for when the sentence is sent."""
    state, me = actor.state, actor.table.me
    if me is None or K.CHARACTER not in actor.offers:
        text = _("Facts are bought on your own turn in a scene, while you have coins.")
        actor.screen.notify(text, severity="warning")
        return

    def sink(action: rules.Action) -> None:
        insert(_bracketed(commands.write(action, state)))

    options: list[Option[Callable[[], None]]] = []
    sentence = commands.parse(draft, state, me)
    for part in reversed(sentence.parts if isinstance(sentence, rules.Sentence) else ()):
        if isinstance(part.purchase, rules.Create):
            options += _for_the_new(actor, part.purchase.role, insert)
    for kind in filter(actor.offers.__contains__, _PURCHASES):
        start, cost = partial(actor.start, kind, sink=sink), price_tag(actor.offers[kind].price)
        options.append(Option(plain(offer_name(kind)), start, cost, offer_help(kind)))
    about = _("The words that you buy become part of the sentence, at the cursor.")
    actor.choose(_("A paid fact inside your sentence"), options, lambda start: start(), about)


def _for_the_new(
    actor: Actor, role: str, insert: Callable[[str], None]
) -> list[Option[Callable[[], None]]]:
    """A component that this very sentence creates is in no offer yet."""

    def ask(kind: K, word: str, label: str) -> Option[Callable[[], None]]:
        def sink(action: rules.Action) -> None:
            assert isinstance(action, rules.Colour)
            insert(_bracketed(f"{word} {role}: {action.text}"))

        title = f"{offer_name(kind)} · {role}"
        form = Questions(title, lambda said: rules.Colour(said["text"]), [Writing("text", label)])
        cost = price_tag(actor.offers[K.CHARACTER].price)
        return Option(plain(title), partial(actor.ask, form, sink, priced=False), cost)

    words = {name: each.name for each in commands.catalogue() for name in (each.name, each.alias)}
    return [
        ask(K.NAME, words["/name"], pgettext("form", "The name")),
        ask(K.TRAIT, words["/trait"], pgettext("form", "The trait")),
        ask(K.FLAW, words["/flaw"], pgettext("form", "The trait")),
    ]


def _bracketed(command: str) -> str:
    return "(" + re.sub(r"[\\()=]", r"\\\g<0>", command) + ")"
