"""protocol/bundles.md: its vectors, read by its words alone and by our code."""

import hashlib
import json
import zlib
from pathlib import Path

import jsonschema
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2p_universalis.bundles import SeatRequest, contents, envelope, requests
from p2p_universalis.ledger.identity import Identity

PROTOCOL = Path(__file__).parents[2] / "protocol"
VECTORS = json.loads((PROTOCOL / "vectors/bundle.json").read_text())
ME = Identity(bytes.fromhex(VECTORS["secret"]))
FILE = bytes.fromhex(VECTORS["bundle"]["file"])


def test_the_vector_reads_as_the_specification_says():
    assert FILE[:28] == b"\x89UNIVERSALIS\r\n\x1a\n\0\1" + len(FILE).to_bytes(8) + b"\0\1"
    slots, chunk = FILE[28:108], FILE[108:]
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
    cipher = ChaCha20Poly1305(suite.decrypt(slots, ME.mailbox, b"universalis/bundle/1"))
    rest = plain = zlib.decompress(
        cipher.decrypt(bytes(11) + b"\1", chunk, hashlib.sha256(slots).digest())
    )
    assert plain.hex() == VECTORS["bundle"]["contents"]
    parts = []
    while rest:
        end = 4 + int.from_bytes(rest[:4])
        parts, rest = [*parts, rest[4:end]], rest[end:]
    manifest, entry, notebook, signature = parts
    schema = json.loads((PROTOCOL / "schemas/manifest.json").read_text())
    jsonschema.validate(json.loads(manifest), schema)
    assert ([entry.hex()], notebook) == (VECTORS["bundle"]["entries"], b"")
    signed = b"universalis/bundle/1\0" + hashlib.sha256(plain[:-68]).digest()
    ME.signer.public_key().verify(signature, signed)


def test_our_code_reads_and_writes_the_vectors(tmp_path):
    (path := tmp_path / "file").write_bytes(FILE)
    with path.open("rb") as file:
        opened = envelope.Envelope(file, path)
        inside = contents.Contents(opened, opened.key_for(ME))
        held = list(inside.entries())
    packed = b"".join(contents.pack(inside.manifest, held, b"", ME))
    assert packed.hex() == VECTORS["bundle"]["contents"]
    request = VECTORS["request"]
    assert requests.encode(request["name"], ME, format=1).decode() == request["text"]
    assert SeatRequest(request["name"], ME.card).check_words("en") == request["check"]
