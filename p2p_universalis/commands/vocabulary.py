"""Every command: its names, its shape and its line of help."""

import re
from difflib import get_close_matches

from msgspec import Struct

from p2p_universalis.commands import keywords
from p2p_universalis.commands.results import Mistake, Slip
from p2p_universalis.rules import fold
from p2p_universalis.words.i18n import N_, _, language, pgettext


class Command(Struct, frozen=True):
    name: str
    russian: str
    shape: str  # placeholders in capitals, keywords in small letters
    rule: str
    help: str  # untranslated

    @property
    def shown(self) -> str:
        return "/" + (self.russian if language() == "ru" else self.name)

    @property
    def usage(self) -> str:
        placeholders = _placeholders()

        def translate(word: re.Match[str]) -> str:
            if word[0].islower():
                return keywords.shown(word[0])
            return placeholders.get(word[0], word[0])

        return f"{self.shown} {re.sub('[A-Za-z]+', translate, self.shape)}".strip()


def _placeholders() -> dict[str, str]:
    return {
        "TEXT": pgettext("placeholder", "TEXT"),
        "ROLE": pgettext("placeholder", "ROLE"),
        "NAME": pgettext("placeholder", "NAME"),
        "TRAIT": pgettext("placeholder", "TRAIT"),
        "FACT": pgettext("placeholder", "FACT"),
        "PLAYER": pgettext("placeholder", "PLAYER"),
        "REASON": pgettext("placeholder", "REASON"),
        "WHY": pgettext("placeholder", "WHY"),
        "KEY": pgettext("placeholder", "KEY"),
        "VALUE": pgettext("placeholder", "VALUE"),
        "FACE": pgettext("placeholder", "FACE"),
        "MOVE": pgettext("placeholder", "MOVE"),
        "SCENE": pgettext("placeholder", "SCENE"),
        "FILE": pgettext("placeholder", "FILE"),
        "COMMAND": pgettext("placeholder", "COMMAND"),
    }


_KINDS = "character|place|prop"

