"""The kit's page, in a real browser that names each system in turn."""

import re
import subprocess

import pytest

from p2p_universalis.kit.manifest import Manifest
from p2p_universalis.kit.page import render_page
from p2p_universalis.kit.targets import SYSTEMS


@pytest.mark.parametrize(
    ("agent", "language", "offered", "warning"),
    [
        ("Windows NT 10.0; Win64; x64", "ru", ["Universalis-Windows.zip"], "Подробнее"),
        ("Macintosh; Intel Mac OS X 10_15_7", "en", ["Universalis-macOS.zip"], "Open Anyway"),
        ("X11; Linux x86_64", "en", ["Universalis-Linux.tar.gz"], "Run as a Program"),
        ("Linux; Android 10; K", "en", [], ""),
    ],
)
def test_a_visitor_is_offered_one_download(agent, language, offered, warning, tmp_path):
    manifest = Manifest(1, "1", {}, {}, {system.archive: 1 for system in SYSTEMS})
    (page := tmp_path / "index.html").write_text(render_page(manifest), encoding="utf-8")
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
    command += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += [f"--user-agent=Mozilla/5.0 ({agent})", f"--accept-lang={language}"]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8").stdout
    first_language, section = re.search(
        r'<section lang="(\w+)">(.*?)</section>', shown, re.S
    ).groups()
    opened = "".join(re.findall('<details data-system="[^"]*" open.*?</details>', section, re.S))
    assert (first_language, re.findall('href="(.*?)"', opened)) == (language, offered)
    assert warning in opened
    assert ('class="unserved" hidden' in section) == bool(offered)
