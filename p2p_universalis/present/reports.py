"""The table in sentences: the answers to /status, /players, /stage and the like."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis import commands, rules
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.present import story, tenets
from p2p_universalis.present.boards import complication
from p2p_universalis.present.players import roster
from p2p_universalis.present.text import names, unstyled
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.words import network, status, terms
from p2p_universalis.words import table as words
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _
from p2p_universalis.words.moves.links import links_to

RECENT = 20


class Changes:
    """For a front end that prints: who came or went, and what is awaited, each said once."""

    def __init__(self) -> None:
        self._online: set[int] = set()
        self._said: list[str] = []
        self._seat: int | None = None
        self._provisional = False

    def since_last_asked(self, viewer: Viewer) -> Iterator[str]:
        before, self._online = self._online, viewer.table.online - set(viewer.seats)
        for seats, text in (
            (self._online - before, _("Now connected: {names}.")),
            (before - self._online, _("No longer connected: {names}.")),
        ):
            if known := [seat for seat in range(len(viewer.state.players)) if seat in seats]:
                yield text.format(names=names(viewer.state, known))
        if viewer.view.standing not in (Standing.JOINING, Standing.GONE):  # The news tells those.
            said = self._said if viewer.seat == self._seat else []
            self._seat, self._said = viewer.seat, list(_what_is_awaited(viewer))
            yield from (line for line in self._said if line not in said)
            yield from self._settling(viewer)

    def _settling(self, viewer: Viewer) -> Iterator[str]:
        """Among a majority a move is settled at once, and saying so each time would be noise."""
        table = viewer.table
        if table.settled >= table.length - 1:
            if self._provisional:
                yield _("Every move is settled now.")
            self._provisional = False
        elif not self._provisional and viewer.table.cut_off:
            self._provisional = True
            yield _provisional(viewer)


def _provisional(viewer: Viewer) -> str:
    text = _("Moves after {number} are provisional: a majority has not confirmed them yet.")
    return text.format(number=viewer.table.settled)


def _what_is_awaited(viewer: Viewer) -> Iterator[str]:
    if viewer.shared:
        yield _("{name} has the keyboard.").format(name=viewer.view.name)
    yield status_line(viewer)
    waiting = next((view for view in viewer.views if view.awaited), None)
    if waiting and not viewer.view.awaited:
        yield _("To pass the laptop, type /sit {name}").format(name=waiting.name)


def welcome(viewer: Viewer) -> Iterator[str]:
    session = viewer.session
    yield _("You are at the table “{title}”.").format(title=session.info.title)
    yield _hint()
    if session.code and session.addresses:
        yield invitation(session, session.code)
    elif session.code and viewer.state.phase is rules.Phase.LOBBY and not session.info.folder:
        yield network.join_by_file()
    if viewer.shared:
        yield _("/sit NAME passes a shared laptop to one of its players.")


def invitation(session: Session, code: str) -> str:
    parts = [_("The code to say aloud: {code}.").format(code=code)]
    if addresses := ", ".join(map(str, session.addresses)):
        where = _("If the table is not found, join by address: {addresses}.")
        parts.append(where.format(addresses=addresses))
    return " ".join(parts)


def _hint() -> str:
    return _(
        "Type /options for what you can do now, /help for all commands, /quit to leave. To look "
        "around: /status, /players, /stage, /tenets, /board, /story."
    )


def help_text(viewer: Viewer, topic: str) -> Iterator[str]:
    yield commands.help_text(topic, viewer.state.ruleset)
    if not topic:
        yield from (status.phase_help(viewer.state, viewer.seat), _hint())


@for_viewer
def status_line(viewer: Viewer) -> str:
    view = viewer.view
    if view.standing in (Standing.JOINING, Standing.GONE):
        return words.explain(view.standing)
    line = status.status(view.state, view.seat, viewer.table.awaited)
    if (sealing := view.sealing) is None:
        return line
    if sealing.confirming and viewer.table.cut_off:
        line = words.confirming(viewer.table.confirming, view.state)
    if viewer.shared:
        sealing = replace(sealing, mine=None, lapsed=None)
    return f"{line} {words.sealing(sealing, view.state)}".strip()


def overview(viewer: Viewer) -> Iterator[str]:
    table, discovery = viewer.table, viewer.session.discovery
    yield status_line(viewer)
    if table.shared_sealing and (way_on := words.withholding(table.shared_sealing, table.state)):
        yield way_on
    if table.settled < table.length - 1:
        yield _provisional(viewer)
    if table.confirming and not table.open_twice:
        yield words.confirming(table.confirming, table.state)
    if table.unheard:
        yield words.unheard(table.unheard, table.state)
    troubles = [words.explain(each) for each in (table.rewind, table.fork) if each]
    troubles += [words.open_twice()] if table.open_twice else []
    if troubles and viewer.on_phone:
        troubles = [words.at_the_laptop(viewer.session.view.name)]
    yield from troubles
    if discovery not in (Discovery.ON, Discovery.STARTING, Discovery.OFF):
        yield network.discovery_status(discovery)
    yield from players(viewer)


def players(viewer: Viewer) -> Iterator[str]:
    listed = roster(viewer)
    for player in listed.players:
        notes = [] if player.coins is None else [terms.coins(player.coins)]
        notes += [f"{name} {amount}" for name, amount in player.purses]
        notes += map(unstyled, player.notes)
        yield f"{player.name}: {', '.join(notes)}." if notes else f"{player.name}."
    for seat in sorted(viewer.session.seen):
        yield network.unreachable_peer(viewer.state.players[seat].name)
    yield from (f"{unstyled(line)}." for line in listed.others)


def stage(viewer: Viewer) -> Iterator[str]:
    state = viewer.state
    if not state.stage:
        yield _("The stage is empty.")
    for component in (state.components[each] for each in state.stage):
        controller = component.controller
        yield _("{what}, {kind}, importance {number}, controlled by {name}: {traits}.").format(
            what=commands.reference(state, component),
            kind=terms.kind_name(component.kind),
            number=rules.importance(state, component),
            name="-" if controller is None else state.players[controller].name,
            traits=", ".join([*map(_trait, component.traits), *links_to(state, component)]),
        )


def _trait(trait: rules.Fact) -> str:
    harmful = trait.kind is rules.FactKind.FLAW
    return _("{trait} (harmful)").format(trait=trait.text) if harmful else fact_text(trait)


def tenets_in_force(viewer: Viewer) -> list[str]:
    return tenets.tenets(viewer).texts or [_("No tenets yet.")]


def board(viewer: Viewer) -> Iterator[str]:
    state = viewer.state
    if state.complication is None:
        yield _("No complication is open.")
        return
    if state.complication.aim:
        yield _("The aim: {text}").format(text=state.complication.aim)
    for side in complication.sides(state):
        chance = side.chance and _("The chance of winning is {percent}.").format(
            percent=side.chance
        )
        yield f"{side.name}: {terms.dice(side.dice)}. {chance}".strip()
        for pool in side.pools:
            yield f"{pool.player}: {terms.dice(pool.dice)}. {'; '.join(pool.sources)}".strip()
    if state.complication.winner is None and (unused := rules.unused_traits(state)):
        traits = (f"{commands.reference(state, owner)}: {_trait(t)}" for owner, t in unused)
        yield _("Traits not drawn on yet: {traits}.").format(traits="; ".join(traits))


def latest_moves(viewer: Viewer, count: int) -> list[str]:
    numbers = range(max(viewer.table.length - count, 1), viewer.table.length)
    told = [line.text for number in numbers for line in story.told(viewer.view, number).shown]
    return told or [_("Nothing has been told yet.")]
