"""The real child process."""

import asyncio
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from textual.app import App

from p2p_universalis.replica.changes import write_message
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.replica.jobs import Failed, Unpack
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.store import Store
from tests import waiting

from . import forgeries
from .world import Stranger, World, entry, story

RAW = entry().raw
until = partial(waiting.until, timeout=120)
MESSAGE = write_message([forgeries.honest(RAW)])
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and RLIMIT_AS")


class Unscreened:
    """Arrives in the child as a call, to stand for a change that the screening failed to stop."""

    def __init__(self, code):
        self.code = code

    def __reduce__(self):
        return exec, (self.code, {})


@pytest.fixture
async def worker():
    worker = ProcessWorker()
    yield worker
    worker.close()


async def ask(worker, job):
    answer = asyncio.get_running_loop().create_future()
    worker.submit(job, answer.set_result)
    return await asyncio.wait_for(answer, 120)


def alive(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


async def test_two_replicas_on_disk_agree_despite_a_cheater_and_a_killed_child(tmp_path):
    world = World(clock=asyncio.get_running_loop())
    a, b = (
        world.player(name, store=Store.open(tmp_path / name), worker=ProcessWorker())
        for name in "ab"
    )
    try:
        a.play(*(moves := story(600, per_chapter=100, size=400)))
        assert a.worker.pid is None
        a.notebook.splice(0, 0, "Маяк")
        world.link(a, b)
        world.link(a, cheat := Stranger(world))
        cheat.say(a, forgeries.push(0, forgeries.inflating()))
        await until(lambda: b.store.last_seq and b.notebook.text)
        for player in (a, b):
            os.kill(player.worker.pid, signal.SIGTERM)
        b.notebook.splice(4, 0, " горит")
        b.play(move := entry(body=b"b"))
        await until(lambda: a.store.last_seq == b.store.last_seq == 601)
        await until(lambda: a.notebook.text == "Маяк горит" and a.replica.idle and b.replica.idle)
        world.assert_agreed([*moves, move])
        assert a.flaws == [("cheat", PeerFlaw.INFLATED)]
    finally:
        for player in (a, b):
            player.replica.close()
            player.store.close()


async def test_a_job_that_never_ends_is_killed_and_the_next_one_runs():
    worker = ProcessWorker(job_seconds=1)
    try:
        assert await ask(worker, Unscreened("import time; time.sleep(99)")) == Failed(
            PeerFlaw.INFLATED
        )
        assert await ask(worker, Unpack(MESSAGE)) == {RAW: None}
    finally:
        worker.close()


@linux_only
async def test_automerge_running_out_of_memory_takes_only_the_child(worker, capfd):
    message = write_message([forgeries.deflated(100_000_000)])
    blow_up = Unscreened(
        "import automerge.core as a, mmap; ballast = mmap.mmap(-1, 420 << 20);"
        f"a.Document().receive_sync_message(a.SyncState(), a.Message.decode({message!r}))"
    )
    assert await ask(worker, blow_up) == Failed(PeerFlaw.INFLATED)
    assert await ask(worker, Unpack(MESSAGE)) == {RAW: None}
    assert "536870912" in Path(f"/proc/{worker.pid}/limits").read_text()
    assert capfd.readouterr() == ("", "")


async def test_urgent_jobs_go_first(worker):
    order = []
    for name in ("page", "move"):
        worker.submit(Unpack(MESSAGE), lambda _, n=name: order.append(n), urgent=name == "move")
    await until(lambda: len(order) == 2)
    assert order == ["move", "page"]


async def test_a_child_that_cannot_start_is_tried_again_and_blames_nobody(worker, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [])
        worker.start()
    assert await ask(worker, Unpack(MESSAGE)) == {RAW: None}


async def test_the_child_works_under_textual(worker):
    class Asker(App):
        async def on_mount(self):
            self.exit(await ask(worker, Unpack(MESSAGE)))

    assert await Asker().run_async(headless=True) == {RAW: None}


@linux_only
async def test_the_child_dies_with_its_parent():
    program = """if True:
        import asyncio
        from p2p_universalis.replica import jobs
        from p2p_universalis.replica.process import ProcessWorker
        async def main():
            worker = ProcessWorker()
            worker.submit(jobs.Describe(0, []), lambda _: print(worker.pid, flush=True))
            await asyncio.sleep(200)
        asyncio.run(main())
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        assert alive(child)
        parent.kill()
    await until(lambda: not alive(child))
