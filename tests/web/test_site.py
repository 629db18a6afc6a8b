"""What the port gives to someone without a secret, and what it bears from someone with one."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

from p2p_universalis import web
from p2p_universalis.web import server, site
from p2p_universalis.web.command import phones
from p2p_universalis.web.connection import Farewell
from tests.players import Players
from tests.waiting import until
from tests.web.page import Page

PAGE = Path(web.__file__).parent / "page"


async def test_the_page_is_small_and_needs_nothing_from_elsewhere(laptop, http):
    root, sizes = URL(laptop.url).origin(), []
    files = [p.relative_to(PAGE).as_posix() for p in PAGE.rglob("*")]
    for name in ["labels.js", *(n for n in files if n.endswith((".js", ".css", ".html", ".svg")))]:
        async with http.get(root / name) as response:
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            assert "unsafe" not in response.headers["Content-Security-Policy"]
            assert set(re.findall(r"https?://([\w.]+)", await response.text())) <= {"www.w3.org"}
            sizes.append(len(await response.read()))
    assert sum(sizes) < 200_000


async def test_other_sites_and_other_paths_get_nothing(laptop, http):
    page = Page(http, laptop.url)
    root = page.address.origin()
    for origin in ("http://elsewhere.example", "null", None):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await page.open_socket(origin=origin)
    asked = [
        http.get(root, headers={"Host": f"elsewhere.example:{root.port}"}),
        http.post(root, data=b"x"),
        http.get(URL(f"{root}/vendor/../../server.py", encoded=True)),
    ]
    assert [(await each).status for each in asked] == [421, 405, 404]


async def test_it_listens_only_where_it_is_confined_and_until_turned_off(laptop):
    port = URL(laptop.url).port
    assert URL(laptop.url).host == "127.0.0.1"
    with pytest.raises(OSError):
        await asyncio.open_connection("127.0.0.2", port)
    await phones(laptop.session, "off")
    with pytest.raises(OSError):
        await asyncio.open_connection("127.0.0.1", port)


async def test_a_new_code_shuts_out_all_but_the_seated(laptop, http):
    ben, visitor = await laptop.guest("Ben"), await laptop.visitor()
    room = await Page(http, laptop.server.watch_addresses[0]).connect()
    await phones(laptop.session, "new")
    for page in (visitor, room):
        assert await page.farewell() == Farewell.UNKNOWN_SECRET
        assert await (await page.connect()).farewell() == Farewell.UNKNOWN_SECRET
    assert (await ben.connect()).shown["screen"] == "seat"


async def test_a_bad_frame_ends_only_its_own_connection(laptop):
    ben, cy = await laptop.guest("Ben"), await laptop.guest("Cy")
    talk = {"ask": "line", "id": "01", "text": "/say once"}
    await ben.socket.send_bytes(frame := ben.seal(talk))
    await ben.socket.send_bytes(frame)
    assert (await ben.farewell(), laptop.table.remarks) == (Farewell.BAD_FRAME, 1)
    frames = [
        lambda: cy.seal(talk),
        lambda: bytes(reversed(ben.seal(talk))),
        lambda: b"",
        lambda: ben.seal(b"\xff{"),
        lambda: ben.seal({"ask": "do", "intent": {"do": "play", "action": 7}}),
        lambda: ben.seal(b'{"ask": "beat", "x": ' + b"[" * 50_000),
        lambda: ben.seal({**talk, "text": "x" * site.MAX_MESSAGE_BYTES}),
    ]
    for make in frames:
        await ben.connect()
        await ben.socket.send_bytes(make())
        await ben.farewell()
    for hello in (b"", os.urandom(48), os.urandom(5000)):
        await ben.open_socket()
        await ben.socket.send_bytes(hello)
        assert (await ben.socket.receive()).type is aiohttp.WSMsgType.CLOSE
    await (await ben.connect()).play("/say twice")
    assert [each.text for each in laptop.table.talk()] == ["once", "twice"]


async def test_idle_connections_and_many_pages_lock_nobody_out(laptop):
    ben, url = await laptop.guest("Ben"), URL(laptop.url)
    idle = [await asyncio.open_connection(url.host, url.port) for _ in range(site.MAX_UNPROVEN + 9)]
    await until(lambda: sum(reader.at_eof() for reader, _ in idle) >= 9)
    visitors = [await laptop.visitor() for _ in range(server.MAX_VISITORS + 1)]
    assert await visitors[0].farewell() == Farewell.CROWDED_OUT
    await visitors[-1].sit("Cy")
    await ben.play("/say still here")
    for _reader, writer in idle:
        writer.close()


def test_guests_prints_both_addresses_and_without_it_nothing_is_served(tmp_path):
    with Players(tmp_path) as players:
        ann = players.new("Ann").host("--offline", "--guests")
        served = ann.event("guests")
        url, watch = URL(served["url"]), URL(served["watch"])
        assert (url.path, watch.path, url.port) == ("/", "/watch", watch.port)
        assert url.fragment != watch.fragment
        assert ann.quit() == 0
        assert ann.resume("--offline").play("/status")
        assert "guests" not in [each["event"] for each in ann.events]
        assert ann.play("/phones")["url"] == served["url"]


def test_a_start_without_phones_does_not_load_the_server():
    modules = "cli.table_loop", "tui.app", "tui.table.screen", "tui.side_screens"
    imports = "; ".join(f"import p2p_universalis.{each}" for each in modules)
    loaded = f"{imports}; import sys; print({{'aiohttp', 'nacl', 'segno'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True) == "set()\n"


def test_the_carried_library_is_the_published_one_with_its_licence():
    published = Path(__file__).parents[2] / "node_modules/tweetnacl"
    if not published.exists() and os.environ.get("CI") != "true":
        pytest.skip("this needs npm ci")
    for ours, theirs in (("nacl-fast.min.js",) * 2, ("tweetnacl-LICENSE", "LICENSE")):
        assert (PAGE / "vendor" / ours).read_bytes() == (published / theirs).read_bytes()
