"""How a game looks in the lobby's lists."""

from textual.content import Content

from p2p_universalis.present.game_lists import ListedGame
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.lines import one_line


def card(game: ListedGame, pitch_width: int | None = 100) -> Content:
    lines = [plain(game.title, "bold") + "  " + _dim(game.marks), _dim(game.details)]
    if game.pitch:
        lines.append(plain(one_line(game.pitch, pitch_width), "italic"))
    return Content("\n").join(lines)


def _dim(parts: list[str]) -> Content:
    return plain(" · ".join(filter(None, parts)), "dim")
