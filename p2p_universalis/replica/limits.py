"""Every bound on what replicas exchange. protocol/replica.md lists the same numbers."""

KIB = 1024
MIB = 1024 * KIB

FRAME_BYTES = 4 * MIB
ENTRY_BYTES = 64 * KIB

# One push or page. A sender stops after the entry that takes it past PAGE_BYTES.
PAGE_ENTRIES = 1024
PAGE_BYTES = MIB

# For each link
OPEN_PULLS = 64
ORPHANS = 4096
ORPHAN_ROUNDS = 4
REPEATS = 50  # pulls of one chapter while no entry is stored, beyond a quarter of its entries
WANTED_CHAPTERS = 100_000
BACKLOG_BYTES = 8 * MIB
BACKLOG_PUSHES = 256
CREDIT = 5000  # most frames cost 1, and 1 more for each CREDIT_BYTES
CREDIT_BYTES = 16 * KIB
CREDIT_PER_SECOND = 500
CREDIT_PER_ENTRY = 2

# Votes
HAVE_EPOCHS = 4096
WANT_EPOCHS = 32
FRAME_VOTES = 2048
WANTED_EPOCHS = 200_000
VOTE_CREDIT = 60_000  # for each link: about 1 for each vote sent or epoch asked for
VOTE_CREDIT_PER_SECOND = 5000

# The notebook. Typing stops well short of the history's bounds, so that offline edits still merge.
NOTE_CHARACTERS = 65_536
NOTE_TYPING_BYTES = 2 * MIB
NOTE_TYPING_OPS = 200_000
NOTE_BYTES = 3 * MIB
NOTE_OPS = 300_000
NOTE_CHANGES = 65_536
NOTE_ACTORS = 4096
NOTE_DISPUTES = 20  # whole histories sent over one link
# In a signed notebook the characters and bytes above are each author's own, as are these:
AUTHOR_TYPING_OPS = 90_000
AUTHOR_OPS = 100_000
AUTHOR_ACTORS = 1024
NOTE_SHARES = 4  # the whole history holds this many authors' limits; more would not fit the child
SIGNED_NOTES_BYTES = (NOTE_SHARES * NOTE_BYTES) + MIB  # a message with the whole history

# The child process
JOB_SECONDS = 20
CHILD_BYTES = 512 * MIB
