"""The forms that end at a table: host one, join one, or share this laptop."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.widgets import Static

from p2p_universalis import rules
from p2p_universalis.commands import worlds
from p2p_universalis.commands.text_files import Unusable
from p2p_universalis.export.world_choices import ReadWorld, world_choices
from p2p_universalis.network.addresses import parse_address
from p2p_universalis.network.discovery.browser import Browser, Sighting
from p2p_universalis.network.failures import MalformedAddress, NetworkFailure
from p2p_universalis.network.pairing import codes
from p2p_universalis.network.pairing.failures import Unreachable
from p2p_universalis.present.game_lists import table_nearby
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.session import Session
from p2p_universalis.tui.dialogs.file_picker import OpenFile
from p2p_universalis.tui.lobby.cards import card
from p2p_universalis.tui.navigation import Opening, app_of
from p2p_universalis.tui.widgets.fields import ChoiceField, Field
from p2p_universalis.tui.widgets.form import BadField, FormDialog, row
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.house import preset_name
from p2p_universalis.words.i18n import _, language
from p2p_universalis.words.table import explain


class SeatForm(FormDialog[None]):
    def name_field(self, typed: str = "") -> Field:
        name = typed or app_of(self).settings.name
        return Field("name", name, _("as the others will see it"), required=True)

    def on_mount(self) -> None:
        fields = list(self.query(Field))
        next((f for f in fields if f.required and not f.value), fields[0]).focus()

    def player(self) -> str:
        name = tidy_name(self.text("name"))
        check("name", rules.Setup("-"), name)
        return name

    def sit_down(self, doing: str, opening: Opening, name: str = "") -> None:
        app = app_of(self)

        async def work() -> None:
            app.sit_down(await opening())
            if name:
                app.remember_name(name)

        self.attempt(doing, work)


def check(id: str, setup: rules.Setup, name: str = "-") -> None:
    """Let the rules judge one field, so that a refusal can point at it."""
    if isinstance(refusal := rules.new_game(setup, name), rules.Refusal):
        raise BadField(id, explain(refusal))


class _NewGame(SeatForm):
    def story_fields(self, *, pitch: bool) -> ComposeResult:
        yield row(
            _("Story title"), Field("title", hint=_("a working title will do"), required=True)
        )
        if pitch:
            yield row(_("Pitch"), Field("pitch", hint=_("optional: a line to tempt players")))
        coins = str(rules.Setup("").coins)
        yield row(_("Coins each"), Field("coins", coins, required=True))
        presets = [(preset_name(preset), preset) for preset in rules.Preset]
        self._preset = ChoiceField("preset", presets)
        yield row(_("Rules to play by"), self._preset)
        self._world = ChoiceField("world", world_choices())
        yield row(_("World"), self._world)

    def setup(self, pitch: str = "") -> rules.Setup:
        title, typed = tidy_name(self.text("title")), "".join(self.text("coins").split())
        check("title", rules.Setup(title))
        check("pitch", rules.Setup(title, pitch))
        if not re.fullmatch(r"\d{1,20}", typed):
            raise BadField("coins", _("Coins are a whole number, such as 25."))
        house_rules = rules.PRESETS[self._preset.value]
        setup = rules.Setup(title, pitch, language(), int(typed), house_rules)
        check("coins", setup)
        return setup

    def found(
        self,
        setup: rules.Setup,
        opening: Callable[[rules.Setup], Awaitable[Session]],
        name: str = "",
    ) -> None:
        """Open the table on the chosen world, asking for its file first if it has one."""

        def begin(read: ReadWorld) -> None:
            async def opened() -> Session:
                try:
                    world = await asyncio.to_thread(read)  # A long game takes a while to read.
                except Unusable as unusable:
                    raise BadField("world", str(unusable)) from None
                return await opening(replace(setup, world=world))

            self.sit_down(_("One moment…"), opened, name)

        def chosen(path: Path | None) -> None:
            if path:
                begin(partial(worlds.load, path.name, path.parent))

        if read := self._world.value:
            begin(read)
        else:
            self.app.push_screen(OpenFile(_("World"), ".txt .json"), chosen)


class HostForm(_NewGame):
    def __init__(self) -> None:
        super().__init__(_("Host a table"), _("Open the table"))

    def body(self) -> ComposeResult:
        yield row(_("Your name"), self.name_field())
        yield from self.story_fields(pitch=True)

    def submit(self) -> None:
        name, setup = self.player(), self.setup(tidy_name(self.text("pitch")))
        self.found(setup, partial(Session.host, name), name)


class LaptopForm(_NewGame):
    def __init__(self) -> None:
        super().__init__(_("Play on one laptop"), _("Begin"))

    def body(self) -> ComposeResult:
        hint = _("names in turn order, with commas between")
        yield row(_("Who is playing"), Field("names", hint=hint, required=True))
        yield from self.story_fields(pitch=False)

    def submit(self) -> None:
        names = [tidy_name(name) for name in re.split("[,;]", self.text("names")) if name.strip()]
        least, most = rules.limits.MIN_PLAYERS, rules.limits.MAX_PLAYERS
        if not least <= len(names) <= most:
            message = _("Name {least} to {most} players, with commas between: Ann, Ben, Cleo.")
            raise BadField("names", message.format(least=least, most=most))
        for name in names:
            check("names", rules.Setup("-"), name)
        self.found(self.setup(), partial(Session.one_laptop, names))

    def failed(self, failure: Failure | NetworkFailure) -> None:
        super().failed(failure)
        self.query_one("#names").focus()


class JoinForm(SeatForm):
    """`table` is the one picked from the list; `failure` is why `typed` has already failed."""

    def __init__(
        self,
        browser: Browser | None,
        table: Sighting | None = None,
        typed: Mapping[str, str] | None = None,
        failure: Failure | NetworkFailure | None = None,
    ) -> None:
        super().__init__(_("Join a table"), _("Join"))
        self._browser, self._table, self._failure = browser, table, failure
        self._typed = typed or {}

    def body(self) -> ComposeResult:
        typed = self._typed
        if self._table:
            yield Static(card(table_nearby(self._table.advert), pitch_width=None))
        else:
            yield Static(plain(_("Ask someone at the table to say its code.")), classes="hint")
        example = _("a number and three words: 417-tiger-apple-moon")
        yield row(_("Table code"), Field("code", typed.get("code", ""), example, required=True))
        yield row(_("Your name"), self.name_field(typed.get("name", "")))
        hint = _("if the table is not listed: 192.168.1.5:4100")
        yield row(_("Address"), Field("address", typed.get("address", ""), hint))

    def on_mount(self) -> None:
        if self._failure:
            self.call_after_refresh(self.failed, self._failure)

    def submit(self) -> None:
        code, name = codes.normalise(self.text("code")), self.player()
        address = parse_address(self.text("address")) if self.text("address") else None
        opening = partial(Session.join, code, name, address, self._browser)
        self.sit_down(_("Knocking at the table…"), opening, name)

    def failed(self, failure: Failure | NetworkFailure) -> None:
        super().failed(failure)
        match failure:
            case Denied(Denial.NAME_TAKEN | Denial.BAD_NAME):
                self.query_one("#name").focus()
            case MalformedAddress() | Unreachable():
                self.query_one("#address").focus()
            case _:
                self.query_one("#code", Field).focus().select_all()
