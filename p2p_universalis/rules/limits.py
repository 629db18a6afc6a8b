"""Every bound that the rules put on a game. Released games depend on each."""

MIN_PLAYERS = 2
MAX_PLAYERS = 12
MAX_SEATS_EVER = 250  # those who left included

# Lengths of text, in code points.
MAX_NAME = 40  # a player's name
MAX_TITLE = 200
MAX_LANGUAGE = 35
MAX_LABEL = 200  # a role, a component's name, a trait
MAX_TEXT = 1_000  # a tenet, an event, a fact, a reason, the pitch
MAX_COLOUR = 10_000

MAX_BYTES = 128  # a key, a salt, a token
MAX_NUMBER = 1_000_000  # any number that a player types
MAX_DURATION = 366 * 24 * 3600  # seconds

MAX_TRAITS = 200  # on one component
MAX_LINKED = 500  # traits of others that point at one component
MAX_CAST = 100  # characters and props on stage
MAX_TENETS = 500  # in force at once
MAX_PARTS = 32  # purchases in one sentence
MAX_LISTED = 30  # targets of a complication, components of an event, facts of a departure
MAX_POOL = 100  # dice, tie dice aside
MAX_THROWS = 64  # of one complication; a tie on the last goes to the targets
MAX_STATEMENTS = 300  # how far back a challenge reaches

MAX_WORLD_FACTS = 999  # tenets, facts, roles, names and traits: the ids that move 0 has
MAX_WORLD_BYTES = 50_000  # as JSON: it must fit in the founding
SEAL_BYTES = 880  # of a secret trait, whatever its length

IDS_PER_MOVE = 1_000  # above MAX_PARTS * MAX_LISTED
