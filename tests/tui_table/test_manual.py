"""The guides name buttons as the screens do, and their pictures need nothing from outside."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]
CATALOGUES = ROOT / "p2p_universalis" / "words" / "locale" / "ru"


@pytest.mark.parametrize(("page", "field"), [("guide.md", "msgid"), ("quickstart.ru.md", "msgstr")])
def test_what_is_in_bold_is_a_label(page, field):
    messages = "".join(file.read_text(encoding="utf-8") for file in CATALOGUES.glob("*.po"))
    labels = set(re.findall(rf'^{field} "(.+)"$', messages, re.MULTILINE))
    text = " ".join((ROOT / "docs" / page).read_text(encoding="utf-8").split())
    named = set(re.findall(r"\*\*(.+?)\*\*", text))
    assert named and named - labels == set()


@pytest.mark.parametrize("name", ["table.svg", "table.ru.svg", "card.svg", "complication.svg"])
def test_a_picture_is_self_contained(name):
    picture = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert "F1" in "".join(ElementTree.fromstring(picture).itertext())
    assert not re.search(r"href|url\(|@import|<script", picture)
