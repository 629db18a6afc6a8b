"""protocol/network.md, followed to the letter by a client that uses none of our code."""

import asyncio
import base64
import hashlib
import hmac
import json
import os
import re
import ssl
from pathlib import Path

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from spake2.ed25519_basic import Base, L, bytes_to_element

from p2p_universalis.network.discovery import adverts, records
from p2p_universalis.network.links import handshake
from p2p_universalis.network.pairing import code_proof, codes
from p2p_universalis.network.pairing.wordlist import ENGLISH, RUSSIAN
from tests.network.seats import until

PROTOCOL = Path(__file__).parents[2] / "protocol"
VECTORS = json.loads((PROTOCOL / "vectors/network.json").read_text("utf-8"))
JOINER, TABLE = b"universalis/joiner/1\0", b"universalis/table/1\0"
raw = bytes.fromhex


def sha(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def spake_a(password, transcript, x):
    """X, and a function from Y to the shared key. Only the curve arithmetic is borrowed."""
    m, n = (bytes_to_element(raw(VECTORS["spake2"][name])) for name in "MN")
    w = int.from_bytes(HKDF(SHA256(), 48, b"", b"SPAKE2 pw").derive(password)) % L
    ours = Base.scalarmult(x).add(m.scalarmult(w)).to_bytes()

    def finish(theirs):
        k = bytes_to_element(theirs).add(n.scalarmult(L - w)).scalarmult(x).to_bytes()
        ids = sha(JOINER, transcript), sha(TABLE, transcript)
        return sha(sha(password), *ids, ours, theirs, k)

    return ours, finish


class Client:
    def __init__(self):
        self.key = Ed25519PrivateKey.generate()
        self.id = self.key.public_key().public_bytes_raw()

    def write(self, kind, body):
        self.writer.write(len(body).to_bytes(4) + bytes([kind]) + body)

    async def read(self):
        header = await self.reader.readexactly(5)
        return header[4], await self.reader.readexactly(int.from_bytes(header[:4]))

    def say(self, **fields):
        body = json.dumps(fields, default=lambda data: base64.b64encode(data).decode()).encode()
        self.write(0, body)
        return body

    async def hear(self, expected, *names):
        kind, body = await self.read()
        message = json.loads(body)
        assert (kind, message["type"]) == (0, expected)
        return [base64.b64decode(message[name]) for name in names]

    async def call(self, address, **purpose):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self.reader, self.writer = await asyncio.open_connection(*address, ssl=context)
        certificate = self.writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        hello = self.say(type="hello", wire=1, key=self.id, nonce=os.urandom(32), **purpose)
        key, nonce, table, signature = await self.hear(
            "challenge", "key", "nonce", "table", "signature"
        )
        transcript = sha(*map(sha, (certificate, hello, key, nonce, table)))
        signed = b"universalis/listener/1\0" + transcript
        Ed25519PublicKey.from_public_bytes(key).verify(signature, signed)
        self.say(type="proof", signature=self.key.sign(b"universalis/dialler/1\0" + transcript))
        return key, table, transcript


async def test_a_client_written_from_the_specification_pairs_and_links(sit):
    host, client = await sit(codes={"seat": "417-тигр-яблоко-луна"}), Client()
    _, table, transcript = await client.call(host.address, nameplate="417")
    ours, finish = spake_a(b"417" + bytes([232, 4, 146]), transcript, x=12345)
    client.say(type="spake", element=b"A" + ours)
    shared = finish((await client.hear("spake", "element"))[0][1:])
    client.say(type="confirm", mac=hmac.digest(shared, JOINER, "sha256"))
    assert await client.hear("confirm", "mac") == [hmac.digest(shared, TABLE, "sha256")]
    client.write(1, b"stranger")
    assert await client.read() == (1, b"welcome, stranger")
    client.writer.close()

    key, _, _ = await client.call(host.address, table=table, a_later_field=True)
    await client.hear("welcome")
    if client.id < key:
        client.say(type="welcome")
    client.write(9, b"a later kind of frame")
    client.write(1, b"a move")
    assert await until(lambda: host.frames[client.id]) == [b"a move"]
    client.writer.close()


def test_the_vectors():
    code = VECTORS["code"]
    assert {codes.password(text) for text in code["spellings"]} == {raw(code["password"])}
    check = VECTORS["check_words"]
    assert codes.check_words(raw(check["data"]), "en") == check["en"]

    listener = Ed25519PrivateKey.from_private_bytes(raw(VECTORS["listener_seed"]))
    key, table, told = handshake.public(listener), raw(VECTORS["table"]), VECTORS["advert"]
    advert = msgspec.convert(told["fields"] | {"table": table}, adverts.Advert)
    assert adverts.encode(advert, listener, told["port"]) == raw(told["txt"])
    assert records.names(table, key)._asdict() == told["names"]

    shake = VECTORS["handshake"]
    parts = raw(shake["certificate"]), shake["hello"].encode(), key, raw(shake["nonce"]), table
    transcript = handshake.transcript(*parts)
    assert transcript == raw(shake["transcript"])
    assert listener.sign(handshake._LISTENER + transcript) == raw(shake["listener_signature"])
    dialler = Ed25519PrivateKey.from_private_bytes(raw(VECTORS["dialler_seed"]))
    assert dialler.sign(handshake._DIALLER + transcript) == raw(shake["dialler_signature"])

    spake = VECTORS["spake2"]
    ours, finish = spake_a(raw(code["password"]), transcript, int(spake["x"], 16))
    assert (ours, shared := finish(raw(spake["Y"]))) == (raw(spake["X"]), raw(spake["shared_key"]))
    assert code_proof._mac(shared, JOINER) == raw(spake["joiner_mac"])
    assert code_proof._mac(shared, TABLE) == raw(spake["table_mac"])


def test_the_word_list_is_the_one_in_use():
    listed = (PROTOCOL / "network.md").read_text("utf-8").partition("## Word list")[2]
    assert re.findall("([a-z]+)/([а-яё]+)", listed) == list(zip(ENGLISH, RUSSIAN, strict=True))
