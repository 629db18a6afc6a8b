"""Each phase at two sizes in both languages, as text; and at 80x24 in English, as pictures too.

UPDATE_SNAPSHOTS=1 writes them anew. Look at the pictures before you commit them.
"""

import os
from pathlib import Path

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.table.admission import JoinRequest
from p2p_universalis.table.session import Session
from p2p_universalis.tui.themes import DARK
from p2p_universalis.words.i18n import set_language
from p2p_universalis.words.status import status
from tests.tui_support import running, screen_text, sees, until
from tests.tui_table import game, svg
from tests.tui_table.play import as_one_player, keys, run

FOLDER = Path(__file__).parent / "snapshots"
CODE = "839-ruby-coconut-squirrel"

# What each phase must show at any size, whatever the rest looks like.
MUST_SHOW = {
    "lobby": ("Start the game", "Начать игру"),
    "tenets": ("§ Nobody dies off stage", "§ Морская история"),
    "bidding": ("✓ ▲ Bob", "✓ ▲ Борис"),
    "framing": ("✓ A place: lighthouse", "✓ Место: маяк"),
    "scene": ("♦ Mara, smuggler", "♦ Мара"),
    "challenge": ("2 × 2 = 4", "2 × 2 = 4"),
    "vote": ("Against: 1 · ♣ Carol", "Против: 1 · ♣ Вера"),
    "complication": ("71.1%", "71,1%"),
    "rolling": ("Your dice", "Ваши кубики"),
    "outcome": ("2 + 5 = 7", "2 + 5 = 7"),
    "ended": ("Export the story", "Сохранить историю"),
}
# Keys that put a phase's own tool to work.
AT_WORK = {
    "scene": ("card", ["ctrl+r", *"+lantern"]),
    "complication": ("ticks", ["tab", "1", "3"]),
}


async def waiting_room(language, monkeypatch):
    host, *guests = game.NAMES[language]
    session = await Session.host(host, rules.Setup(game.TITLES[language]), online=False)
    session.info.code = CODE
    monkeypatch.setattr(Session, "discovery", Discovery.ON)
    monkeypatch.setattr(Session, "online", True)  # For the code, with no address to vary.
    for name in guests:
        session.admissions.admit(JoinRequest(name, Identity(name.encode().ljust(32)).card))
    return session


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("language", ["en", "ru"])
async def test_each_phase_looks_as_it_did(language, size, monkeypatch):
    set_language(language)
    monkeypatch.delenv("NO_COLOR", raising=False)
    file = FOLDER / f"{language}-{size[0]}x{size[1]}.txt"
    updating = bool(os.environ.get("UPDATE_SNAPSHOTS"))
    parts = [] if updating else file.read_text(encoding="utf-8").split("=== ")[1:]
    pictures = dict(part.removesuffix("\n").split("\n", 1) for part in parts)

    async def compare(pilot, name):
        def drawn():
            return svg.draw(pilot.app.screen._compositor.render_strips(), DARK, name)

        picture = FOLDER / f"{name}.svg" if (language, size) == ("en", (80, 24)) else None
        if updating:
            await pilot.pause(0.5)
            pictures[name] = screen_text(pilot.app)
            if picture:
                picture.write_text(drawn(), encoding="utf-8")
        await until(pilot, lambda: screen_text(pilot.app) == pictures[name])
        if picture:
            await until(pilot, lambda: drawn() == picture.read_text(encoding="utf-8"))

    async def look(pilot, table, phase):
        assert table.state.phase == phase
        await until(pilot, lambda: table.settled == table.length - 1 or phase == "lobby")
        await sees(pilot, status(table.state, 0), MUST_SHOW[phase][language == "ru"])
        await compare(pilot, phase)

    with monkeypatch.context() as patch:
        session = await waiting_room(language, patch)
        async with running(session, size) as pilot:
            await look(pilot, session.table, "lobby")
    session = await as_one_player(names=game.NAMES[language], title=game.TITLES[language])
    async with running(session, size) as pilot:
        for phase, script in game.phases(language).items():
            run(session, script)
            await look(pilot, session.table, phase)
            if phase in AT_WORK:
                name, presses = AT_WORK[phase]
                await keys(pilot, *presses)
                await compare(pilot, name)
                await keys(pilot, "escape")
    assert set(pictures) == {*rules.Phase, "card", "ticks"}
    if updating:
        FOLDER.mkdir(exist_ok=True)
        text = "".join(f"=== {phase}\n{picture}\n" for phase, picture in pictures.items())
        file.write_text(text, encoding="utf-8")
