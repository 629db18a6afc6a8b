"""What a player does again and again in these tests."""

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from p2p_universalis.tui.table.screen import TableScreen
from tests.tui_support import press, type_text, until


async def answer(pilot, *texts):
    """Type each text and press Enter after it."""
    for text in texts:
        await until(pilot, lambda: pilot.app.focused)
        await type_text(pilot, text)
        await press(pilot, "enter")


async def seated(pilot):
    """Wait for the table's screen, and return its session."""
    app = pilot.app
    await until(pilot, lambda: app.session and any(
        isinstance(screen, TableScreen) and screen.is_mounted for screen in app.screen_stack
    ))  # fmt: skip
    await pilot.pause()
    return app.session


async def saved_game(title="Winter court", names=("Ann", "Ben", "Cleo")):
    session = await Session.one_laptop(names, rules.Setup(title))
    assert session.view.submit(rules.Tenet("It never stops snowing")) is None
    await session.close()
    return session.seat


def is_free(seat):
    """Raises SeatInUse unless the seat's session has been closed."""
    probe = type(seat).load(seat.folder)
    probe.lock()
    probe.unlock()
    return True


def players(session):
    state = session.table.state
    return [state.players[seat].name for seat in state.order]
