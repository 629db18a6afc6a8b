"""Playing at the table screen as a person would: by keys and clicks."""

from textual.events import Key
from textual.keys import _character_to_key

from p2p_universalis import commands, rules
from p2p_universalis.table.session import Session
from p2p_universalis.tui.table.screen import TableScreen
from p2p_universalis.tui.widgets.dialog import Dialog
from tests.tui_support import screen_text, until

NAMES = ["Alice", "Bob", "Carol"]


class SeenByOne(Session):
    """The screen belongs to the first seat alone, as it does on a network."""

    @property
    def views(self):
        return super().views[:1]

    def view_of(self, seat):
        return next(view for view in super().views if view.seat == seat)


async def practice(script="", names=NAMES, title="The Salt Road", kind=Session, **setup):
    """A game in memory, brought to some point by lines of `SEAT: command`."""
    session = await kind.practice(names, rules.Setup(title, **setup))
    run(session, script)
    return session


async def as_one_player(script="", **options):
    session = await practice(script, kind=SeenByOne, **options)
    session.info.local = False
    return session


def run(session, script):
    for line in filter(None, map(str.strip, script.splitlines())):
        seat, text = line.split(": ", 1)
        view = session.view_of(int(seat))
        meant = commands.parse(text, view.state, view.seat)
        assert not isinstance(meant, commands.Mistake), (line, meant)
        refused = view.say(meant.text) if isinstance(meant, commands.Say) else view.submit(meant)
        assert refused is None, (line, refused)


def keyboard(pilot):
    """The seat that has it."""
    return pilot.app.viewer.seat


def table_screen(pilot):
    return next(each for each in pilot.app.screen_stack if isinstance(each, TableScreen))


def draft(pilot):
    return table_screen(pilot).composer.editor.text


async def settle(pilot):
    with pilot.app._context():  # Several applications may share the loop.
        await pilot.pause(0)


async def keys(pilot, *names):
    """Press keys without Pilot's wait for an idle processor after each."""
    for name in names:
        key = _character_to_key(name) if len(name) == 1 else name
        pilot.app.post_message(Key(key, name if len(name) == 1 else None))
    await settle(pilot)


async def write(pilot, text):
    await keys(pilot, *text, "enter")


async def dialog(pilot, after=None):
    """Wait until a dialog, other than `after`, is ready for keys."""
    app = pilot.app
    await until(
        pilot, lambda: isinstance(app.screen, Dialog) and app.screen is not after and app.focused
    )
    await settle(pilot)
    return app.screen


async def answer(pilot, *answers):
    """Type each answer and Enter into whichever list or field then has the focus."""
    for text in answers:
        asking = await dialog(pilot)
        field = pilot.app.focused
        await write(pilot, text)
        await until(
            pilot, lambda a=asking, f=field: pilot.app.screen is not a or a.focused is not f
        )
    await settle(pilot)


async def choose(pilot, *answers):
    """Open the palette, and answer it and the questions that follow."""
    await at_table(pilot)
    await keys(pilot, "f2")
    await answer(pilot, *answers)


async def at_table(pilot):
    await until(pilot, lambda: isinstance(pilot.app.screen, TableScreen))
    await settle(pilot)


async def click(pilot, text):
    """Click the last place where the screen, or its dialog, shows this text."""

    def place():
        screen = pilot.app.screen
        area = screen.query_one("#box").region if isinstance(screen, Dialog) else screen.region
        lines = list(enumerate(screen_text(pilot.app).splitlines()))[area.y : area.bottom]
        return next(
            (
                (line.rindex(text) + len(text) - len(text.lstrip()), y)
                for y, line in lines[::-1]
                if text in line
            ),
            None,
        )

    await settle(pilot)
    await until(pilot, place)
    await settle(pilot)
    with pilot.app._context():
        await pilot.click(offset=await until(pilot, place))


def on_offer(pilot):
    """The labels of the buttons under the text box that can be pressed."""
    return " ".join(each.text.plain for each in table_screen(pilot).bar.pickable)
