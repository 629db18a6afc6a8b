"""The schemas are those of the types in use, and real messages fit them."""

import json
import re

import jsonschema
import msgspec
import pytest

from p2p_universalis import rules
from p2p_universalis.table.admission import JoinRequest
from p2p_universalis.table.founding import new_identity
from p2p_universalis.table.presence import Presence
from p2p_universalis.table.session import Session
from tests.protocol import schemas
from tests.protocol.vectors import PROTOCOL, load, raw_of, steps_of


def validator(name):
    return jsonschema.Draft202012Validator(load(name, "schemas"))


@pytest.mark.parametrize("name", schemas.TYPES)
def test_the_schema_is_current(name):
    published = (PROTOCOL / "schemas" / f"{name}.json").read_text()
    assert schemas.meaning(published) == schemas.meaning(schemas.generate(name))


def test_real_entries_and_closings_fit():
    steps = steps_of("a withheld bid")
    for vector in *load("entries")["valid"], *steps:
        validator("entry").validate(json.loads(raw_of(vector)[:-64]))
    for vector in *load("sealing")["closes"], *(step for step in steps if "closing" in step):
        validator("closing").validate(vector["closing"])


@pytest.mark.parametrize("why", ["an unknown field", "an unknown action", "an id of 33 bytes"])
def test_misshapen_entries_do_not(why):
    (vector,) = (each for each in load("entries")["invalid"] if each["why"] == why)
    assert not validator("entry").is_valid(json.loads(vector["body"]))


async def test_what_is_said_at_a_real_door_fits():
    session = await Session.host("Ann", rules.Setup("Mill"), online=False)
    try:
        for name, expected in ("Ben", "welcome"), ("ann", "regret"):
            guest = new_identity()
            knock = msgspec.json.encode(JoinRequest(name, guest.card))
            answer = json.loads(session.admissions.answer(guest.key, "seat", knock))
            assert answer["answer"] == expected
            validator("knock").validate(json.loads(knock))
            validator("answer").validate(answer)
    finally:
        await session.close()
    validator("presence").validate(json.loads(msgspec.json.encode(Presence(True, (guest.key,)))))


def test_actions_md_lists_every_action_with_its_fields_in_order():
    page = (PROTOCOL / "actions.md").read_text("utf-8")
    rows = re.findall(r"^\| `([a-z-]+)` \|([^|]*)\|", page, re.MULTILINE)
    listed = {(tag, tuple(re.findall(r"`(\w+\??)`", fields))) for tag, fields in rows}
    for kind in (load("entry", "schemas")["$defs"] | load("closing", "schemas")["$defs"]).values():
        if "do" in (fields := kind.get("properties", {})):
            marked = [name + "?" * (name not in kind["required"]) for name in fields]
            assert (fields["do"]["enum"][0], tuple(marked[1:])) in listed


def test_every_link_leads_to_a_file():
    for page in PROTOCOL.rglob("*.md"):
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
