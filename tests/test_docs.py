"""The docs point only at what exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "p2p_universalis"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("protocol/**/*.md")])
PACKAGES = {init.parent.name for init in SOURCE.glob("*/__init__.py")}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@every_page
def test_named_source_files_exist(page):
    for path in re.findall(r"`(\w+/[\w./-]*)`", page.read_text("utf-8")):
        top = path.partition("/")[0]
        if top in PACKAGES:
            assert (SOURCE / path).exists(), path
        elif top in ("tests", "docs", "protocol", SOURCE.name):
            assert (ROOT / path).exists(), path


def test_the_diagram_of_the_layers_has_every_package():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert set(" ".join(re.findall("│(.+)│", page)).split()) == PACKAGES
