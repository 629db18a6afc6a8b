"""A second implementation of protocol/ledger.md, which shares no code with the program.

It has no rules engine: where the page asks the rules, it asks the vector.
"""

import hashlib
import hmac
import json
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, islice

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.protocol.vectors import load, patched

SIDES = "initiators", "targets"


class Invalid(Exception):
    pass


def require(condition, flaw):
    if not condition:
        raise Invalid(flaw)


def derive(secret, purpose):
    return hmac.digest(secret, b"universalis/1/" + purpose, "sha256")


def tagged(tag, *fields):
    text = b""
    for each in (b"universalis/1/" + tag.encode(), *fields):
        data = each.to_bytes(8, "big") if isinstance(each, int) else each
        text += len(data).to_bytes(4, "big") + data
    return text


def hashed(tag, *fields):
    return hashlib.sha256(tagged(tag, *fields)).digest()


def faces(key, secrets):
    fields = [each for seat in sorted(secrets) for each in (seat, secrets[seat])]
    stream = hashlib.shake_256(tagged("dice", key, *fields)).digest(1 << 14)
    return (byte % 10 + 1 for byte in stream if byte < 250)


def spelled(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def conformed(value, schema, defs):
    """The value with its fields in order and no defaults. ValueError if it is misshapen."""
    if "$ref" in schema:
        return conformed(value, defs[schema["$ref"].rpartition("/")[2]], defs)
    for choice in schema.get("anyOf", ()):
        try:
            return conformed(value, choice, defs)
        except ValueError:
            continue
    if value in schema.get("enum", ()):
        return value
    match schema.get("type"), value:
        case "object", dict() if value.keys() >= set(schema["required"]):
            return {
                name: conformed(value[name], kind, defs)
                for name, kind in schema["properties"].items()
                if name in value and (value[name] != kind.get("default", ...) or name == "rules")
            }
        case "array", list() if schema.get("minItems", 0) <= len(value):
            kinds = schema.get("prefixItems") or [schema["items"]] * len(value)
            kinds = kinds[: schema.get("maxItems")]
            return [conformed(*pair, defs) for pair in zip(value, kinds, strict=True)]
        case "string", str() if "contentEncoding" in schema:
            data = b64decode(value)
            if len(data) == {44: 32, 88: 64}.get(schema.get("minLength"), len(data)):
                return b64encode(data).decode()
        case "string", str() if schema.get("minLength", 0) <= len(value):
            if len(value) <= schema.get("maxLength", len(value)):
                return value
        case "integer", int() if type(value) is int:
            if schema.get("minimum", -(2**63)) <= value < schema.get("exclusiveMaximum", 2**64):
                return value
        case ("boolean", bool()) | ("null", None):
            return value
    raise ValueError(value)


def canonical(value, name):
    schema = load(name, "schemas")
    return spelled(conformed(value, schema, schema["$defs"]))


def read(raw):
    """The id and the fields of an entry."""
    require(len(raw) <= 65536, "too_large")
    body, signature = raw[:-64], raw[-64:]
    try:
        entry = json.loads(body.decode())
        require(entry["universalis"] == 1, "other_version")
        require(canonical(entry, "entry") == body, "malformed")
        Ed25519PublicKey.from_public_bytes(b64decode(entry["author"])).verify(signature, body)
    except (ValueError, KeyError, TypeError):
        raise Invalid("malformed") from None
    except InvalidSignature:
        raise Invalid("forged") from None
    return hashlib.sha256(body).digest(), entry


def chapter(entry):
    return entry.get("depth", 0) // 64


def thrown(pools, stream, forfeit=None):
    """The closing of a sealed roll: actions.md, with X9 and X10."""
    sizes, throws = {pool["seat"]: pool["size"] for pool in pools}, []
    sides = [[pool["seat"] for pool in pools if pool["side"] == side] for side in SIDES]
    for number in count(1):
        fallen = {seat: list(islice(stream, size)) for seat, size in sizes.items()}
        throws.append([[seat, dice] for seat, dice in fallen.items() if dice])
        hits = {seat: [face for face in dice if face <= 5] for seat, dice in fallen.items()}
        ours, theirs = ([face for seat in side for face in hits[seat]] for side in sides)
        if forfeit is not None or len(ours) != len(theirs) or number == 64:
            break
        for side, total in zip(sides, (sum(ours), sum(theirs)), strict=True):
            if total == max(sum(ours), sum(theirs)):
                sizes[max(side, key=lambda seat: len(hits[seat]))] += 1
    return {"do": "thrown", "throws": throws} | ({} if forfeit is None else {"forfeit": forfeit})


@dataclass(eq=False)
class Node:
    id: bytes
    parent: "Node | None"
    state: dict
    branch: bool = False
    rank: int = -1
    acks: set = field(default_factory=set)

    def __post_init__(self):
        parent, state = self.parent, self.state
        self.seats = {b64decode(state["players"][str(s)]["key"])[:32]: s for s in state["order"]}
        self.lobby = state["phase"] == "lobby"
        self.voters = {key for key, seat in self.seats.items() if seat == 0 or not self.lobby}
        self.depth = parent.depth + 1 if parent else 0
        alone = self.branch or not parent
        starts = self.branch or (parent and parent.lobby and not self.lobby)
        self.game = self.id if alone else parent.game
        self.start = self.id if starts else parent and parent.start
        self.is_root = alone or starts or self.seats != parent.seats
        self.sitting = None if alone else parent if parent.is_root else parent.sitting

    def key_of(self, round):
        if round["kind"] == "bid":
            return hashed("auction", self.start, round["scene"])
        opening = self
        while opening.depth > round["opened"]:
            opening = opening.parent
        return hashed("round", self.game, opening.id)


@dataclass
class Reveal:
    seat: int
    value: int
    salt: bytes
    named: dict
    behind: list


def agree(reveals):
    return all(one.named.get(r.seat) == r.named[r.seat] for one in reveals for r in reveals)


class Ledger:
    """Takes entries in an order in which none has to wait."""

    def __init__(self, games, anchor):
        self.games, self.anchor = games, anchor
        self.nodes, self.commits, self.reveals = {}, {}, {}

    def tip(self):
        node = self.nodes.get(self.anchor) or self.nodes[self.games[0]]
        while True:
            sitting = [each for each in self.nodes.values() if each.sitting is node]
            if firm := [each for each in sitting if 2 * len(each.acks) > len(node.voters)]:
                node = min(firm, key=lambda each: (-each.depth, each.id))
            elif children := [n for n in self.nodes.values() if n.parent is node and n.sitting]:
                node = min(children, key=lambda each: (-len(each.acks), each.rank, each.id))
            else:
                return node.id

    def receive(self, raw, told):
        """Returns the node that a founding, move or close makes."""
        id, entry = read(raw)
        kind, author = entry["kind"], b64decode(entry["author"])
        if kind == "founding":
            require(id == self.games[0], "other_game")
            self.nodes[id] = Node(id, None, told["state"])
            return id
        node = at = self.nodes[b64decode(entry["at"])]
        require(b64decode(entry["game"]) == at.game and at.game in self.games, "other_game")
        require(entry["depth"] == at.depth, "malformed")
        vouches = kind == "ack" and at.sitting and author in at.sitting.seats
        require(author in at.seats or vouches, "no_seat")
        seat = at.seats.get(author)
        if kind in ("talk", "watch"):
            return None
        if kind == "move":
            node = self._move(id, entry["action"], at, seat, told)
        elif kind != "ack":
            node = self._in_round(id, entry, at, seat, told) or at
        made = None if node is at else self.nodes.setdefault(node.id, node).id
        node = self.nodes[node.id]
        while node.sitting and author in node.sitting.voters:
            node.acks.add(author)
            node = node.parent
        return made

    def _move(self, id, action, at, seat, told):
        require(action["do"] not in ("bid", "vote", "roll"), "malformed")
        seating = action.get("motion", action)
        if seating["do"] in ("admit", "seat", "reseat"):
            card = b64decode(seating.get("key", ""))
            require(len(card) == 64 and card[:32] not in at.seats, "malformed")
        for debt in at.state["debts"] if action["do"] == "disclose" else ():
            if (debt["seat"], debt["scene"]) == (seat, action["scene"]):
                token, salt = b64decode(debt["token"]), b64decode(action["salt"])
                opened = hashed("commit", token[:32], token[32:64], seat, action["amount"], salt)
                require(opened == token[64:], "false_reveal")
        require(told.get("flaw") != "against_rules", "against_rules")
        order = at.state["order"]
        first = order.index(at.state.get("turn", order[0]))
        rank = (order[first:] + order[:first]).index(seat)
        return Node(id, at, patched(at.state, told["state"]), action["do"] == "branch", rank)

    def _in_round(self, id, entry, at, seat, told):
        kind, key, rounds = entry["kind"], b64decode(entry["round"]), at.state["rounds"]
        round = next((each for each in rounds if at.key_of(each) == key), None)
        require(round, "no_such_round")
        sealed = round["kind"] in ("bid", "dice")
        require(sealed or round is rounds[-1], "no_such_round")
        if kind == "close":
            above = rounds[rounds.index(round) + 1 :]
            require(all(each["motion"]["do"] == "excuse" for each in above), "false_close")
            closing = self._closing(entry, at, round, key) if sealed else told["closing"]
            made = hashed("close", at.id, canonical(closing, "closing"))
            return Node(made, at, patched(at.state, told["state"]))
        require(sealed == (kind != "ballot") and seat not in round["out"], "no_such_round")
        if kind == "commit":
            self.commits[key, id] = seat, b64decode(entry["digest"])
        elif kind == "reveal":
            self.reveals[key, id] = self._reveal(entry, at, round, key, seat)
        else:
            require(told.get("flaw") != "against_rules", "against_rules")
        return None

    def _reveal(self, entry, at, round, key, seat):
        taking_part, leads = _parts(at, round)
        commits = _listed(self.commits, key, entry["commits"], "false_reveal")
        after = _listed(self.reveals, key, entry.get("after", ()), "false_reveal")
        behind = [each for reveal in after for each in (reveal, *reveal.behind)]
        own = Reveal(seat, entry["value"], b64decode(entry["salt"]), dict(commits), behind)
        require(taking_part <= own.named.keys(), "early_reveal")
        opened = hashed("commit", at.game, key, seat, own.value, own.salt)
        require(len(own.named) == len(commits) and own.named[seat] == opened, "false_reveal")
        require(round["kind"] == "bid" or own.value == 0, "false_reveal")
        if seat not in leads:
            require(not after, "false_reveal")
        else:
            earlier = taking_part - set(leads[leads.index(seat) :])
            require(earlier <= {each.seat for each in behind}, "early_reveal")
            require(seat == leads[0] or [each.seat for each in after] == leads[:1], "false_reveal")
        require(agree([own, *behind]), "false_reveal")
        return own

    def _closing(self, entry, at, round, key):
        taking_part, leads = _parts(at, round)
        listed = _listed(self.reveals, key, entry["evidence"], "false_close")
        require(sorted(r.seat for r in listed) == sorted(leads[-1:] or taking_part), "false_close")
        counted = list({id(r): r for each in listed for r in (each, *each.behind)}.values())
        require(agree(counted) and taking_part <= {r.seat for r in counted}, "false_close")
        withheld = {}
        for seat in round["out"]:
            if shown := Counter(r.named[seat] for r in counted if seat in r.named):
                withheld[seat] = min((-times, each) for each, times in shown.items())[1]
        if round["kind"] == "dice":
            stream = faces(key, {r.seat: r.salt for r in counted})
            forfeit = next((seat for seat in withheld if seat in round["leads"]), None)
            return thrown(at.state["complication"]["pools"], stream, forfeit)
        return {
            "do": "bids",
            "bids": sorted([r.seat, r.value] for r in counted),
            "withheld": [
                [seat, b64encode(at.game + key + withheld[seat]).decode()]
                for seat in sorted(withheld.keys() & at.state["order"])
            ],
        }


def _parts(at, round):
    taking_part = set(at.state["order"]) - set(round["out"])
    return taking_part, [seat for seat in round["leads"] if seat in taking_part]


def _listed(box, key, ids, flaw):
    found = [box.get((key, b64decode(id))) for id in ids]
    require(all(found), flaw)
    return found
