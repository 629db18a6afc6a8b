"""Our engine's state in the form that protocol/vectors/README.md describes."""

import json

import msgspec

from p2p_universalis import rules


def plain(value):
    def without_nulls(part):
        return {key: each for key, each in part.items() if each is not None}

    return json.loads(msgspec.json.encode(value), object_hook=without_nulls)


def _pick(record, names, **more):
    return record and {name: getattr(record, name) for name in names.split()} | more


def _dispute(dispute):
    stakes = dispute and [_pick(each, "seat party amount fact") for each in dispute.stakes]
    names = "challenger author move escalated waiting disallowed"
    return _pick(dispute, names, stakes=stakes)


def _component(component):
    names = "kind controller eliminated is_template template"
    return _pick(component, names, traits=[trait.id for trait in component.traits])


def described(state):
    fight = state.complication
    pools = fight and [_pick(pool, "seat side size") for pool in fight.pools]
    house = "refresh scenes takeover interrupt own_characters harmful_traits skip_fine"
    described = _pick(
        state,
        "moves phase turn narrator interrupted passed order budget tenets claims fines outcome",
        players={
            seat: _pick(player, "name key coins winnings excused left")
            for seat, player in enumerate(state.players)
        },
        rules=_pick(state.rules, f"{house} skip_fine_each reply_within dice"),
        debts=[_pick(debt, "seat scene token winning_bid") for debt in state.debts],
        rounds=[
            _pick(round, "kind opened scene out leads proposer motion unanimous")
            for round in rules.open_rounds(state)
        ],
        challenge=_dispute(state.challenge),
        ruling=state.ruling and _dispute(state.ruling.dispute),
        scene=_pick(state.scene, "number framer place cast when follows framed ended faded"),
        complication=_pick(fight, "starter committed drawn winner", pools=pools),
        components={id: _component(each) for id, each in state.components.items()},
        facts={id: _pick(f, "kind text author about removed") for id, f in state.facts.items()},
        statements={each.move: each.cost for each in rules.challengeable(state)},
        struck=sorted(state.struck),
    )
    return plain(_with_version_2(described, state) if state.ruleset.version > 1 else described)


def _with_version_2(described, state):
    described["rules"] |= _pick(state.rules, "world_building flashbacks facts template_dice")
    for shown, round in zip(described["rounds"], rules.open_rounds(state), strict=True):
        shown["sealed"] = round.sealed
    for id, fact in state.facts.items():
        described["facts"][id]["seal"] = fact.seal or None
    for name, fields in ("scene", "title barred"), ("complication", "aim"):
        if described[name]:
            described[name] |= _pick(getattr(state, name), fields)
    return described
