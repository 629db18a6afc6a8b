"""Every message of the package has exactly one Russian translation, with the same fields."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

import p2p_universalis

PACKAGE = Path(p2p_universalis.__file__).parent
KEYWORDS = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2)}
KEYWORDS |= dict.fromkeys(("pgettext", "NP_"), ((1, "c"), 2))
TEMPLATES = {".html", ".md", ".txt", ".svg", ".j2", ".jinja", ".jinja2"}


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


@cache
def messages(package):
    """(context, English forms) -> the places that use it."""
    found = defaultdict(list)
    for path in sorted(package.rglob("*")):
        if path.suffix == ".py":
            method, options = "python", {}
        elif path.suffix in TEMPLATES:
            method, options = "jinja2.ext:babel_extract", {"silent": "false"}
        else:
            continue
        for line, text, _comments, context in extract_from_file(
            method, path, KEYWORDS, (), options
        ):
            found[context, forms(text)].append((path.relative_to(package).as_posix(), line))
    return found


@cache
def entries(package):
    """(context, English forms) -> (catalogue, Russian forms), once for each catalogue."""
    found = defaultdict(list)
    for path in sorted((package / "words/locale/ru").glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file, locale="ru", abort_invalid=True)
        for entry in catalogue:
            if entry.id:
                russian = ("",) if entry.fuzzy else forms(entry.string)
                found[entry.context, forms(entry.id)].append((path.name, russian))
    return found


def fields(text):
    try:
        braces = {name for _text, name, _spec, _how in Formatter().parse(text) if name is not None}
    except ValueError:
        braces = {"an unpaired brace"}
    return braces | set(re.findall(r"%\((\w+)\)", text))


def quoted(key):
    context, english = key
    return (f"[{context}] " if context else "") + " / ".join(map(repr, english))


def missing(package):
    for key, places in messages(package).items():
        if key not in entries(package):
            yield places[0][0], f"line {places[0][1]}: {quoted(key)}"


def incomplete(package):
    for key, translations in entries(package).items():
        wanted = 1 if len(key[1]) == 1 else 3
        for catalogue, russian in translations:
            if len(russian) != wanted or not all(russian):
                yield catalogue, f"{quoted(key)} needs {wanted} form(s), none empty or fuzzy"


def other_fields(package):
    for key, translations in entries(package).items():
        # The plural decides: the first Russian form also serves 21, so it needs the number.
        wanted = fields(key[1][-1])
        for catalogue, russian in translations:
            for form in russian:
                if form and fields(form) != wanted:
                    yield catalogue, f"{form!r} must have the fields {sorted(wanted)}"


def unused(package):
    for key, translations in entries(package).items():
        if key not in messages(package):
            for catalogue, _russian in translations:
                yield catalogue, quoted(key)


def conflicting(package):
    # Catalogues are merged, so only one of two translations would ever be shown.
    for key, translations in entries(package).items():
        if len({russian for _catalogue, russian in translations}) > 1:
            where = " and ".join(catalogue for catalogue, _russian in translations)
            choices = " or ".join(repr(" / ".join(russian)) for _catalogue, russian in translations)
            yield where, f"{quoted(key)}: {choices} (agree on one, or use pgettext)"


CHECKS = [missing, incomplete, other_fields, unused, conflicting]


@pytest.mark.parametrize("check", CHECKS)
def test_russian_has_nothing(check):
    by_file = defaultdict(list)
    for file, fault in check(PACKAGE):
        by_file[file].append(f"  {fault}")
    if by_file:
        report = [line for file in sorted(by_file) for line in (file, *by_file[file])]
        pytest.fail("\n".join([f"{check.__name__}:", *report]), pytrace=False)


def test_each_check_finds_its_fault(tmp_path):
    folder = tmp_path / "words/locale/ru"
    folder.mkdir(parents=True)
    (tmp_path / "page.html").write_text('{{ _("Cast") }}')
    (tmp_path / "code.py").write_text(
        'N_("Bid"); pgettext("verb", "Bid"); _("{who} passes"); ngettext("coin", "coins", 2)'
    )
    (folder / "a.po").write_text(
        'msgid "Bid"\nmsgstr "Ставка"\n\n'
        'msgid "{who} passes"\nmsgstr "{кто} пасует"\n\n'
        'msgid "coin"\nmsgid_plural "coins"\nmsgstr[0] "монета"\nmsgstr[1] "монеты"\n\n'
        'msgid "Old"\nmsgstr "Старое"\n',
        encoding="utf-8",
    )
    (folder / "b.po").write_text('msgid "Bid"\nmsgstr "Заявка"\n', encoding="utf-8")
    assert [[file for file, _fault in check(tmp_path)] for check in CHECKS] == [
        ["code.py", "page.html"],
        ["a.po"],
        ["a.po"],
        ["a.po"],
        ["a.po and b.po"],
    ]
