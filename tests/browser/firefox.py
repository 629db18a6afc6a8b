"""The system's Firefox, which Playwright cannot drive, through WebDriver BiDi.

Its socket is on its own loopback, so this module also runs beside it, and relays lines of JSON.
"""

import asyncio
import json
import re
import subprocess
import sys
import time

import aiohttp

PATIENCE = 60
ENTER = "\ue007"


class Firefox:
    def __init__(self, host, program, profile):
        relay = ["nice", sys.executable, __file__, program, profile]
        self._relay = host.popen(relay, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        size = {"width": 320, "height": 568}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def _ask(self, method, **params):
        command = {"id": 1, "method": method, "params": params}
        print(json.dumps(command), file=self._relay.stdin, flush=True)
        reply = json.loads(self._relay.stdout.readline())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._tab, wait="complete")

    def find(self, selector, text=""):
        """Wait for such an element."""
        found = f"[...document.querySelectorAll({selector!r})]"
        found += f".find((each) => each.innerText.includes({text!r}))"
        asked = {"expression": found, "target": {"context": self._tab}, "awaitPromise": False}
        deadline = time.monotonic() + PATIENCE
        while not (id := self._ask("script.evaluate", **asked)["result"].get("sharedId")):
            assert time.monotonic() < deadline, f"no {selector} with {text!r}"
            time.sleep(0.05)
        return {"sharedId": id}

    def click(self, selector, text=""):
        origin = {"type": "element", "element": self.find(selector, text)}
        pause = {"type": "pause", "duration": 350}  # Or it might be taken for a double click.
        steps = [pause, {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        self._do("pointer", [*steps, *({"type": f"pointer{way}", "button": 0} for way in _WAYS)])

    def enter(self, selector, text):
        self.click(selector)
        self._do("key", [{"type": f"key{w}", "value": key} for key in text + ENTER for w in _WAYS])

    def _do(self, device, steps):
        actions = [{"type": device, "id": device, "actions": steps}]
        self._ask("input.performActions", context=self._tab, actions=actions)

    def screenshot(self):
        """A PNG in Base64."""
        return self._ask("browsingContext.captureScreenshot", context=self._tab)["data"]


_WAYS = "Down", "Up"


async def relay(program, profile):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    browser = await asyncio.create_subprocess_exec(*command, **quiet, stderr=subprocess.PIPE)
    async for line in browser.stderr:
        if address := re.search(r"ws://\S+", line.decode()):
            break
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{address[0]}/session") as socket:
        while line := await asyncio.to_thread(sys.stdin.readline):
            await socket.send_str(line)
            print(await socket.receive_str(), flush=True)


if __name__ == "__main__":
    asyncio.run(relay(*sys.argv[1:]))
