"""Keys, spellings and hashes."""

from base64 import b64encode
from itertools import islice

import msgspec

from p2p_universalis import rules as r
from p2p_universalis.ledger import entries as e
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.identity import Identity
from tests.protocol.making import written
from tests.protocol.states import plain

ANN = Identity(bytes(range(32)))
GAME, NODE, ROUND, SALT = (bytes([byte]) * 32 for byte in (0x11, 0x22, 0xFB, 0x44))
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


def keys():
    return [
        {
            "secret": who.secret.hex(),
            "signing_seed": who.derive(b"sign").hex(),
            "mailbox_secret": who.derive(b"mailbox").hex(),
            "card": who.card.hex(),
            "round": ROUND.hex(),
            "salt": sealing.salt(who, ROUND).hex(),
        }
        for who in (ANN, *(Identity(bytes([byte]) * 32) for byte in (1, 2, 3)))
    ]


def _at(kind, depth=5, **fields):
    return e.sign(kind(1, ANN.key, GAME, NODE, depth, **fields), ANN)


def _filled(size):
    fill = size + 1 - len(_at(e.Move, action=r.Colour("~")).raw)
    signed = _at(e.Move, action=r.Colour("a" * fill))
    vector = written(signed.raw)
    return signed, vector | {"body": vector["body"].replace("a" * fill, "~"), "fill": fill}


def spellings():
    house = r.HouseRules(refresh=10, interrupt=None, dice=r.Option.TABLE)
    parts = r.Part(r.Create(r.Kind.CHARACTER, "ёж"), 2, 4), r.Part(r.AddTrait(-1, "brave", True))
    valid = {
        "a founding": e.found(ANN, "Ann", r.Setup("Mill")),
        "empty house rules may be written out": e.found(
            ANN, "Ann", r.Setup("Mill", rules=r.HouseRules())
        ),
        "a full setup": e.found(ANN, "Аня", r.Setup("Мельница", "A pitch", "ru", 30, house)),
        "a move": _at(e.Move, action=r.Colour("Rain."), again=SALT),
        "a sentence": _at(e.Move, action=r.Sentence("🌙 ёж", parts)),
        "escapes": _at(e.Talk, heard=0, text='"\\/\b\t\n\f\r\x00\x1f\x7f\u2028é🌙'),
        "lengths are in code points": _at(e.Talk, heard=1, text="я" * 2000),
        "the last depth of chapter 0": _at(e.Ack, 63),
        "the first depth of chapter 1": _at(e.Ack, 64),
        "the greatest depth": _at(e.Ack, 2**32 - 1),
        "the greatest integer": _at(e.Move, action=r.Resume(2**64 - 1)),
        "the least integer": _at(e.Move, action=r.Resume(-(2**63))),
        "a commit": _at(e.Commit, round=ROUND, digest=SALT),
        "a reveal": _at(e.Reveal, round=ROUND, value=0, salt=SALT, commits=(GAME, NODE)),
        "a ballot": _at(e.Ballot, round=ROUND, action=r.Vote(False)),
        "a close": _at(e.Close, round=ROUND, evidence=()),
        "a spectator": _at(e.Watch, card=ANN.card, name="Zed"),
    }
    listed = [(why, signed, written(signed.raw)) for why, signed in valid.items()]
    listed.append(("65,536 bytes", *_filled(65536)))
    return {
        "secret": ANN.secret.hex(),
        "valid": [
            {"why": why, "id": signed.id.hex(), "chapter": signed.chapter} | vector
            for why, signed, vector in listed
        ],
        "invalid": [{"why": why, "flaw": flaw} | vector for why, flaw, vector in _invalid()],
    }


