"""The lobby as a numbered list."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from p2p_universalis import rules
from p2p_universalis.cli import by_file, table_loop
from p2p_universalis.cli.doctor import check_network
from p2p_universalis.cli.output import say
from p2p_universalis.cli.plain import Plain
from p2p_universalis.cli.stdin import Lines, Unreadable
from p2p_universalis.commands import worlds
from p2p_universalis.commands.text_files import Unusable
from p2p_universalis.export.world_choices import world_choices
from p2p_universalis.network.addresses import parse_address
from p2p_universalis.network.discovery.browser import Browser, Sighting
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.present.answers import refused
from p2p_universalis.present.files import typed_path
from p2p_universalis.present.game_lists import saved_game, table_nearby
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import saved_seats
from p2p_universalis.storage.settings import Settings
from p2p_universalis.table.session import Session, interfaces
from p2p_universalis.words import house, network
from p2p_universalis.words.i18n import LANGUAGES, _, language
from p2p_universalis.words.lines import one_line

Choice = tuple[str, Callable[[], Awaitable[Session | None]]]
_LOOK_SECONDS = 0.5


class _Leave(Exception):
    """The player has quit, or the input has ended."""


async def lobby(lines: Lines) -> int:
    browser = Browser(interfaces())
    await browser.start()
    try:
        session = await _Lobby(lines, browser).choose()
    except _Leave:
        return 0
    finally:
        await browser.close()

    async def opened() -> Session:
        return session

    return await table_loop.play(opened, Plain(), lines)


class _Lobby:
    def __init__(self, lines: Lines, browser: Browser) -> None:
        self._lines, self._browser = lines, browser
        self._settings = Settings.load(LANGUAGES)

    async def choose(self) -> Session:
        say(_("Universalis, a storytelling game. This is the lobby."))
        await asyncio.sleep(_LOOK_SECONDS)
        while True:
            choices = self._choices()
            if not self._browser.tables:
                say(network.discovery_status(self._browser.status))
            for number, (text, _act) in enumerate(choices, 1):
                say(f"{number}. {one_line(text)}")
            picked = await self._pick(_("Type a number, or press Enter to look again."), choices)
            try:
                if picked is not None and (session := await choices[picked][1]()):
                    return session
            except (Failure, NetworkFailure) as failure:
                say(refused(failure).text)

    def _choices(self) -> list[Choice]:
        # What is always there comes first, so that its numbers can be learnt.
        return [
            (_("Host a new table."), self._host),
            (_("Join a table by its code."), self._join),
            (_("Import a file from another player."), self._import),
            (_("Ask for a seat by file, with no network."), self._ask),
            (_("Check this computer's network."), self._check),
            (_("Leave the program."), self._leave),
            *(
                (
                    _("Resume: {game}").format(game=saved_game(seat).sentence),
                    partial(Session.resume, seat),
                )
                for seat in saved_seats()
            ),
            *(
                (table_nearby(table.advert).sentence, partial(self._join, table))
                for table in self._browser.tables
            ),
        ]

    async def _question(self, question: str) -> str:
        say(question)
        while isinstance(line := await self._lines.next(), Unreadable):
            say(line.answer().text)
        if line is None or line.strip().casefold() in ("/quit", "/выход"):
            raise _Leave
        return line.strip()

    async def _pick(self, question: str, choices: list[Choice] | list[str]) -> int | None:
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        while (typed := (await self._question(question)).rstrip(".")) not in ("", *numbers):
            question = _("Choose a number from 1 to {most}.").format(most=len(choices))
        return int(typed) - 1 if typed else None

    async def _name(self) -> str:
        known = self._settings.name
        question = _("Your name? Press Enter for {name}.") if known else _("What is your name?")
        self._settings.name = await self._question(question.format(name=known)) or known
        self._settings.save()
        return self._settings.name

    async def _host(self) -> Session:
        name, title = await self._name(), await self._question(_("What is the table called?"))
        presets = list(rules.Preset)
        texts = [house.preset_name(preset) for preset in presets]
        picked = await self._first_or_other(_("Which rules? Press Enter for the first."), texts)
        house_rules, world = rules.PRESETS[presets[picked]], await self._world()
        setup = rules.Setup(title, language=language(), rules=house_rules, world=world)
        return await Session.host(name, setup)

    async def _first_or_other(self, question: str, texts: list[str]) -> int:
        for number, text in enumerate(texts, 1):
            say(f"{number}. {text}")
        return await self._pick(question, texts) or 0

    async def _world(self) -> rules.World | None:
        choices = world_choices()
        texts = [text for text, _read in choices]
        while True:
            picked = await self._first_or_other(_("Which world? Press Enter for none."), texts)
            try:
                if read := choices[picked][1]:
                    return read()
                if typed := await self._question(_("Which file?")):
                    path = typed_path(typed)
                    return worlds.load(path.name, path.parent)
            except Unusable as unusable:
                say(str(unusable))

    async def _join(self, table: Sighting | None = None) -> Session | None:
        name = await self._name()
        if not (code := await self._question(_("What code did the players give you?"))):
            return None
        question = _("An address, if they gave you one; otherwise press Enter.")
        typed = "" if table else await self._question(question)
        return await Session.join(
            code, name, parse_address(typed) if typed else None, self._browser
        )

    async def _import(self) -> None:
        if typed := await self._question(_("Which file?")):
            await by_file.Importer(lines=self._lines).take(typed_path(typed))

    async def _ask(self) -> None:
        name = await self._name()
        typed = await self._question(_("Which file shall I write? Press Enter for request.txt."))
        by_file.ask(name, typed_path(typed or "request.txt"))

    async def _check(self) -> None:
        await check_network()

    async def _leave(self) -> None:
        raise _Leave
