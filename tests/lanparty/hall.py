"""A convention hall."""

import re

from tests.lanparty.room import (
    BID,
    JOINED,
    begin,
    bid,
    framing,
    listing,
    open_lobby,
    scene,
    start,
    type_code,
)
from tests.players import agree

TITLES = [f"Saga {number}" for number in range(13)]


def count_mdns(bystander):
    """Returns a function that tells how many mDNS packets have passed this host's cable."""
    chain = 'type filter hook ingress device "eth0" priority 0\nudp dport 5353 counter'
    bystander.sh("nft -f -", input=f"table netdev tally {{\nchain seen {{\n{chain}\n}}\n}}\n")
    return lambda: int(re.search(r"packets (\d+)", bystander.sh("nft list ruleset"))[1])


def forty_tables(room):
    """40 tables, most titles used three times, and a false advertiser"""
    ann, ben = room.laptops(2)
    corners = [start(room.laptop(f"corner {n}"), "tables", *TITLES) for n in range(3)]
    ann.host(title="Ours").seated()
    codes = [corner.event("tables")["codes"] for corner in corners]
    ids = [{table[:6] for table in each} for each in codes]
    everything = {ann.seat["table"]}.union(*ids)
    assert len(everything) == 40

    full = listing(open_lobby(ben), lambda tables: tables.keys() == everything)
    room.note(("all listed", 3), full["seconds"])
    twins = [table for table in full["tables"].values() if table["title"] == "Saga 7"]
    shown = [(t["pitch"], t["language"], t["seats"], t["open"]) for t in twins]
    assert shown == [("All about Saga 7", "ru", 1, True)] * 3

    with room.timing(("closed tables vanish", None)):
        corners[0].process.stdin.close()
        listing(ben, lambda tables: tables.keys() == everything - ids[0])
    corners[1].kill()
    open_lobby(room.laptop("passer-by")).event("lobby")
    with room.idle(), room.timing(("killed tables vanish, once another lobby opens", None)):
        listing(ben, lambda tables: tables.keys() == everything - ids[0] - ids[1])

    table, code = list(codes[2].items())[7]
    guess = f"{code[:3]}-000-000-000"
    impostor = start(room.laptop("impostor"), "impostor", table, "Saga 7", guess)
    fooled = listing(ben, lambda tables: any(t["host"] == "Impostor" for t in tables.values()))
    assert fooled["tables"][table[:6]]["host"] == "Host 7"
    with room.timing(JOINED):
        type_code(ben, code)
        ben.seated()
    assert (ben.seat["table"], list(ben.state["coins"])) == (table[:6], ["Host 7", "Ben"])
    impostor.quit()
    assert impostor.event("knocks")["count"] == 0


def twelve(room):
    """A table of 12, on 12 laptops"""
    everyone = room.laptops(12)
    room.gather(*everyone)
    begin(*everyone)
    bid(*everyone[:-1])
    agree(*everyone)
    with room.timing(BID):
        bid(everyone[-1])
        framing(*everyone)
    scene(*everyone)


CONDITIONS = [forty_tables, twelve]
