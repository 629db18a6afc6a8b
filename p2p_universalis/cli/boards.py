"""The table in sentences: what the full-screen interface shows in its panes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from p2p_universalis import commands, rules
from p2p_universalis.cli.front import Answer, refusal, refused
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Standing
from p2p_universalis.words import dice, house, network, offers, status, story, terms
from p2p_universalis.words import table as words
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Layer, one_line

RECENT = 20


def answer(line: str, session: Session) -> Answer | None:
    """Serve the line if it asks for one of these boards, or passes the laptop."""
    word, _space, argument = line.strip().partition(" ")
    word = (
        word[1:].casefold() if word[:1] == "/" or (word[:1] == "." and not word.isascii()) else ""
    )
    if word in ("story", "история"):
        return _story(session.table, argument.strip())
    if word in ("sit", "сесть"):
        return _sit(session.table, argument)
    board = next((board for names, board in _BOARDS.items() if word in names), None)
    return Answer(text="\n".join(board(session))) if board else None


def help_text(session: Session, topic: str) -> str:
    if topic:
        return commands.help_text(topic)
    about = status.phase_help(session.table.state, session.table.me)
    return "\n".join([commands.help_text(), about, hint()])


def hint() -> str:
    return _(
        "Type /options for what you can do now, /help for all commands, /quit to leave. To look "
        "around: /status, /players, /stage, /tenets, /board, /story."
    )


def status_line(session: Session) -> str:
    table = session.table
    if session.standing in (Standing.JOINING, Standing.GONE):
        return words.explain(session.standing)
    line = status.status(table.state, table.me)
    if (sealing := table.sealing) is None:
        return line
    if len(table.seats) > 1:
        sealing = replace(sealing, mine=None)  # The next player sees the same terminal.
    return f"{line} {words.sealing(sealing, table.state)}".strip()


def overview(session: Session) -> Iterator[str]:
    table = session.table
    yield status_line(session)
    if table.sealing and (way_on := words.withholding(table.sealing, table.state)):
        yield way_on
    if table.rewind:
        yield words.explain(table.rewind)
    if table.settled < table.length - 1:
        text = _("Moves after {number} are provisional: a majority has not confirmed them yet.")
        yield text.format(number=table.settled)
    if session.discovery not in (Discovery.ON, Discovery.STARTING, Discovery.OFF):
        yield network.discovery_status(session.discovery)
    yield from players(session)


def passage_lines(table: Table, number: int) -> list[str]:
    told = story.tell(table.passage(number).events)
    return [line.text for line in told if line.layer is not Layer.DETAIL]


def players(session: Session) -> Iterator[str]:
    table, state = session.table, session.table.state
    for seat in state.order:
        player = state.players[seat]
        notes = [terms.coins(player.coins)]
        if state.budget and seat == rules.acting_framer(state):
            notes.append(_("a budget of {coins}").format(coins=state.budget))
        if player.winnings:
            notes.append(_("winnings of {coins}").format(coins=player.winnings))
        marks = {
            _("this is you"): seat == table.me,
            _("not connected"): seat not in table.online,
            _("excused by vote"): player.excused,
            _("late with a reply"): seat in session.overdue,
        }
        notes += [mark for mark, holds in marks.items() if holds]
        yield f"{player.name}: {', '.join(notes)}."
    for seat in sorted(session.seen):
        yield network.unreachable_peer(state.players[seat].name)
    if table.spectators:
        yield _("Watching the game: {names}.").format(names=", ".join(table.spectators))


def _options(session: Session) -> Iterator[str]:
    table = session.table
    if not table.offers():
        yield _("There is nothing for you to do just now.")
    for offer in table.offers():
        example = commands.write(next(offer.choices()).action, table.state)
        text = _("{offer}. For example: {line}")
        yield text.format(offer=offers.offer(offer), line=one_line(example))


def _stage(session: Session) -> Iterator[str]:
    state = session.table.state
    if not state.stage:
        yield _("Nothing is on stage.")
    for component in (state.components[each] for each in state.stage):
        controller = component.controller
        yield _("{what}, {kind}, importance {number}, controlled by {name}: {traits}.").format(
            what=commands.reference(state, component),
            kind=terms.kind_name(component.kind),
            number=rules.importance(state, component),
            name="-" if controller is None else state.players[controller].name,
            traits=", ".join(_trait(trait) for trait in component.traits),
        )


def _trait(trait: rules.Fact) -> str:
    harmful = trait.kind is rules.FactKind.FLAW
    return _("{trait} (harmful)").format(trait=trait.text) if harmful else trait.text


def _tenets(session: Session) -> Iterator[str]:
    state = session.table.state
    bought = [house.fact_text(state.facts[each]) for each in state.tenets]
    yield from dict.fromkeys([*bought, *house.in_force(state.rules)] or [_("No tenets yet.")])


def _board(session: Session) -> Iterator[str]:
    state = session.table.state
    if (complication := state.complication) is None:
        yield _("No complication is open.")
        return
    for side in rules.Side:
        total = f"{terms.side_name(side)}: {terms.dice(complication.dice(side))}."
        if complication.winner is None and any(pool.size for pool in complication.pools):
            percent = f"{float(rules.win_chance(state, side)) * 100:.1f}"
            total += " " + _("The chance of winning is {percent}%.").format(percent=percent)
        yield total
        for pool in (pool for pool in complication.pools if pool.side is side):
            sources = "; ".join(dice.dice_source(source, state) for source in pool.sources)
            yield f"{state.players[pool.seat].name}: {terms.dice(pool.size)}. {sources}".strip()
    if complication.winner is None and (unused := rules.unused_traits(state)):
        traits = (f"{commands.reference(state, owner)}: {_trait(t)}" for owner, t in unused)
        yield _("Traits not drawn on yet: {traits}.").format(traits="; ".join(traits))


def _story(table: Table, count: str) -> Answer:
    if count and not (count.isdecimal() and len(count) < 10):
        return refusal("usage", _("Write /story, or /story N for the last N moves."))
    numbers = range(max(table.length - int(count or RECENT), 1), table.length)
    told = [line for number in numbers for line in passage_lines(table, number)]
    return Answer(text="\n".join(told) or _("Nothing has been told yet."))


def _sit(table: Table, name: str) -> Answer:
    seats = commands.players(name, table.state) if name.strip() else ()
    if isinstance(seats, commands.Mistake):
        return refused(seats)
    if len(seats) != 1 or seats[0] not in table.seats:
        return refusal("usage", _("/sit NAME passes a shared laptop to one of its players."))
    table.sit(seats[0])
    return Answer()


_BOARDS: dict[tuple[str, ...], Callable[[Session], Iterator[str]]] = {
    ("options", "действия"): _options,
    ("players", "игроки"): players,
    ("stage", "сцена"): _stage,
    ("tenets", "заветы"): _tenets,
    ("board", "горсти"): _board,
}
