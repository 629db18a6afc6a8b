"""Every event under one name, for the packages that word and show them."""

# ruff: noqa: F403
from p2p_universalis.rules.event import *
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
