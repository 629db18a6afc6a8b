"""What a later version of the program makes asks for an update. Nobody is called a cheat."""

from contextlib import closing

import msgspec
import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.bundles import contents
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES
from p2p_universalis.storage.store import Store, StoredEntry
from p2p_universalis.table import admission
from p2p_universalis.table.audit import audit
from p2p_universalis.table.failures import NewerVersion
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice
from tests.cli.test_bundles import seal
from tests.ledger.desk import Desk
from tests.misbehaving.cheat import Cheat, blamed, is_linked
from tests.misbehaving.hall import Hall
from tests.replica import forgeries

CHANGES = {
    "format": (b'"universalis":1', b'"universalis":99'),
    "kind": (b'"kind":"move"', b'"kind":"dream"'),
    "action": (b'"do":"interrupt"', b'"do":"teleport"'),
}


def resigned(raw, identity, old, new):
    assert old in raw
    body = raw[:-SIGNATURE_BYTES].replace(old, new)
    return body + identity.signer.sign(body)


def newer_move(cheat, change="action"):
    return resigned(cheat.forge(rules.Interrupt()).raw, cheat.identity, *CHANGES[change])


@pytest.mark.parametrize("change", CHANGES)
def test_a_peer_is_named_as_newer_and_stays_linked(change):
    hall = Hall(Desk().scene())
    ann, cheat = hall.tables[0], Cheat(hall.tables[2]).shirk()
    cheat.send(ann, forgeries.push_entries(0, newer_move(cheat, change)))
    hall.wait()
    assert ann.notices == [Notice(News.NEWER_VERSION, "Cy")]
    assert is_linked(ann, cheat.table) and not hall.world.network.paused
    hall.plays_on(0, 1)


def test_an_unknown_action_with_a_false_signature_is_misconduct():
    hall = Hall(Desk().scene())
    ann, cheat = hall.tables[0], Cheat(hall.tables[2])
    forged = cheat.forge(rules.Interrupt()).raw.replace(*CHANGES["action"])
    cheat.send(ann, forgeries.push_entries(0, forged))
    hall.wait()
    assert blamed(ann) == [("Cy", "bad-entry")]


@pytest.mark.parametrize("field", [b'"universalis":', b'"rules_version":'])
def test_a_welcome_to_a_newer_game(field):
    desk = Desk()
    founding = resigned(desk.founding, desk.keys[0], field, field + b"9")
    welcome = admission.JoinAccepted(founding, Lineage((entries.entry_id(founding),)), [])
    with pytest.raises(NewerVersion):
        admission.read_answer(msgspec.json.encode(welcome))


async def test_a_bundle_a_check_and_a_saved_game_with_a_newer_move(party, tmp_path):
    ann, ben = await party.scene(("Ann", "Ben"))
    cheat = Cheat(ben.table)
    raws = [*ben.table.exchange.entries(), newer := newer_move(cheat)]
    manifest = contents.BundleManifest(ben.info.lineage, cheat.identity.key, len(raws))
    frames = contents.pack(manifest, raws, b"", cheat.identity)
    imported = await bundles.import_into(ann, seal(tmp_path / "b", ann.view.identity, frames))
    assert (imported.rejected, imported.notices) == (0, (Notice(News.NEWER_VERSION, "Ben"),))
    assert audit(raws, ben.info.lineage).bad.flaw == "other_version"

    await ben.close()
    with closing(Store.open(ben.seat.store_path)) as store:
        store.append([StoredEntry(entries.entry_id(newer), 0, cheat.identity.key, newer)])
    with pytest.raises(NewerVersion):
        await Session.resume(ben.seat)
    assert not list(ben.seat.folder.glob("*damaged*"))
