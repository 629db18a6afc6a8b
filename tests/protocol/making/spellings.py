"""Format 2: keys, and entries and votes that stand alone."""

from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.ledger import entries as e
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.identity import Identity
from tests.ledger.desk import identities
from tests.protocol.making import written

ANN = Identity(bytes(range(32)))
GAME, NODE, ROOT, NONCE = (bytes([byte]) * 32 for byte in (0x11, 0x22, 0xFB, 0x44))
P = 2**255 - 19
ORDER_8 = 2707385501144840649318225287225658788936804267575313519463743609750303402022
WEAK = [
    (y | sign << 255).to_bytes(32, "little")
    for y in (0, 1, P - 1, ORDER_8, P - ORDER_8, P, P + 1, 2**255 - 1)
    for sign in (0, 1)
]


def keys():
    sound = [each.key for each in identities(3)]
    return {
        "weak": [key.hex() for key in WEAK],
        "sound": [key.hex() for key in sound],
        "rosters": [
            {"keys": [key.hex() for key in some], "digest": votes.roster_digest(some).hex()}
            for some in (sound[:1], sound, sound[::-1])
        ],
    }


def _at(kind, **fields):
    return e.sign(kind(2, ANN.key, GAME, NODE, 5, **fields), ANN)


def _valid(made):
    return [{"why": why, "id": each.id.hex()} | written(each.raw) for why, each in made.items()]


def _invalid(why, flaw, raw):
    return {"why": why, "flaw": flaw} | written(raw)


def _respelled(signed, old, new):
    assert old in signed.raw[:-64]
    body = signed.raw[:-64].replace(old, new)
    return body + ANN.signer.sign(body)


def entries():
    first = votes.LineVote(2, ANN.key, GAME, ROOT, 0, ROOT, NODE)
    vote = votes.sign(first, ANN)
    full = replace(first, epoch=2**32 - 1, base_epoch=0, seen=NODE, roster=NONCE)
    ask, upgrade = _at(e.Ask, nonce=NONCE), _at(e.Upgrade, rules_version=2)
    answer = {"to": ANN.key, "nonce": NONCE, "sitting": ROOT}
    valid = {
        "a founding": e.found(ANN, "Ann", r.Setup("Mill"), 2),
        "an upgrade": upgrade,
        "a move": _at(e.Move, action=r.Colour("Rain.")),
        "the reveal of a bid": _at(e.Reveal, round=ROOT, value=7, salt=NONCE, commits=()),
        "a question": ask,
        "an answer": _at(e.AskAnswer, **answer, votes=(vote.raw,)),
        "an answer with no votes": _at(e.AskAnswer, **answer, votes=()),
    }
    one, two = b'"universalis":1', b'"universalis":2'
    malformed = {
        "an ack": _at(e.Ack).raw,
        "a question in format 1": _respelled(ask, two, one),
        "an upgrade in format 1": _respelled(upgrade, two, one),
        "an answer with five votes": _at(e.AskAnswer, **answer, votes=(vote.raw,) * 5).raw,
        "a vote as an entry": vote.raw,
    }
    misspelled = {
        "format 1": (two, one),
        "white space": (b'"epoch":', b'"epoch": '),
        "a default written out": (b"}", b',"seen":null}'),
        "an unknown field": (b"}", b',"depth":5}'),
        "fields out of order": (b'"epoch":0,', b'"base_epoch":0,"epoch":0,'),
        "no epoch": (b'"epoch":0,', b""),
        "a negative epoch": (b'"epoch":0', b'"epoch":-1'),
        "too high an epoch": (b'"epoch":0', b'"epoch":4294967296'),
    }
    return {
        "secret": ANN.secret.hex(),
        "entries": {
            "valid": _valid(valid),
            "invalid": [_invalid(why, "malformed", raw) for why, raw in malformed.items()],
        },
        "votes": {
            "valid": _valid({"the fewest fields": vote, "every field": votes.sign(full, ANN)}),
            "invalid": [
                *(_invalid(k, "malformed", _respelled(vote, *v)) for k, v in misspelled.items()),
                _invalid(
                    "over 1,024 bytes", "too_large", _respelled(vote, b"}", b" " * 999 + b"}")
                ),
                _invalid("another's signature", "forged", vote.raw[:-64] + ask.raw[-64:]),
            ],
        },
    }
