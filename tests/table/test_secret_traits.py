"""A5: nobody else can read or guess a secret trait, and its author cannot change it."""

import msgspec
import pytest

from p2p_universalis import bundles, export
from p2p_universalis import rules as r
from p2p_universalis.bundles import envelope
from p2p_universalis.ledger import entries, secret_traits
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.rules.limits import MAX_LABEL, SEAL_BYTES
from tests.rules.table import ANN, BEN, Table
from tests.table.party import agree, alone, play, until

WORDS = "the true heir"
AUTHOR, RIVAL = Identity(b"a" * 32), Identity(b"b" * 32)


async def passed_on(session, path):
    """What a player can read in their own bundle, and anybody in their record."""
    await bundles.write(session, path)
    with path.open("rb") as file:
        opened = envelope.Envelope(file, path)
        inside = b"".join(opened.contents(opened.key_for(session.view.identity)))
    return inside, export.render(session.table, export.RECORD)


async def test_no_copy_holds_the_words_until_they_are_unveiled(party, tmp_path):
    ann, ben, cy = everyone = await party.scene()
    ranger = ann.table.state.scene.cast[0]
    await play(everyone, ann, r.Secret(ranger, WORDS))
    card = ben.table.state.components[ranger]
    assert r.importance(ben.table.state, card) == 2
    assert (ann.view.own_secrets(card), ben.view.own_secrets(card)) == ([WORDS], [])
    assert ben.view.submit(r.Unveil(ranger)).reason is r.Reason.NO_SECRET
    for session in everyone:
        files = [path for path in session.seat.store_path.parent.rglob("*") if path.is_file()]
        kept = [*session.table.exchange.entries(), *(path.read_bytes() for path in files)]
        kept += await passed_on(session, tmp_path / "game.universalis")
        books = [export.render(session.table, each, mechanics=True) for each in export.BookFormat]
        assert not any(WORDS.encode() in each for each in kept)
        assert not any(WORDS in each for each in books) and "a secret" in books[0]

    ann = await party.reopen(ann)
    await play([ann, ben, cy], ann, r.Unveil(ranger))
    assert cy.table.state.components[ranger].traits[-1].text == WORDS
    assert WORDS in export.render(cy.table, "md")
    bundle, record = await passed_on(cy, tmp_path / "game.universalis")
    assert WORDS.encode() in bundle and WORDS.encode() in record  # So the search can find them.


async def test_other_words_than_those_sealed_are_refused_by_the_ledger(party):
    ann, _ben, _cy = everyone = await party.scene()
    ranger, loop = ann.table.state.scene.cast[0], ann.table.game_loop
    await play(everyone, ann, r.Secret(ranger, WORDS))
    local = loop.shown.local_seat(ann.view.identity)
    swapped = msgspec.structs.replace(local.for_the_table(r.Unveil(ranger)), text="a dragon")
    for action in swapped, r.Secret(ranger, "in the open"):
        with pytest.raises(BadEntry):
            loop.write(entries.Move(**local.heading, action=action), local.identity)


async def test_a_secret_that_loses_a_race_is_handed_back_in_words(party):
    ann, ben, cy = await party.scene()
    secret = r.Secret(ann.table.state.scene.cast[0], WORDS)
    ann = await alone(party, ann)
    assert ann.view.submit(secret) is None
    await play([ben, cy], ben, r.Interrupt())
    ann = await party.reopen(ann)
    await until(lambda: ann.view.returned)
    await agree([ann, ben, cy])
    assert [each.action for each in ann.view.returned] == [secret]
    assert WORDS not in export.render(ben.table, "json", mechanics=True)


@pytest.mark.parametrize("text", ["a", WORDS, "🌙" * MAX_LABEL])
def test_a_seal_tells_nothing_and_opens_with_its_key_alone(text):
    one, other = (secret_traits.seal(AUTHOR, 0, text, node) for node in (b"here", b"there"))
    assert len(one) == SEAL_BYTES
    assert not {one[at : at + 8] for at in range(0, SEAL_BYTES, 8)} & {
        other[at : at + 8] for at in range(0, SEAL_BYTES, 8)
    }
    assert secret_traits.recall(Identity(AUTHOR.secret), one)[0] == text
    assert secret_traits.recall(RIVAL, one) is None


def test_a_copied_seal_cannot_be_opened_and_a_new_key_is_told_why():
    table = Table().frame()
    sealed = secret_traits.seal(AUTHOR, ANN, WORDS, b"")
    table.do(ANN, r.SealTrait(table.hero, sealed))
    refusal = secret_traits.for_the_table(r.Unveil(table.hero), table.state, ANN, RIVAL, b"")
    assert refusal.reason is r.Reason.SEALED_ELSEWHERE
    table.do(BEN, r.Take(table.hero), r.Interrupt(), r.SealTrait(table.hero, sealed))
    opening = r.Unveil(table.hero, None, *secret_traits.recall(AUTHOR, sealed))
    secret_traits.check(table.state, ANN, opening)
    with pytest.raises(BadEntry):
        secret_traits.check(table.state, BEN, opening)


def test_a_secret_can_be_neither_drawn_on_nor_cited():
    table = Table().fight()
    secret = table.do(BEN, r.Secret(table.wolf, WORDS))
    assert table.refusal(BEN, r.Draw(table.wolf, secret)) == ("STILL_SECRET", "A5")
    table.do(BEN, r.Colour("It bites."))
    table.do(ANN, r.Challenge("No"), r.Escalate())
    assert table.refusal(ANN, r.Stake(r.Party.CHALLENGER, 1, secret)) == ("STILL_SECRET", "A5")
    table.do(BEN, r.Unveil(table.wolf, text=WORDS))
    table.do(ANN, r.Stake(r.Party.CHALLENGER, 1, secret))
