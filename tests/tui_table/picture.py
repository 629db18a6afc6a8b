"""The pictures in docs/, from three sessions on loopback: `python -m tests.tui_table.picture`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from p2p_universalis.tui.themes import DARK
from p2p_universalis.words.i18n import set_language
from tests.table.party import Party, agree, play
from tests.tui_support import running, sees, until
from tests.tui_table import svg
from tests.tui_table.game import NAMES, TITLES
from tests.tui_table.play import keys, run

DOCS = Path(__file__).parents[2] / "docs"
SIZE = 110, 32

# Text in braces is {English|Russian}.
SCENE = """
    0: /tenet {A sea story with no magic|Морская история без магии}
    1: /tenet {Nobody dies off stage|Никто не гибнет за сценой}
    2: /tenet {Everyone owes somebody|Каждый кому-то должен}
    0: /pass
    1: /pass
    2: /pass
    0: /bid 10
    1: /bid 8
    2: /bid 2
    0: {(/time now Midnight), and a gale beats on the (/place lighthouse).\
|(/time now Полночь). Шторм бьёт в старый (/place маяк).}
    0: /title {The lamp must go out|Лампа должна погаснуть}
    0: {A (/character smuggler) called (/name Mara) climbs the wet stairs, (/trait sure-footed) \
even in the dark.|По мокрой лестнице поднимается (/character контрабандистка) по имени \
(/name Мара), (/trait ловкая) даже в темноте.}
    0: {Her brother's boat is out there, and must not be seen.\
|Где-то в море лодка её брата, и её не должны заметить.}
    0: /flaw {Mara: afraid of fire|Мара: боится огня}
    1: /interrupt
    1: {Above her the old (/character keeper), who (/trait sleeps lightly), has dozed off \
beside the lamp.|Наверху, у самой лампы, задремал (/character смотритель). Он (/trait чутко спит).}
    1: /link {keeper to Mara: once jailed|смотритель to Мара: помнит имя}
    2: /say {Oh, this will go badly|Ох, добром это не кончится}
    1: /pass
    2: {A (/character parrot) opens one eye. It (/trait repeats everything).\
|В клетке открывает глаз (/character попугай). Он (/trait всё повторяет).}
    2: /speak {parrot: Who goes there? Who goes there?|попугай: Кто идёт? Кто идёт?}
    0: /say {Not the parrot!|Только не попугай!}
    2: /pass
"""
DRAFT = "{Mara slips off her boots and creeps toward the cage|Мара разувается и крадётся к клетке}"
CARD = "ctrl+n", *"cabin boy", "tab", *"Tom", "tab", *"brother of Mara", "tab", *"-seasick", "tab"
COMPLICATION = """
    0: /conflict Mara vs keeper
    0: /aim to reach the lamp unseen
    0: /dice 2: the gale covers her steps
    0: /pass
    1: /boost keeper: sleeps lightly
    1: /pass
    2: /side targets
    2: /boost parrot: repeats everything
    2: /pass
"""


async def tell(sessions, script):
    for line in filter(None, map(str.strip, script.splitlines())):
        table = sessions[int(line[0])].table
        before = table.exchange.count
        run(sessions[int(line[0])], line)
        assert table.exchange.count > before
        await agree(sessions)


async def take(language, folder):
    def worded(text):
        return re.sub(r"\{(.*?)\|(.*?)\}", r"\2" if language == "ru" else r"\1", text)

    async def shoot(name):
        await pilot.pause(1)
        strips = pilot.app.screen._compositor.render_strips()
        picture = svg.draw(strips, DARK, TITLES[language])
        (folder / name).write_text(picture, encoding="utf-8")

    set_language(language)
    party, (first, *others) = Party(), NAMES[language]
    try:
        host = await party.keep(Session.host(first, rules.Setup(TITLES[language])))
        sessions = [host, *[await party.join(host, name) for name in others]]
        await play(sessions, host, rules.Start())
        await tell(sessions, worded(SCENE))
        async with running(host, SIZE) as pilot:
            await until(pilot, lambda: len(host.table.online) == len(sessions))
            await keys(pilot, *worded(DRAFT))
            await sees(pilot, worded(DRAFT))
            await shoot(worded("{table|table.ru}.svg"))
            if language == "en":
                await keys(pilot, "ctrl+u")
                await keys(pilot, *CARD, *"+tin whistle")
                await shoot("card.svg")
                await keys(pilot, "escape")
                await tell(sessions, COMPLICATION)
                await sees(pilot, "☐ sure-footed")
                await keys(pilot, "tab", "1", "3")
                await shoot("complication.svg")
    finally:
        await party.close()


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for each in NAMES:
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(
                UNIVERSALIS_HOME=home, UNIVERSALIS_INTERFACES="127.0.0.1", UNIVERSALIS_LANGUAGE=each
            )
            asyncio.run(take(each, DOCS))
