"""Real games to read, played through the table with all seats in one place."""

from random import Random

from p2p_universalis import rules
from p2p_universalis.commands import Mistake, parse
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.session import Session
from tests.rules import player
from tests.table import party as together

NAMES = ["Ann", "Ben", "Cy"]
SETUP = rules.Setup(
    "The Miller's Lantern",
    "A drowned village, a light that will not go out, and the debt that keeps it burning.",
    rules=rules.HouseRules(refresh=10),
)

MILL = """
Ann: /tenet Magic always has a price
Ben: /tenet Nobody dies off stage
Cy: /rule dice table
Ann: /tenet No firearms
Ben: /rule own-characters on
Cy: /pass
Ann: /pass
Ben: /pass
Ann: /bid 9
Ben: /bid 4
Cy: /bid 2
Ann: /place old mill
Ann: /time now dusk, in late autumn
Ann: Fog lies on the millpond. A (/character ranger) called (/name Anna) comes down the path.
Ann: She has walked for three days, and she is (/trait Anna: stubborn) enough for three more.
Ann: /claim Anna
Ann: /flaw Anna: lame
Ann: /speak Anna: Is anybody there? I saw your light from the ridge.
Ann: /prop lantern
Ann: /trait lantern: burns under water
Ann: /trait lantern: made of cheese
Ann: /undo
Ann: /pass
Ben: The wheel turns, though the race is dry. The (/character miller) does not look up.
Ben: /trait miller: strong
Ben: /trait miller: strong
Ben: /fact The river keeps what it is given
Ben: He draws a musket.
Cy: /challenge we agreed on no guns
Cy: /escalate
Cy: /back challenger 2 citing No firearms
Ann: /pass
Ben: /back author 3
Cy: /interrupt
Cy: /take lantern
Cy: /about lantern: The flame leans toward the miller like a dog toward its master
Cy: /pass
Ann: /conflict Anna vs miller
Ann: /boost Anna: stubborn
Ann: /dice 2: the fog hides her
Ann: /pass
Ben: /boost miller: strong
Ben: /hinder Anna: lame for Ben
Ben: /resolve
Ann: /agree
Cy: /agree
Ann: /roll 2 5 9
Ben: /roll 4 8
Ann: Anna wrenches the sluice open, and the pond comes through the floor.
Ann: /eliminate miller: The water takes him gently; His hat stays afloat
Ann: /pass
Ben: /pass
Cy: /fine Ben: he knew the tenet
Cy: /vote yes
Ann: /vote yes
Ben: /vote no
Ben: /pass
Cy: /pass
Ann: /end
Ann: /bid 0
Ben: /bid 8
Cy: /bid 5
Ben: /place village green
Ben: /time past twenty years before the flood
Ben: /restore miller
Ben: /enter miller
Ben: /untrait miller: strong
Ben: /template character wolf
Ben: /trait wolf: hungry
Ben: /instance wolf: grey wolf
Ben: /offstage character river king
Ben: The miller is young, and the harvest has failed again. He makes a promise to the water.
Ben: /repeal No firearms
Ben: /exit grey wolf
Ben: /eliminate grey wolf
Ben: /fade
Ann: /bid 1
Ben: /bid 1
Cy: /bid 6
Cy: /resume 1
Cy: Under the black water, the lantern is still burning.
Cy: /event Something knocks on the door from below
"""


def view_of(table, seat):
    views = (SeatView(table, identity) for identity in table.exchange.identities)
    return next(view for view in views if view.seat == seat)


def play(table, script):
    seats = {each.name: seat for seat, each in enumerate(table.state.players)}
    for line in script.strip().splitlines():
        name, _colon, text = line.strip().partition(": ")
        action = parse(text, table.state, seats[name])
        assert not isinstance(action, Mistake), f"{line}: {action.message}"
        assert (refused := view_of(table, seats[name]).submit(action)) is None, f"{line}: {refused}"


async def mill(opening=Session.practice):
    """Three scenes with every kind of statement. It is Cy's turn."""
    session = await opening(NAMES, SETUP)
    play(session.table, MILL)
    return session


def do(table, seat, *actions):
    """Returns the id of the first thing that the last action made."""
    for action in actions:
        assert (refused := view_of(table, seat).submit(action)) is None, f"{action}: {refused}"
    return table.state.moves * rules.limits.IDS_PER_MOVE


async def worded(text, names, opening=Session.practice):
    """A game with `text` in every field that a player can write in."""
    session = await opening(names, rules.Setup(text, text, coins=50))
    table, kind = session.table, rules.Kind
    do(table, 0, rules.Tenet(text))
    for seat in 1, 0:
        do(table, seat, rules.Pass())
    do(table, 0, rules.Bid(3))
    do(table, 1, rules.Bid(0))
    do(table, 0, rules.Create(kind.PLACE, text), rules.SetTime(rules.When.PAST, text))
    template = do(table, 0, rules.Create(kind.PROP, text, template=True))
    hero = do(table, 0, rules.Instantiate(template), rules.Create(kind.CHARACTER, text))
    lost = do(table, 0, rules.Name(hero, text), rules.AddTrait(hero, text))
    do(table, 0, rules.RemoveTrait(hero, lost), rules.AddTrait(hero, text, harmful=True))
    do(table, 0, rules.Colour(f"{text}\n{text}"), rules.Dialogue(hero, text), rules.AddFact(text))
    paid = rules.Part(rules.AddEvent(text, (hero,)), 1, 1 + len(text))
    do(table, 0, rules.Sentence(f"a{text}z", (paid,)), rules.Colour(text))
    do(table, 1, rules.Challenge(text))
    do(table, 0, rules.Concede(), rules.Eliminate(template, (text,)))
    do(table, 1, rules.CallFine(0, text), rules.Vote(True))
    do(table, 0, rules.Vote(False))
    do(table, 1, rules.Obstacle((hero,), 2, text))
    return session


def wander(table, seed, moves):
    """Play on at random."""
    rng, end = Random(seed), table.length + moves
    while table.length < end:
        seat = rng.choice(table.awaited * 4 + table.state.order)
        if action := player.choose(table.state, seat, rng):
            view_of(table, seat).submit(action)


async def raced(party):
    """Ann played on alone and lost the race to Ben's interrupt. Returns all three sessions."""
    ann, ben, cy = await party.scene()
    await ann.close()
    ann = await party.keep(Session.resume(ann.seat, online=False))
    horse = do(ann.table, 0, rules.Create(rules.Kind.PROP, "horse"))
    do(ann.table, 0, rules.AddTrait(horse, "swift"), rules.Colour("They ride [b]off at dawn."))
    await together.play([ben, cy], ben, rules.Interrupt())
    ann = await party.reopen(ann)
    await together.until(lambda: all(s.table.cut_scenes() for s in (ann, ben, cy)))
    await together.agree([ann, ben, cy])
    return ann, ben, cy
