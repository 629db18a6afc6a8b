"""The notebook in whole games: from the lobby into each format, and as seats come and go."""

import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.replica import signed_notes
from p2p_universalis.replica.changes import read_message
from p2p_universalis.table.session import Session
from tests.cli.laptops import play


def write(session, text):
    notebook = session.table.notebook
    notebook.splice(len(notebook.text), 0, text)


def signers(session):
    """Who signed the history, each signature checked."""
    game = session.info.lineage.games[-1]
    history = signed_notes.read_signed(session.table.notebook.export())
    assert all(signed_notes.is_genuine(stored, game) for stored in history)
    return {signed_notes.split(stored)[1] for stored in history}


def keys(*sessions):
    return {session.table.exchange.identities[0].key for session in sessions}


async def go_round(laptops, *table):
    for session in table * 3:
        await laptops.send(session, *table)


@pytest.mark.parametrize("pinned", [None, 1, 2])
async def test_the_lobbys_notes_go_on_into_the_game(laptops, pinned):
    laptops.use("Ann")
    ann = await Session.host("Ann", rules.Setup("By Post"), online=False, format=pinned)
    laptops.sessions.append(ann)
    write(ann, "Pirates\n")
    bundles.admit(ann, laptops.ask("Ben"))
    ben = await laptops.arrive(ann, "Ben")
    write(ben, "No gore")
    play(ann, "/start")
    await go_round(laptops, ann, ben)
    for session in (ann, ben):
        assert session.table.notebook.text.split() == ["Pirates", "No", "gore"]
    if pinned == 1:
        assert len(read_message(ben.table.notebook.export(), 10)[1]) == 2
    else:
        assert signers(ann) == signers(ben) == keys(ann, ben)


async def test_a_latecomer_writes_and_reads_what_a_player_who_left_wrote(laptops):
    table = ann, ben, cyd = await laptops.table("Ann", "Ben", "Cyd")
    write(cyd, "Farewell. ")
    await go_round(laptops, *table)
    play(cyd, "/leave")
    await laptops.send(cyd, ann, ben)
    play(ann, "/vote yes")
    await go_round(laptops, ann, ben)
    assert len(ann.table.state.order) == 2
    bundles.admit(ann, laptops.ask("Dan"))
    for voter in (ann, ben):
        play(voter, "/vote yes")
        await go_round(laptops, ann, ben)
    dan = await laptops.arrive(ann, "Dan")
    write(dan, "Hello.")
    await go_round(laptops, ann, ben, dan)
    assert ben.table.notebook.text == dan.table.notebook.text == "Farewell. Hello."
    assert signers(dan) == keys(cyd, dan)
