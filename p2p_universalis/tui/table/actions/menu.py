"""The palette: everything that is legal now, with its price, and every errand."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from p2p_universalis.rules import Create, Price, missing_frame
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.bar import answers, likely
from p2p_universalis.tui.table.boards.framing import SHORT_CUTS, WAYS
from p2p_universalis.tui.table.boards.sealing import way_on
from p2p_universalis.tui.table.errands import Deed
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import capital, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import offer, offer_help, offer_name, price
from p2p_universalis.words.terms import frame_part

if TYPE_CHECKING:
    from p2p_universalis.tui.table.screen import TableScreen


def _offered(actor: Actor, kinds: Iterable[K]) -> list[Option[Deed]]:
    return [
        Option(
            plain(offer_name(kind)),
            partial(actor.start, kind),
            offer(actor.offers[kind]).partition(": ")[2],
            offer_help(kind),
        )
        for kind in dict.fromkeys(kinds)
        if kind in actor.offers
    ]


def choose_among(actor: Actor, kinds: tuple[K, ...], part: str) -> None:
    """The ways to tick one line of the framing checklist."""
    options = _offered(actor, kinds)
    if len(options) == 1:
        options[0].value()
    elif options:
        invented = partial(_invented, actor, kinds)
        actor.choose(capital(frame_part(part)), options, lambda run: run(), made_of=invented)


def _invented(actor: Actor, kinds: Iterable[K], typed: str) -> Iterator[Option[Deed]]:
    """Asked for a character, people type one rather than search for the word."""
    from p2p_universalis.commands.parser import tidy

    for kind in (K.CHARACTER, K.PROP, K.NEW_PLACE):
        if kind in kinds and kind in actor.offers:
            blank = next(iter(actor.offers[kind].choices())).action
            assert isinstance(blank, Create)
            create = replace(blank, role=tidy(typed))
            if isinstance(cost := actor.table.quote(create), Price):
                label = plain(f"{offer_name(kind)}: {create.role}")
                yield Option(label, partial(actor.play, create), price(cost), offer_help(kind))


def open_menu(screen: "TableScreen") -> None:
    actor, state = screen.actor, screen.actor.state
    framing = [kind for part in missing_frame(state) for kind in (*WAYS[part], *SHORT_CUTS)]
    options = _offered(actor, (*framing, *likely(state.phase), *actor.offers))
    # Not first, or F2 and a hasty Enter would cast a vote.
    votes = zip(answers(actor, K.VOTE), (_("Vote yes"), _("Vote no")), strict=False)
    options[1:1] = [
        *(Option(button.text, button.run, help=plainly) for button, plainly in votes),
        *(Option(button.text, button.run) for button in (*answers(actor, K.STAKE), *way_on(actor))),
    ]
    options += actor.wanting_control()
    players = [Option(plain(state.players[seat].name), seat) for seat in state.order]
    cards = _("Players and their cards")
    others: list[tuple[object, str, Deed, str]] = [
        (
            K.CHARACTER in actor.offers,
            _("A paid fact inside your sentence"),
            screen.action_insert_fact,
            "F7",
        ),
        (
            screen.table.seats,
            _("Switch between the story and table talk"),
            screen.action_talk,
            "F4",
        ),
        (screen.laptop, _("Hand the keyboard to another player"), screen.action_hand_over, "F9"),
        (True, cards, partial(actor.choose, cards, players, screen.open_player), ""),
    ]
    options += [Option(plain(text), run, key) for wanted, text, run, key in others if wanted]
    options += screen.errands.options()
    actor.choose(_("Everything you can do now"), options, lambda run: run())
