"""Textual's private API is used in one module, and these fail when Textual changes it.

The report of a crash is tested with the application, in tests/tui_lobby/test_app.py.
"""

import ast
from pathlib import Path

from textual.app import App
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static, TextArea

from p2p_universalis import tui
from p2p_universalis.words.i18n import set_language
from tests.tui_support import running, sees, type_text

BASES = App, ModalScreen, Button, Input, OptionList, Static, TextArea
PRIVATE = {name for base in BASES for name in dir(base) if name[0] == "_" and name[1] != "_"}


def private_uses(source):
    """Imports of private modules, and private members of Textual that a class uses or hides."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(str(module)) if module.startswith("textual") and "._" in module:
                yield module
            case ast.Attribute(attr=name) if name in PRIVATE:
                yield name
            case ast.ClassDef(bases=[_, *_]):
                yield from (each.name for each in node.body if getattr(each, "name", "") in PRIVATE)


def test_only_one_module_uses_it():
    files = Path(tui.__file__).parent.rglob("*.py")
    uses = {file.name: set(private_uses(file.read_text(encoding="utf-8"))) for file in files}
    assert uses.pop("textual_private.py") == {
        "textual.widgets._footer",
        "textual._xterm_parser",
        "_dispatch_message",
        "_handle_exception",
        "_fatal_error",
        "_shutdown",
        "_compositor_refresh",
        "_screen_resized",
    }
    assert {file: names for file, names in uses.items() if names} == {}


async def test_the_footer_and_the_menu_speak_russian():
    set_language("ru")
    async with running() as pilot:
        await sees(pilot, "F1 Справка")
        await pilot.press("ctrl+p")
        await type_text(pilot, "щщщ")
        await sees(pilot, "Ничего не найдено")
