"""What the one-job subcommands print when a person is watching."""

import sys

from p2p_universalis import rules
from p2p_universalis.cli import output
from p2p_universalis.cli.verify import verify
from p2p_universalis.table import audit
from p2p_universalis.table.session import Session


async def test_verify_counts_its_way_and_wraps_at_words_on_a_terminal_alone(capsys, monkeypatch):
    session = await Session.one_laptop(["Ann", "Ben"], rules.Setup("The mill"))
    for number in range(12):
        assert session.view.say(f"Remark {number}") is None
    await session.close()
    # A long game in miniature.
    monkeypatch.setattr(audit, "_BATCH", 4)
    monkeypatch.setattr(output, "_QUICK_SECONDS", 0)
    monkeypatch.setenv("COLUMNS", "80")

    def printed():
        assert verify(None, None, as_json=False) == 0
        return capsys.readouterr()

    piped = printed()
    assert (piped.out.count("\n"), piped.err) == (3, "")
    for stream in sys.stdout, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    shown = printed()
    assert shown.out.split() == piped.out.split()
    assert max(map(len, shown.out.splitlines())) < 80 < max(map(len, piped.out.splitlines()))
    total = audit.audit_seat(session.seat).entries
    *counts, wiped, rest = shown.err.split("\r")[1:]
    assert counts == [f"Checked {done} of {total}." for done in range(4, total + 1, 4)]
    assert (wiped, rest) == (" " * len(counts[-1]), "")
