"""The game itself: (state, seat, action) -> a new state and its events, or a refusal.

Pure: no I/O, clock, randomness or cryptography. A driver calls `apply`, then `close` for as long
as `verdict` gives a closing; sealed dice it closes with `throw`. Every move is declared in
`moves/`, the event types are gathered in `events`, and every bound is in `limits`.
"""

# ruff: noqa: F403
from p2p_universalis.rules import events as events
from p2p_universalis.rules import limits as limits
from p2p_universalis.rules.actions import *
from p2p_universalis.rules.chance import *
from p2p_universalis.rules.engine import adopt_rules as adopt_rules
from p2p_universalis.rules.engine import apply as apply
from p2p_universalis.rules.engine import close as close
from p2p_universalis.rules.engine import is_fit_name as is_fit_name
from p2p_universalis.rules.engine import new_game as new_game
from p2p_universalis.rules.engine import oldest_version as oldest_version
from p2p_universalis.rules.engine import quote as quote
from p2p_universalis.rules.event import Accepted as Accepted
from p2p_universalis.rules.event import Event as Event
from p2p_universalis.rules.house import *
from p2p_universalis.rules.lookup import *
from p2p_universalis.rules.menu import *
from p2p_universalis.rules.moves.adjustments import *
from p2p_universalis.rules.moves.bids import *
from p2p_universalis.rules.moves.coins import *
from p2p_universalis.rules.moves.complications import *
from p2p_universalis.rules.moves.components import *
from p2p_universalis.rules.moves.dice import *
from p2p_universalis.rules.moves.disputes import *
from p2p_universalis.rules.moves.links import *
from p2p_universalis.rules.moves.narration import *
from p2p_universalis.rules.moves.rewording import *
from p2p_universalis.rules.moves.scenes import *
from p2p_universalis.rules.moves.seals import *
from p2p_universalis.rules.moves.seats import *
from p2p_universalis.rules.moves.secret_traits import *
from p2p_universalis.rules.moves.tenets import *
from p2p_universalis.rules.moves.turns import *
from p2p_universalis.rules.moves.votes import *
from p2p_universalis.rules.moves.worlds import *
from p2p_universalis.rules.prices import *
from p2p_universalis.rules.refusals import *
from p2p_universalis.rules.rounds import *
from p2p_universalis.rules.ruleset import Ruleset as Ruleset
from p2p_universalis.rules.rulesets import RULESETS as RULESETS
from p2p_universalis.rules.rulesets import VERSION as VERSION
from p2p_universalis.rules.rulesets import ActionV1 as ActionV1
from p2p_universalis.rules.rulesets import AnyAction as AnyAction
from p2p_universalis.rules.rulesets import AnyEvent as AnyEvent
from p2p_universalis.rules.setup import *
from p2p_universalis.rules.snapshots import *
from p2p_universalis.rules.state import *
from p2p_universalis.rules.text import fold as fold
from p2p_universalis.rules.text import look_alike as look_alike
from p2p_universalis.rules.world import *
