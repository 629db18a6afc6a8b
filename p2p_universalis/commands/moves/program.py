"""The program's own commands. They are no moves: `parse` hands them to the front end."""

from p2p_universalis.commands import slots
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.slots import Shape
from p2p_universalis.words.i18n import N_

# fmt: off
_COMMANDS = (
    Command("help", "помощь", "", N_("List the commands, or explain one."),
            syntax=Shape("[COMMAND]"), synonyms=("?", "справка")),
    Command("status", "статус", "", N_("Show how the game stands.")),
    Command("options", "действия", "", N_("List what you can do now, with prices.")),
    Command("players", "игроки", "", N_("List the players and their coins.")),
    Command("stage", "сцена", "", N_("List what is on stage.")),
    Command("tenets", "заветы", "", N_("List the tenets and house rules in force.")),
    Command("board", "горсти", "", N_("Show the dice of the open complication.")),
    Command("story", "история", "", N_("Show the latest moves of the story."), syntax=Shape("[N]")),
    Command("sit", "сесть", "", N_("Pass a shared laptop to one of its players."),
            syntax=slots.player()),
    Command("friend", "друг", "", N_("Seat a friend at this laptop."),
            syntax=Shape("NAME[: en|ru]")),
    Command("phones", "телефоны", "",
            N_("Invite phones and a big screen, or hand a seat back to a phone."),
            syntax=Shape("[new|off|N]")),
    Command("code", "код", "", N_("Show the code for joining this table."),
            syntax=Shape("[spectator|new]")),
    Command("export", "экспорт", "", N_("Write the story to a file, as a book."),
            syntax=Shape("[FILE]")),
    Command("bundle", "файл", "",
            N_("Write a file that carries the game to players without a network."),
            syntax=Shape("[FILE]"), synonyms=("пакет",)),
    Command("import", "импорт", "", N_("Merge such a file from another player."),
            syntax=Shape("FILE")),
    Command("folder", "папка", "",
            N_("Exchange such files automatically, through a stick or a shared folder."),
            syntax=Shape("[FOLDER|off]")),
    Command("accept", "принять", "", N_("Accept a rewind to the story that the majority holds.")),
    Command("branch", "ответвить", "", N_("Go on as a separate game, without a majority."),
            syntax=Shape("[PLAYER, PLAYER…]", tuple(slots.players("keep").stops()))),
    Command("follow", "следовать", "", N_("Follow another player into their branch of the game."),
            syntax=Shape("[N]")),
    Command("quit", "выход", "", N_("Close the program. Your seat is kept.")),
)
# fmt: on

SECTION = Section("The program", _COMMANDS)
