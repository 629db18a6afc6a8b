"""A page without a browser, written from protocol/phones.md."""

import asyncio
import base64
import json
import os
from hashlib import sha512

import aiohttp
from nacl.public import Box, PrivateKey, PublicKey
from nacl.secret import SecretBox
from yarl import URL

from tests.waiting import until


class Page:
    def __init__(self, http, address, secret=None):
        self.http, self.address = http, URL(address)
        self.secret = secret or os.urandom(16)
        self.heard = []
        """Every message, as text."""
        self.frames = []
        """What a listener on the network would have."""
        self.answers_beats = True

    async def open_socket(self, **options):
        options = {"origin": str(self.address.origin()), **options}
        self.socket = await self.http.ws_connect(self.address.with_path("/socket"), **options)

    async def connect(self, language="en"):
        secrets = [self.secret, base64.urlsafe_b64decode(self.address.fragment + "==")]
        private = PrivateKey.generate()
        ours = bytes(private.public_key)
        tags = [sha512(b"universalis phones 1 tag" + ours + s).digest()[:16] for s in secrets]
        await self.open_socket()
        await self.socket.send_bytes(ours + b"".join(tags))
        self.shown, self._replies, self._sent = {}, {}, 0
        if isinstance(reply := (await self.socket.receive()).data, bytes):
            shared = Box(private, PublicKey(reply[:32])).shared_key()
            mixed = b"universalis phones 1 key" + ours + reply[:32] + shared + secrets[reply[32]]
            self._box = SecretBox(sha512(mixed).digest()[:32])
            self._listening = asyncio.create_task(self._listen())
            await self.ask("language", language=language)
        return self

    async def _listen(self):
        count = 0
        async for frame in self.socket:
            count += 1
            self.frames.append(frame.data)
            self.heard.append(self._box.decrypt(frame.data, b"\2" + count.to_bytes(23)).decode())
            message = json.loads(self.heard[-1])
            self.shown |= message.get("show", {})
            self._replies[message.get("re")] = message
            if message.get("beat") and self.answers_beats:
                await self.socket.send_bytes(self.seal({"ask": "beat"}))

    def seal(self, request):
        self._sent += 1
        text = request if isinstance(request, bytes) else json.dumps(request).encode()
        padded = text + b" " * (-len(text) % 512)
        return self._box.encrypt(padded, b"\1" + self._sent.to_bytes(23)).ciphertext

    async def ask(self, ask, **fields):
        request = {"ask": ask, "id": os.urandom(8).hex(), **fields}
        await self.socket.send_bytes(self.seal(request))
        return await until(lambda: self._replies.pop(request["id"], None))

    async def join(self, name):
        secret = base64.b64encode(self.secret).decode()
        return (await self.ask("join", name=name, secret=secret))["shows"]

    async def sit(self, name, language="en"):
        assert (answer := await self.join(name))["ok"], answer
        await self.socket.close()
        return await self.connect(language)

    async def line(self, text, **fields):
        return (await self.ask("line", text=text, **fields)).get("shows")

    async def play(self, *lines):
        for text in lines:
            assert (answer := await self.line(text))["ok"], (text, answer)

    async def press(self, do, **fields):
        return await self.ask("do", intent={"do": do, **fields})

    async def farewell(self):
        return await until(lambda: self.socket.close_code)


def client():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