def _invalid():
    good = _at(e.Move, action=r.Create(r.Kind.PROP, "a/é\x1f")).raw
    body, signature = good[:-64], good[-64:]
    node, action = b64encode(NODE), body[body.index(b'{"do"') : -1]
    edits = {
        "white space": (b'"depth":5', b'"depth": 5'),
        "a line break at the end": (b"}}", b"}}\n"),
        "a byte order mark": (b'{"kind"', b'\xef\xbb\xbf{"kind"'),
        "fields out of order": (b'"kind":"move","universalis":1', b'"universalis":1,"kind":"move"'),
        "an unknown field": (b"}}", b'},"mood":1}'),
        "a repeated field": (b'"depth":5', b'"depth":5,"depth":5'),
        "a missing field": (b'"depth":5,', b""),
        "a default of false": (b"}}", b',"template":false}}'),
        "a default of null": (b"}}", b'},"again":null}'),
        "a default of []": (action, b'{"do":"event","text":"x","about":[]}'),
        "a default of empty text": (action, b'{"do":"time","when":"now","text":""}'),
        "a default of empty bytes": (action, b'{"do":"admit","name":"x","key":""}'),
        "an unknown action": (b'"create"', b'"conjure"'),
        "an unknown word": (b'"prop"', b'"beast"'),
        "a fraction": (b'"depth":5', b'"depth":5.0'),
        "minus zero": (b'"depth":5', b'"depth":-0'),
        "true for a number": (b'"depth":5', b'"depth":true'),
        "a negative depth": (b'"depth":5', b'"depth":-1'),
        "a depth of 2^32": (b'"depth":5', b'"depth":4294967296'),
        "an integer of 2^64": (action, b'{"do":"resume","scene":%d}' % 2**64),
        "an integer below -2^63": (action, b'{"do":"resume","scene":%d}' % (-(2**63) - 1)),
        "an escaped solidus": (b"a/\xc3", b"a\\/\xc3"),
        "an escaped letter": ("é".encode(), b"\\u00e9"),
        "capitals in an escape": (b"\\u001f", b"\\u001F"),
        "a lone surrogate": ("é".encode(), b"\\ud800"),
        "not UTF-8": ("é".encode(), b"\xe9"),
        "base64 without padding": (node, node[:-1]),
        "base64 with spare bits set": (node, node[:-2] + b"J="),
        "an id of 33 bytes": (node, b64encode(NODE + b"\x22")),
    }
    bodies = {why: body.replace(*edit) for why, edit in edits.items()}
    bodies["empty talk"] = _at(e.Talk, heard=0, text="").raw[:-64]
    bodies["33 ids"] = _at(e.Close, round=ROUND, evidence=(SALT,) * 33).raw[:-64]
    founding = e.found(ANN, "Ann", r.Setup("Mill")).raw[:-64]
    bodies["a default of 25"] = founding.replace(b'"Mill"', b'"Mill","coins":25')
    for why, bad in bodies.items():
        yield why, "malformed", written(bad + ANN.signer.sign(bad))
    newer = body.replace(b'"universalis":1', b'"universalis":2')
    yield "version 2", "other_version", written(newer + ANN.signer.sign(newer))
    yield "65,537 bytes", "too_large", _filled(65537)[1]
    yield "a changed body", "forged", written(body.replace(b"prop", b"place") + signature)
    yield "another key", "forged", written(body + Identity(SALT).signer.sign(body))
    large = (int.from_bytes(signature[32:], "little") + GROUP_ORDER).to_bytes(32, "little")
    yield "S plus the group order", "forged", written(body + signature[:32] + large)


def hashes():
    closings = [
        r.BidsOpened(((0, 5), (2, 0))),
        r.BidsOpened(((0, 5),), ((1, GAME + ROUND + SALT),)),
        r.Decided(True),
        r.Decided(False),
        r.FineVoted((0, 2), ()),
        r.Thrown((((1, (3, 10)), (0, (2,))), ((1, (1, 2, 9)), (0, (7,))))),
        r.Thrown((((1, (3,)),),), forfeit=0),
    ]
    return {
        "game": GAME.hex(),
        "node": NODE.hex(),
        "round": ROUND.hex(),
        "salt": SALT.hex(),
        "round_key": sealing.round_key(GAME, NODE).hex(),
        "auctions": [{"scene": n, "key": sealing.auction_key(NODE, n).hex()} for n in (1, 300)],
        "commitments": [
            {"seat": s, "value": v, "digest": sealing.commitment(GAME, ROUND, s, v, SALT).hex()}
            for s, v in ((0, 0), (0, 1), (1, 0), (249, 2**32 - 1))
        ],
        "dice": [
            {
                "secrets": [[seat, secret.hex()] for seat, secret in secrets.items()],
                "faces": list(islice(sealing.dice(ROUND, secrets), 300)),
            }
            for secrets in ({}, {0: SALT}, {10: GAME, 2: NODE, 0: SALT})
        ],
        "closes": [
            {
                "closing": plain(closing),
                "id": sealing.digest("close", NODE, msgspec.json.encode(closing)).hex(),
            }
            for closing in closings
        ],
    }
