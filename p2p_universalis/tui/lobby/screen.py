"""The lobby: a menu of ways to play, beside the tables nearby and the saved games."""

from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from p2p_universalis.tui import tutorial
from p2p_universalis.tui.dialogs.network_check import NetworkCheck
from p2p_universalis.tui.lobby.forms import HostForm, JoinForm, LaptopForm
from p2p_universalis.tui.lobby.lists import Nearby, Saved
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.widgets.dialog import NoticeDialog
from p2p_universalis.tui.widgets.fields import PagedList
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.tui.widgets.textual_private import Footer
from p2p_universalis.words.i18n import N_, _

_BANNER = """\
╻ ╻ ┏┓╻ ╻ ╻ ╻ ┏━╸ ┏━┓ ┏━┓ ┏━┓ ╻   ╻ ┏━┓
┃ ┃ ┃┗┫ ┃ ┃┏┛ ┣╸  ┣┳┛ ┗━┓ ┣━┫ ┃   ┃ ┗━┓
┗━┛ ╹ ╹ ╹ ┗┛  ┗━╸ ╹┗╸ ┗━┛ ╹ ╹ ┗━╸ ╹ ┗━┛"""


class _Way(NamedTuple):
    action: str
    label: str
    about: str


# The digits that choose these are the same in every keyboard layout.
_WAYS = (
    _Way(
        "learn",
        N_("Learn to play"),
        N_("New here? Tell a ten-minute story with two companions who show you every step."),
    ),
    _Way(
        "host",
        N_("Host a table"),
        N_("Start a new story. You get a short code to say aloud, and friends join with it."),
    ),
    _Way(
        "join",
        N_("Join a table"),
        N_("Sit down at a friend's table, or watch it. You need the code that they tell you."),
    ),
    _Way(
        "laptop",
        N_("Play on one laptop"),
        N_("Everyone plays on this computer, passing it round. Bids are typed unseen."),
    ),
    _Way(
        "file",
        N_("Play by file"),
        N_("No network? Join or continue a game from a file on a USB stick or in a messenger."),
    ),
    _Way(
        "doctor",
        N_("Check the network"),
        N_("Cannot see a friend's table? Find out why, and what to try."),
    ),
    _Way(
        "back_up",
        N_("Back up or move"),
        N_("Keep a spare copy of a saved game, bring one back, or take it to another computer."),
    ),
)


class LobbyScreen(SteadyScreen[None]):
    CSS_PATH = "lobby.tcss"
    AUTO_FOCUS = "#menu"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (64, "-usual"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), way.action, show=False) for number, way in enumerate(_WAYS, 1)),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("left", "app.focus('menu')", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("f1", "help", N_("Help"), key_display="F1"),
        Binding("f2", "app.next_language", "Русский / English", key_display="F2"),
        Binding("f3", "app.toggle_dark", N_("Light / dark"), key_display="F3"),
        Binding("slash", "search", show=False),
        Binding("q", "app.quit", N_("Quit")),
    ]

    def compose(self) -> ComposeResult:
        motto = plain(_("Everyone is the author. Every fact costs a coin."), "italic")
        with Vertical(id="page"):
            yield Static(_BANNER, id="banner")
            yield Static(motto, id="motto")
            yield Static(plain("UNIVERSALIS  ", "bold $text-primary") + motto, id="headline")
            with Horizontal(id="columns"):
                with Vertical(id="ways", classes="pane"):
                    yield PagedList(*map(_option, range(len(_WAYS))), id="menu")
                    yield Static(id="about")
                with Vertical(id="lists"):
                    yield Nearby()
                    yield Saved()
        yield Footer(show_command_palette=False)

    @on(OptionList.OptionHighlighted, "#menu")
    def _describe(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#about", Static).update(plain(_(_WAYS[event.option_index].about)))

    @on(OptionList.OptionSelected, "#menu")
    async def _choose(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(_WAYS[event.option_index].action)

    def action_learn(self) -> None:
        tutorial.start(app_of(self))

    def action_host(self) -> None:
        self.app.push_screen(HostForm())

    def action_join(self) -> None:
        self.app.push_screen(JoinForm(self.query_one(Nearby).browser))

    def action_laptop(self) -> None:
        self.app.push_screen(LaptopForm())

    def action_file(self) -> None:
        # With the bundles behind it, this would add an eighth to the lobby's imports.
        from p2p_universalis.tui.lobby.by_file import ByFile

        self.app.push_screen(ByFile(self))

    def action_back_up(self) -> None:
        from p2p_universalis.tui.lobby.backups import BackupForm  # Late for the same reason.

        self.app.push_screen(BackupForm(self))

    def action_doctor(self) -> None:
        self.app.push_screen(NetworkCheck())

    def action_search(self) -> None:
        self.query_one(Nearby).search()

    def action_help(self) -> None:
        text = _(
            "Universalis is a game of telling one story together. There is no game master and no "
            "winner. Everyone has coins, and a coin turns what you say into a fact of the story. "
            "This program keeps the books.\n\n"
            "One of you hosts a table and says its code aloud; the others join with it. You need "
            "to be on the same Wi-Fi or cable, but you do not need the internet.\n\n"
            "Use the mouse, or the arrows, Tab and Enter. The digits choose from the menu, / "
            "searches the tables nearby, and Esc closes any window."
        )
        self.app.push_screen(NoticeDialog(_("Help"), text))


def _option(index: int) -> Option:
    return Option(Content.assemble((f"{index + 1}  ", "bold"), _(_WAYS[index].label)))
