"""Whatever players write is shown as written, by a Markdown reader and by a real browser."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from p2p_universalis import export
from p2p_universalis.export.markdown import _paragraphs
from p2p_universalis.present.book.contents import BookParagraph, Voice
from p2p_universalis.words.lines import Role, Span
from tests.export.games import worded

HTML = "\"'></title></svg></style><script>ran=1</script><img src=x onerror=ran=1>{{7*7}}&amp;<!--"
MARKDOWN = "1. # *a* _b_ `c` [d](e) ![f](g) <b>h</b> <i@j.k> ~~l~~ | &amp; \\ $m$ #"
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])

# Runs in a page of its own, since the book's policy forbids every script, this one too.
PROBE = """<!doctype html><meta charset="utf-8"><body><pre id="found"></pre><script>
function look(frame) {
  const page = frame.contentDocument, all = [...page.querySelectorAll("*")];
  found.textContent += JSON.stringify({
    ran: "ran" in frame.contentWindow,
    title: page.title,
    tags: all.map(each => [each.tagName, ...each.getAttributeNames()].join(" ")),
    text: page.body.textContent,
    links: all.map(each => each.getAttribute("href") || each.getAttribute("src")).filter(Boolean),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  }) + "\\n";
}
</script>%s"""


def shape(page):
    return re.findall(r"<(\w+)", page)


async def test_markdown_shows_every_field_as_written(party):
    marked = await party.keep(worded(MARKDOWN, ["*Ann* <b>|", "- [Ben](x)"]))
    tame = await party.keep(worded("tame", ["Ann", "Ben"]))
    shown, expected = (READER.render(export.render(s.table, "md", True)) for s in (marked, tame))
    assert shape(shown) == shape(expected)
    text = unescape(re.sub("<.*?>", "", shown))
    assert text.count(MARKDOWN) + text.count("…") >= expected.count("tame") > 30
    assert "*Ann* <b>|" in text


pieces = st.lists(st.sampled_from([*"*_`[]<>&#|~\\-+=!.()1aя: \n“", "    ", "\n\n", "1. ", "---"]))


@settings(max_examples=300)
@given(st.lists(st.tuples(pieces.map("".join), st.booleans()), max_size=4))
def test_any_prose_reads_back_with_the_paid_words_in_bold(parts):
    spans = [Span(text, Role.FACT if paid else Role.COLOUR) for text, paid in parts if text]
    page = READER.render("".join(_paragraphs([BookParagraph(1, "", Voice.PROSE, spans)], False)))
    assert set(shape(page)) <= {"p", "br", "strong"}

    def letters(html):
        return "".join(unescape(re.sub("<.*?>", "", html)).split())

    assert letters(page) == "".join("".join(text for text, _paid in parts).split())
    bold = letters("".join(re.findall("<strong>.*?</strong>", page, re.S)))
    assert bold == "".join("".join(text for text, paid in parts if paid).split())


def in_chromium(folder, pages):
    """What a real browser makes of each page, at the width of a telephone."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        assert os.environ.get("CI") != "true", "CI must install chromium"
        pytest.skip("chromium is not installed")
    frames = ""
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_text(page, encoding="utf-8")
        frames += f'<iframe src="{number}.html" width="360" onload="look(this)"></iframe>'
    (folder / "probe.html").write_text(PROBE % frames, encoding="utf-8")
    command = [browser, "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
    command += ["--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}"]
    command += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += [(folder / "probe.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180).stdout
    found = re.search('<pre id="found">(.*?)</pre>', shown, re.S)[1]
    return {seen["title"]: seen for seen in map(json.loads, unescape(found).splitlines())}


async def test_a_browser_shows_every_field_as_written(party, tmp_path):
    marked = await party.keep(worded(HTML, ["<script>ran=1</script>", "<svg onload=ran=1>"]))
    tame = await party.keep(worded("tame", ["Ann", "Ben"]))
    # Without the page's policy, so that escaping alone is tested.
    pages = [export.render(session.table, "html", True) for session in (marked, tame)]
    bare = [re.sub('<meta http-equiv="Content-Security-Policy".*', "", page) for page in pages]
    assert bare != pages
    seen = in_chromium(tmp_path, [*bare, f"<title>unescaped</title>{HTML}"])

    assert seen["unescaped"]["ran"]
    shown, expected = seen[HTML], seen["tame"]
    assert not shown["ran"] and shown["tags"] == expected["tags"]
    cut_short = shown["text"].count("…")
    assert shown["text"].count(HTML) + cut_short >= expected["text"].count("tame") > 30
    assert "<svg onload=ran=1>" in shown["text"]
    assert all(link.startswith("#") for link in shown["links"]) and "url(" not in pages[0]
    assert shown["overflow"] == 0
