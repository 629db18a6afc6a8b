"""Two friends at one laptop, at a table with others, and the commands that are no moves."""

from p2p_universalis import rules
from tests.table.party import play
from tests.tui_support import running, sees, shows, until
from tests.tui_table.game import up_to
from tests.tui_table.play import (
    answer,
    as_one_player,
    at_table,
    choose,
    draft,
    keyboard,
    keys,
    write,
)


async def test_a_friend_gets_a_seat_a_language_and_their_own_words(party):
    ann, ben = sessions = await party.gather(("Ann", "Ben"))
    async with running(ben, (100, 30)) as pilot:
        await write(pilot, "/friend Вера: ru")
        await until(pilot, lambda: len(ben.table.seats) == 2)
        await keys(pilot, *"Half a remark", "f9")
        await answer(pilot, "Вера")
        await sees(pilot, "Вера · Разговор за столом", "F1 Справка")
        assert draft(pilot) == ""
        await write(pilot, "Привет")
        await until(pilot, lambda: ann.table.remarks)
        assert [(each.name, each.text) for each in ann.table.talk()] == [("Вера", "Привет")]
        await keys(pilot, "f2")
        await sees(pilot, "Отмена")
        await keys(pilot, "escape")
        await at_table(pilot)
        await write(pilot, "/sit Ben")
        await sees(pilot, "Ben · Table talk", "F1 Help")
        assert draft(pilot) == "Half a remark"

        await play(sessions, ann, rules.Start())
        await play(sessions, ann, rules.Pass())
        await keys(pilot, "f5")
        await sees(pilot, "Ваш ход", "Заветы")
        await keys(pilot, "ctrl+l")
        await sees(pilot, "Вера садится за стол")
        assert keyboard(pilot) == 2
        await choose(pilot, "Только для меня (Вера)")
        await sees(pilot, "Your turn", "Вера takes a seat")
        assert [view.language for view in ben.views] == [None, "en"]


async def test_the_commands_of_plain_mode_answer_here_too():
    pages = {
        "/stage": "importance 1, controlled by Alice",
        "/players": "Alice:",
        "/options": "For example: /prop",
        "/tenets": "Nobody dies off stage",
    }
    async with running(await as_one_player(up_to("scene")), (100, 30)) as pilot:
        for command, text in pages.items():
            await write(pilot, command)
            await until(pilot, lambda: pilot.app.screen.is_modal and pilot.app.focused)
            page = pilot.app.screen.query_one("#text")
            await until(pilot, lambda text=text, page=page: shows(pilot.app, text, within=page))
            await keys(pilot, "escape")
            await at_table(pilot)
        await write(pilot, "/follow 2")
        await sees(pilot, "Nobody has branched this game")
