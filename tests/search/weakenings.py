"""The ledger with one of its rules weakened, and the search that must then find a fault."""

import inspect
import textwrap
from dataclasses import replace

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.format2 import epochs, format, voter
from p2p_universalis.ledger.format2.finality import Finality
from p2p_universalis.ledger.format2.format import Format2
from tests.search import lines, rounds, signers
from tests.search.searches import cheats, honest, sealed


def rewrite(patch, holder, name, *changes):
    """Put a function's own source back, with some words changed."""
    function = getattr(holder, name)
    source = textwrap.dedent(inspect.getsource(function))
    for old, new in changes:
        assert old in source, f"{name} no longer says {old!r}"
        source = source.replace(old, new)
    made = {}
    exec(source, function.__globals__, made)
    patch.setattr(holder, name, made[name])


def switching_lines_within_an_epoch(patch):
    rewrite(
        patch,
        voter,
        "next_vote",
        ("if len(own) > 1:", "if False:"),
        ("own = epoch.of(key)", "own = [v for v in epoch.of(key) if tree.is_below(head, v.head)]"),
    )


def certified_is_final(patch):
    patch.setattr(epochs, "is_half", lambda count, voters: True)


def fewer_than_half_have_seen(patch):
    patch.setattr(epochs, "is_half", lambda count, voters: count > 0)


def seen_summed_over_epochs(patch):
    # With a base out of reach, the votes of other epochs back nothing and only add their `seen`.
    others = (
        "[msgspec.structs.replace(v, base=Certificate(0, Place(b'', 10**9)))"
        " for n in range(agreement.top + 1) for v in self.epoch(sitting, n).votes]"
    )
    rewrite(patch, Finality, "_tally", ("tree, epoch.votes,", f"tree, epoch.votes + {others},"))


def a_vote_backs_all_ancestors(patch):
    rewrite(patch, epochs, "count_line", ("v.base.node.depth", "0"))
    rewrite(patch, epochs, "is_certified", ("vote.base.node.depth", "0"))


def ignoring_the_certificate(patch):
    patch.setattr(format, "_voted_for", lambda agreement: agreement.final or agreement.best.node)
    root = "epochs.Certificate(ROOT_EPOCH, tree.nodes[sitting.root].place)"
    rewrite(patch, voter, "next_vote", ("agreement.best", root))


def base_not_verified(patch):
    patch.setattr(epochs, "is_certified", lambda *_: True)


def not_following_a_higher_epoch(patch):
    own = "max([0, *(vote.epoch for vote in finality.latest(sitting, key))])"
    rewrite(patch, voter, "next_vote", ("max(agreement.top, 0)", own))


def new_roster_votes_once_certified(patch):
    rewrite(patch, Finality, "is_open", (".final !=", ".best.node !="))
    rewrite(patch, Finality, "final_sittings", ("(sitting).final", "(sitting).best.node"))


def no_majority_in_the_epoch_before(patch):
    rewrite(patch, Finality, "_check_justified", ("if vote.epoch and", "if False and"))


def auction_keyed_by_scene(patch):
    patch.setattr(Format2, "auction_key", lambda self, node, scene: sealing.auction_key(b"", scene))


def no_freeze(patch):
    version = rules.RULESETS[2]
    unfrozen = tuple(each for each in version.before_moves if each.__name__ != "_hold_up")
    assert unfrozen != version.before_moves
    patch.setitem(rules.RULESETS, 2, replace(version, before_moves=unfrozen))


def revealing_before_finality(patch):
    patch.setattr(Format2, "may_reveal", lambda *_: True)


def showing_dice_at_once(patch):
    patch.setattr(Format2, "first_hidden", lambda *_: None)


def forgetting_votes(patch):
    """Nothing to change: the search runs one key on two laptops, with no record to stop it."""


WEAKENINGS = [
    (switching_lines_within_an_epoch, honest(3, "a b", 1), lines.FORK),
    (certified_is_final, honest(3, "a b", 2), lines.FORK),
    (fewer_than_half_have_seen, honest(3, "a b", 2), lines.FORK),
    (seen_summed_over_epochs, honest(3, "a b", 4), lines.FORK),
    (a_vote_backs_all_ancestors, cheats(2, "a b", 3), lines.NO_PROOF),
    (ignoring_the_certificate, honest(3, "a b", 2), lines.FORK),
    (base_not_verified, cheats(2, "a b", 2), lines.NO_PROOF),
    (not_following_a_higher_epoch, honest(3, "a b", 2), lines.STUCK),
    (new_roster_votes_once_certified, honest(3, "a x x1", 2), lines.FORK),
    (forgetting_votes, honest(3, "a b", 1, twice=0), lines.FORK),
    (auction_keyed_by_scene, sealed(rounds.auction, "fine Ben"), rounds.VOID),
    (no_freeze, sealed(rounds.auction, "reopen"), rounds.INFORMED),
    (revealing_before_finality, sealed(rounds.auction, "excuse Cy"), rounds.INFORMED),
    (revealing_before_finality, sealed(rounds.roll, "agree", "withdraw"), rounds.ABANDONED),
    (showing_dice_at_once, sealed(rounds.roll, "agree", "excuse Ann"), rounds.TWO_ROLLS),
    (no_majority_in_the_epoch_before, cheats(3, "a b", 3, 1), signers.JUMP),
]
