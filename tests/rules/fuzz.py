"""Decodable but senseless actions and closings, generated from their types."""

import msgspec
from msgspec import inspect as types

from p2p_universalis import rules as r

_ACTION, _CLOSING = types.type_info(r.AnyAction), types.type_info(r.Closing)
_NUMBERS = [-1, -2, 0, 0, 1, 1, 2, 3, 11, 101, 10**6 + 1, 2**63, -(2**70), 10**40]
_TEXTS = ["", " ", "a\nb", "\x1b[31m", "\u202eabc", "\x00", "x" * 10_001, *["plain", "да"] * 8]


def wild_action(state, rng):
    return _decoded(_ACTION, r.AnyAction, state, rng)


def wild_closing(state, rng):
    return _decoded(_CLOSING, r.Closing, state, rng)


def _decoded(info, kind, state, rng):
    known = sorted(state.facts)[-30:] + list(state.stage) * 3 + list(state.order) * 2
    value = _value(info, [_NUMBERS, known, known, [state.moves, state.scene_number, 1]], rng)
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


def _value(info, numbers, rng):
    match info:
        case types.UnionType():
            return _value(rng.choice(info.types), numbers, rng)
        case types.StructType():
            fields = (f for f in info.fields if f.required or rng.random() < 0.5)
            return info.cls(**{f.name: _value(f.type, numbers, rng) for f in fields})
        case types.VarTupleType():
            return tuple(_value(info.item_type, numbers, rng) for _ in range(rng.randint(0, 3)))
        case types.TupleType():
            return tuple(_value(item, numbers, rng) for item in info.item_types)
        case types.EnumType():
            return rng.choice(list(info.cls))
        case types.IntType():
            return rng.choice(rng.choice(numbers))
        case types.StrType():
            return rng.choice(_TEXTS)
        case types.BytesType():
            return rng.choice([b"", b"\x01", b"new", bytes(200)])
        case types.BoolType():
            return rng.random() < 0.5
    assert isinstance(info, types.NoneType), f"{info} may not go on the wire"
    return None
