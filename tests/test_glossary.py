"""The Russian keeps to docs/glossary.ru.md."""

import re

import pytest

from tests.test_translations import PACKAGE, entries

DOCS = PACKAGE.parent / "docs"
ROWS = [
    [[word.strip() for word in cell.split(",") if word.strip()] for cell in line.split("|")[1:-1]]
    for line in (DOCS / "glossary.ru.md").read_text("utf-8").splitlines()
    if line.count("|") == 5 and not line.startswith(("| English", "|-"))
]


def words_only(text):
    """Without fields and commands."""
    return re.sub(r"\{.*?\}|(?<!\w)/\w+", " ", text).lower()


def has(terms, english):
    return re.search(rf"\b({'|'.join(terms)})(s|d|ed|ing|ding)?\b", words_only(english))


def slips(english, russian):
    said = words_only(russian)
    for terms, _russian, stems, never in ROWS:
        if stems and has(terms, english) and not any(stem in said for stem in stems):
            yield f"“{terms[0]}” is «{stems[0]}…»"
        yield from (f"never «{word}…»" for word in never if re.search(rf"\b{word}", said))
    if english and re.search(r"\bстав(к|ок)", said) and not has(["bid", "auction"], english):
        yield "«ставка» is only a bid"
    if re.search(r"\bигрок(а|у|ом|е) \{", russian):
        yield "a name cannot be declined"


def test_the_catalogues_keep_to_the_glossary():
    found = [
        f"{catalogue}: {slip}: {form} ({english[0]})"
        for (_context, english), translations in entries(PACKAGE).items()
        for catalogue, russian in translations
        for form in russian
        for slip in slips(english[0], form)
    ]
    assert not found, "\n".join(found)


def test_the_quick_start_keeps_to_the_glossary():
    assert not list(slips("", (DOCS / "quickstart.ru.md").read_text("utf-8")))


@pytest.mark.parametrize(
    ("english", "russian"),
    [
        ("A new trait", "Новое умение"),
        ("Go on alone", "Ответвить игру"),
        ("Your stake", "Ваша ставка"),
        ("The turn of {who}", "Ход игрока {who}"),
    ],
)
def test_each_kind_of_slip_is_found(english, russian):
    assert len(list(slips(english, russian))) == 1
