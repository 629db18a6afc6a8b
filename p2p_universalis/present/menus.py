"""The menu of everything that can be done now, and the shorter ones that lead to a move."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import LocalName
from p2p_universalis.commands.labels import capital, heading_of
from p2p_universalis.commands.reader import tidy
from p2p_universalis.present import components, offers
from p2p_universalis.present.boards.framing import SHORT_CUTS, WAYS
from p2p_universalis.present.flow import NEED_CONTROL, MoveFlow
from p2p_universalis.present.intents import Begin, Intent, Open, Play, Serve, Speak, VoteTogether
from p2p_universalis.present.intents import Destination as To
from p2p_universalis.present.parts import Control, Menu
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import LANGUAGES, _, language
from p2p_universalis.words.offers import offer, offer_help, offer_name, price
from p2p_universalis.words.terms import frame_part, when_name


@for_viewer
def everything(viewer: Viewer, flow: MoveFlow) -> Menu:
    state = viewer.state
    framing = [kind for part in rules.missing_frame(state) for kind in (*WAYS[part], *SHORT_CUTS)]
    entries = priced(viewer, (*framing, *offers.likely(state.phase), *viewer.offers))
    # Not first, or opening the menu and a hasty Enter would cast a vote.
    entries[1:1] = [
        *sorted(offers.votes(viewer), key=_for_all),
        *offers.stakes(viewer),
        *offers.way_on(viewer),
    ]
    entries += [
        Control(text(offer_name(kind)), Begin(kind), _("needs control"), offer_help(kind))
        for kind in NEED_CONTROL
        if kind not in viewer.offers and flow.controlled_by_others(kind, viewer.play)
    ]
    return Menu(_("Everything you can do now"), [*entries, *_besides_moves(viewer)])


def _for_all(vote: Control) -> bool:
    """A search for "yes" must find the player's own vote first."""
    return isinstance(vote.intent, VoteTogether)


def priced(viewer: Viewer, kinds: Iterable[K]) -> list[Control]:
    """An entry for each of these that is on offer."""
    return [_entry(viewer, viewer.offers[k]) for k in dict.fromkeys(kinds) if k in viewer.offers]


def _entry(viewer: Viewer, offered: rules.Offer) -> Control:
    kind = offered.kind
    note, help = offer(offered).partition(": ")[2], offer_help(kind)
    if viewer.away and (warning := viewer.vote_warning(next(offered.choices()).action)):
        note, help = _("cannot pass now"), warning
    return Control(text(offer_name(kind)), Begin(kind), note, help)


def _besides_moves(viewer: Viewer) -> Iterator[Control]:
    session, seated = viewer.session, viewer.seat is not None
    begun, networked = viewer.state.phase is not rules.Phase.LOBBY, not session.info.local
    listed: list[tuple[object, str, Intent]] = [
        (K.CHARACTER in viewer.offers, _("A paid fact inside your sentence"), Open(To.INLINE_FACT)),
        (begun, _("Show or fold the bookkeeping"), Open(To.BOOKKEEPING)),
        (seated, _("Switch between the story and table talk"), Open(To.SWITCH_TALK)),
        (viewer.shared, _("Hand the keyboard to another player"), Open(To.HAND_OVER)),
        (True, _("Players and their cards"), Open(To.PLAYERS)),
        (True, _("Help: this phase and the keys"), Open(To.HELP)),
        (begun, _("The book of components, facts and scenes"), Open(To.BOOK)),
        (begun, _("Components and their cards"), Open(To.COMPONENTS)),
        (True, _("Read the tenets"), Open(To.TENETS)),
        (viewer.table.remarks, _("Read the table talk"), Open(To.TALK)),
        (begun, _("Where my coins went"), Open(To.COINS)),
        (True, _("The shared notebook"), Open(To.NOTEBOOK)),
        (begun, _("A recap of the story so far"), Open(To.RECAP)),
        (begun, _("Cut scenes: lines that lost a race"), Open(To.CUT_SCENES)),
        (begun, _("The projector view"), Open(To.PROJECTOR)),
        (session.code, _("Invite a player or a spectator"), Serve(LocalName.CODE)),
        (networked, _("Invite a phone"), Serve(LocalName.PHONES)),
        (viewer.takes_friends, _("Add a friend at this laptop"), Open(To.FRIEND)),
        (begun, _("Export the story"), Serve(LocalName.EXPORT)),
        (networked, _("Write a file for a player without a network"), Serve(LocalName.BUNDLE)),
        (networked, _("Import another player's file"), Serve(LocalName.IMPORT)),
        (networked, _("Play through a stick or a shared folder"), Serve(LocalName.FOLDER)),
        (networked, _("Check the network"), Open(To.NETWORK_CHECK)),
        (begun and networked and seated, _("Branch the game"), Serve(LocalName.BRANCH)),
    ]
    yield from (Control(text(label), intent) for wanted, label, intent in listed if wanted)
    for number, branch in enumerate(viewer.view.branches, 1):
        follow = Serve(LocalName.FOLLOW, str(number))
        yield Control(text(_("Follow the branch")), follow, branch.name)
    yield Control(text(_("Commands, for those who like to type")), Serve(LocalName.HELP))
    yield Control(text(_("Back to the lobby")), Open(To.LOBBY))
    for code in LANGUAGES.keys() - {language()} if viewer.shared else ():
        label = _("Only for {name}: {language}")
        label = label.format(name=viewer.view.name, language=LANGUAGES[code])
        yield Control(text(label), Speak(code), help=_("Change the language"))


@for_viewer
def next_step(viewer: Viewer) -> Menu | Intent | None:
    """The one thing that the table is waiting for, if it is not for something written."""
    missing = rules.missing_frame(viewer.state)
    if viewer.state.phase is rules.Phase.FRAMING and missing:
        # Once the frame is begun, the short cuts stay on the board and out of the way.
        untouched = len(missing) == len(WAYS)
        entries = priced(viewer, (*WAYS[missing[0]], *SHORT_CUTS * untouched))
        if len(entries) > 1:
            return Menu(capital(frame_part(missing[0])), entries, invents=missing[0])
        return entries[0].intent if entries else None
    if K.BID in viewer.offers and viewer.shared:
        return Begin(K.BID)
    # A stray Enter must not start the game, so it only leads to the button.
    return Open(To.BUTTONS) if K.START in viewer.offers else None


@for_viewer
def invented(viewer: Viewer, part: str, typed: str) -> list[Control]:
    """Asked for a character, people type one rather than search for the word."""
    if part == "time":
        return list(_times(viewer, tidy(typed)))
    entries = []
    for known in components.known_as(viewer.state, tidy(typed)):
        suits = (known.kind is rules.Kind.PLACE) == (part == "place")
        if suits and (cost := viewer.price(enter := rules.Enter(known.id))) is not None:
            bring = _("Bring on {name}").format(name=heading_of(viewer.state, known))
            entries.append(Control(text(bring), Play(enter), price(cost)))
    for kind in filter(viewer.offers.__contains__, WAYS[part]):
        if isinstance(blank := next(viewer.offers[kind].choices()).action, rules.Create):
            create = replace(blank, role=tidy(typed))
            if (cost := viewer.price(create)) is not None:
                label = text(f"{offer_name(kind)}: {create.role}")
                entries.append(Control(label, Play(create), price(cost), offer_help(kind)))
    return entries


def _times(viewer: Viewer, words: str) -> Iterator[Control]:
    for when in rules.When:
        if (cost := viewer.price(time := rules.SetTime(when, words))) is not None:
            yield Control(text(f"{capital(when_name(when))}: {words}"), Play(time), price(cost))