# fmt: off
COMMANDS = (
    Command("say", "сказать", "TEXT", "T4",
            N_("Talk at the table, outside the story.")),
    Command("pass", "пас", "", "U1",
            N_("Pass the turn, a tenet or a stake.")),
    Command("interrupt", "перебить", "", "U2",
            N_("Take the turn from the narrator.")),
    Command("colour", "описание", "TEXT", "T4",
            N_("Narrate, as any line without a slash does.")),
    Command("speak", "реплика", "X: TEXT", "T4",
            N_("Speak for a character that you control, even out of turn.")),
    Command("undo", "отменить", "", "T5",
            N_("Take back your latest purchase or colour.")),
    Command("tenet", "завет", "TEXT", "T2",
            N_("Buy a tenet: a rule for this story or this table.")),
    Command("rule", "правило", "KEY VALUE", "H1",
            N_("Buy a house rule that the program enforces.")),
    Command("repeal", "упразднить", "FACT", "T5",
            N_("Repeal a tenet or a fact about the world.")),
    Command("claim", "закрепить", "X", "H1",
            N_("Claim a character as your own, if a house rule allows it.")),
    Command("bid", "ставка", "N", "S1",
            N_("Bid in secret for the right to frame the next scene.")),
    Command("place", "место", "X", "S3",
            N_("Set or change the place, new or known.")),
    Command("time", "время", "now|past|future [TEXT]", "S3",
            N_("Set the time of the scene.")),
    Command("continue", "продолжить", "", "S4",
            N_("Continue the scene just ended, with its cast.")),
    Command("resume", "возобновить", "N", "S5",
            N_("Go back to a finished scene.")),
    Command("end", "конец", "", "S6",
            N_("End the scene that you framed.")),
    Command("fade", "затенить", "", "S6",
            N_("End the scene so that nobody can go back to it.")),
    Command("finish", "финал", "", "S8",
            N_("Propose to end the game.")),
    Command("character", "персонаж", "ROLE", "C1",
            N_("Create a character on stage.")),
    Command("prop", "реквизит", "ROLE", "C1",
            N_("Create a prop on stage.")),
    Command("new", "создать", f"{_KINDS} ROLE", "C1",
            N_("Create a component, even if another has this role.")),
    Command("offstage", "закулисье", f"{_KINDS}|instance ROLE", "C1",
            N_("Create a component and keep it off stage.")),
    Command("template", "шаблон", f"{_KINDS} ROLE", "P2",
            N_("Create a template, whose traits all its instances share.")),
    Command("instance", "экземпляр", "X[: ROLE]", "P2",
            N_("Create an instance of a template.")),
    Command("enter", "ввести", "X", "C7",
            N_("Bring a known component on stage.")),
    Command("exit", "вывести", "X", "C7",
            N_("Take a component of yours off stage.")),
    Command("take", "взять", "X", "C10",
            N_("Take control of a component, even out of turn.")),
    Command("name", "имя", "X: NAME", "C2",
            N_("Give a component a name.")),
    Command("trait", "качество", "X: TEXT", "C2",
            N_("Add a trait, or buy the same one again.")),
    Command("flaw", "изъян", "X: TEXT", "C2",
            N_("Add a harmful trait.")),
    Command("untrait", "снять", "X: TRAIT", "C2",
            N_("Remove a trait or the name.")),
    Command("event", "событие", "TEXT", "C3",
            N_("Make something happen, as a fact.")),
    Command("about", "касается", "X[, Y…]: TEXT", "C3",
            N_("Buy an event that concerns these components.")),
    Command("fact", "факт", "TEXT", "C3",
            N_("State a lasting fact about the world.")),
    Command("eliminate", "убрать", "X[: FACT; FACT…]", "C5",
            N_("Put a component out of the story, paying its importance.")),
    Command("restore", "вернуть", "X", "C6",
            N_("Bring an eliminated component back, paying its importance.")),
    Command("challenge", "оспорить", "REASON", "D1",
            N_("Challenge the latest statement.")),
    Command("contest", "оспорить-ход", "MOVE: REASON", "D1",
            N_("Challenge an earlier move, given by its words or its number.")),
    Command("concede", "уступить", "", "D2",
            N_("Give way: your challenged move is struck.")),
    Command("withdraw", "отозвать", "", "D2",
            N_("Withdraw your challenge, proposal or call for a fine.")),
    Command("escalate", "настоять", "", "D2",
            N_("Stop talking and settle the challenge with coins.")),
    Command("back", "поддержать", "challenger|author N [citing FACT]", "D3",
            N_("Stake coins on a side. A fact doubles that side's coins.")),
    Command("disallow", "отвести", "FACT", "D4",
            N_("Propose that a cited fact has no bearing.")),
    Command("fine", "штраф", "PLAYER: REASON", "D6",
            N_("Call for a fine. If the vote goes against you, you pay.")),
    Command("vote", "голос", "yes|no", "T6",
            N_("Vote on the open question.")),
    Command("conflict", "конфликт", "[X] vs Y[, Y…]", "X1",
            N_("Start a complication against another player's component.")),
    Command("obstacle", "препятствие", "N vs Y[, Y…][: WHY]", "X1",
            N_("Start a complication by buying dice, even out of turn.")),
    Command("side", "сторона", "initiators|targets", "X2",
            N_("Join a side of the complication, for good.")),
    Command("boost", "помогает", "X: TRAIT [vs PLAYER][: WHY]", "X4",
            N_("A trait helps: a die for its controller, or one less for an opponent.")),
    Command("hinder", "мешает", "X: TRAIT [for PLAYER][: WHY]", "X4",
            N_("A trait harms: a die less for its controller, or one for an opponent.")),
    Command("draw", "задействовать", "FACT [vs PLAYER][: WHY]", "X5",
            N_("Draw on a fact: a die for you, or one less for an opponent.")),
    Command("dice", "кубики", "N [vs PLAYER][: WHY]", "X7",
            N_("Buy dice for your pool, or remove them from an opponent's.")),
    Command("resolve", "разрешить", "", "X8",
            N_("Propose to roll the dice.")),
    Command("agree", "согласиться", "", "X8",
            N_("Agree to roll, or to any other proposal.")),
    Command("object", "возразить", "", "X8",
            N_("Object to rolling, or to any other proposal.")),
    Command("calloff", "отбой", "", "X8",
            N_("Propose to drop the complication unrolled.")),
    Command("roll", "бросок", "FACE… [for PLAYER]", "X9",
            N_("Type the faces of real dice: yours, or an excused player's.")),
    Command("adjust", "поправка", "coins PLAYER ±N | control X to PLAYER | turn PLAYER[: WHY]",
            "H2", N_("Propose to mend a slip, or to apply a tenet.")),
    Command("excuse", "отпустить", "PLAYER[, PLAYER…]", "T6",
            N_("Propose to go on without absent players.")),
    Command("return", "вернуться", "", "T6",
            N_("Come back after being excused.")),
    Command("disclose", "раскрыть", "SCENE N", "S1",
            N_("Open a bid that you withheld. At a table, the program does it.")),
    Command("forgive", "простить", "PLAYER", "S1",
            N_("Propose to forgive a withheld bid.")),
    Command("seat", "посадить", "NAME[: KEY]", "T1",
            N_("Propose to seat a latecomer.")),
    Command("reseat", "пересадить", "PLAYER: KEY", "T6",
            N_("Propose to move a seat to another computer's key.")),
    Command("remove", "исключить", "PLAYER", "T6",
            N_("Propose to unseat a player for good.")),
    Command("leave", "уйти", "", "T6",
            N_("Propose to give up your own seat for good.")),
    Command("start", "начать", "", "T1",
            N_("Start the game (the host, in the lobby).")),
    Command("admit", "впустить", "NAME[: KEY]", "T1",
            N_("Seat a player (the host, in the lobby).")),
    Command("dismiss", "отказать", "PLAYER", "T1",
            N_("Turn a player away (the host, in the lobby).")),
    Command("arrange", "рассадить", "alphabetical | PLAYER, PLAYER…", "T1",
            N_("Set the order of turns (the host, in the lobby).")),
    Command("help", "помощь", "[COMMAND]", "",
            N_("List the commands, or explain one.")),
    Command("status", "статус", "", "",
            N_("Show how the game stands.")),
    Command("options", "действия", "", "",
            N_("List what you can do now, with prices.")),
    Command("players", "игроки", "", "",
            N_("List the players and their coins.")),
    Command("stage", "сцена", "", "",
            N_("List what is on stage.")),
    Command("tenets", "заветы", "", "",
            N_("List the tenets and house rules in force.")),
    Command("board", "горсти", "", "",
            N_("Show the dice of the open complication.")),
    Command("story", "история", "[N]", "",
            N_("Show the latest moves of the story.")),
    Command("sit", "сесть", "PLAYER", "",
            N_("Pass a shared laptop to one of its players.")),
    Command("code", "код", "", "",
            N_("Show the code for joining this table.")),
    Command("export", "экспорт", "[FILE]", "",
            N_("Write the story to a file, as a book.")),
    Command("bundle", "файл", "[FILE]", "",
            N_("Write a file that carries the game to players without a network.")),
    Command("import", "импорт", "FILE", "",
            N_("Merge such a file from another player.")),
    Command("accept", "принять", "", "",
            N_("Accept a rewind to the story that the majority holds.")),
    Command("branch", "ответвить", "[PLAYER, PLAYER…]", "",
            N_("Go on as a separate game, without a majority.")),
    Command("follow", "следовать", "[N]", "",
            N_("Follow another player into their branch of the game.")),
    Command("quit", "выход", "", "",
            N_("Close the program. Your seat is kept.")),
)
# fmt: on

