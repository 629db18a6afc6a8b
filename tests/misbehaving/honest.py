"""What the honest players at a real party do, and what they must see."""

import random

import pytest

from p2p_universalis import rules
from p2p_universalis.bots.steady import leading_on
from p2p_universalis.table.audit import audit_seat
from tests import inside
from tests.misbehaving.cheat import blamed, holds, is_linked, watch_judge
from tests.table.party import Party, agree, play, story, until


def only_in(format):
    return pytest.mark.parametrize("format", [format], ids="format {}".format)


def party_in(format):
    """As new tables do, one of format 2 starts from a lobby of format 1."""
    party = Party()
    party.format = 1 if format == 1 else None
    return party


async def plays_on(honest):
    """They tell a line more, end up equal, and hold nothing that an audit rejects."""
    await agree(honest)
    teller = next(s for s in honest if s.view.seat == s.table.state.turn)
    while teller.table.state.phase == "framing":
        state = teller.table.state
        await play(honest, teller, leading_on(state, state.turn, random.Random(0)))
    line = f"And on it goes ({teller.table.length})."
    await play(honest, teller, rules.Colour(line))
    names = {session.info.name for session in honest}
    for session in honest:
        assert story(session)[-1] == line
        assert session.table.state == teller.table.state
        assert not names & {name for name, _ in blamed(session.table)}
    assert audit_seat(teller.seat).bad is None


async def refuses(victim, cheat, signed):
    """Returns why the victim's judge turned the entry down. The sender is named."""
    await until(lambda: is_linked(cheat.table, victim.table))
    victim.table.notices.clear()
    errors = watch_judge(victim.table)
    cheat.push(victim.table, signed)
    await until(lambda: blamed(victim.table) or holds(victim.table, signed))
    assert not holds(victim.table, signed)
    assert [flaw for _, flaw in blamed(victim.table)] == ["bad-entry"]
    await relinked(cheat, victim)
    return errors[0] if errors else None


async def relinked(cheat, victim):
    await until(lambda: inside.has_link(victim.table, cheat.identity.key))
    await until(lambda: is_linked(cheat.table, victim.table))


async def carry(honest, motion):
    await play(honest, honest[0], rules.Propose(motion))
    for voter in honest[1:]:
        assert voter.view.submit(rules.Vote(True)) is None
    await until(lambda: all(session.table.state.phase != "vote" for session in honest))
    await agree(honest)