_SYNONYMS = {
    "?": "help",
    "color": "colour",
    "call-off": "calloff",
    "complication": "conflict",
    "справка": "help",
    "пакет": "bundle",
    "старт": "start",
    "захватить": "interrupt",
    "завершить": "end",
    "затенение": "fade",
    "оспаривание": "challenge",
    "вредное": "flaw",
    "голосовать": "vote",
}

BY_NAME = {command.name: command for command in COMMANDS}
BY_SPELLING = (
    BY_NAME
    | {command.russian: command for command in COMMANDS}
    | {synonym: BY_NAME[name] for synonym, name in _SYNONYMS.items()}
)


def find(word: str) -> Command | None:
    """The command with this name, in either language and layout."""
    return BY_SPELLING.get(fold(word)) or BY_SPELLING.get(keywords.other_layout(word))


def nearest(word: str, likeness: float = 0.6) -> tuple[str, ...]:
    """The commands that a mistyped word may stand for, the likeliest first."""
    for typed in (fold(word[:40]), keywords.other_layout(word[:40])):
        begun = [each for each in BY_SPELLING if len(typed) > 2 and each.startswith(typed)]
        close = get_close_matches(typed, BY_SPELLING, 3, likeness)
        if begun or close:
            return tuple(f"/{each}" for each in dict.fromkeys(begun + close))[:3]
    return ()


def unknown(word: str) -> Mistake:
    return Mistake(Slip.UNKNOWN_COMMAND, f"/{word}", nearest(word))


class Entry(Struct, frozen=True):
    """A command as the help shows it."""

    name: str  # "/bid", in the player's language
    alias: str  # the same in the other language
    usage: str
    help: str
    rule: str  # empty for what the front end serves


def _entry(command: Command) -> Entry:
    alias = command.name if language() == "ru" else command.russian
    return Entry(command.shown, f"/{alias}", command.usage, _(command.help), command.rule)


def catalogue() -> list[Entry]:
    return [_entry(command) for command in COMMANDS]


def help_text(topic: str = "") -> str:
    """The answer to `/help`: one command in full, or all of them in short."""
    word = topic.strip().lstrip("/")
    if not word:
        prose = _(
            "A line without a slash is colour. To pay for facts inside it, put commands in "
            "brackets: A (/character ranger) called (/name Anna) walks in."
        )
        return "\n".join([*(f"{each.usage} — {each.help}" for each in catalogue()), "", prose])
    if command := find(word):
        entry = _entry(command)
        notes = ", ".join(filter(None, (entry.alias, entry.rule)))
        return f"{entry.usage}\n{entry.help} ({notes})"
    return unknown(word).message
