"""The searches by name. Each returns how many states it has been through, or raises Violation."""

from p2p_universalis import rules
from tests.search import lines, rounds, signers
from tests.search.scenes import race

AGREE = [(2, rules.Vote(True)), (0, None)]
PLAYS = {
    "agree": AGREE,
    "withdraw": [(0, rules.Withdraw())],
    "excuse Ann": [(1, rules.Propose(rules.Excuse((0,)))), (2, rules.Vote(True)), (1, None)],
    "excuse Cy": rounds.carried(rules.Excuse((2,))),
    "fine Ben": rounds.carried(rules.AdjustCoins(1, 2, take=True)),
    "reopen": rounds.REOPENING,
}


def honest(seats, moves, epochs, twice=None):
    def search(only=None):
        done = lines.Search(race(seats, moves), epochs, twice, only).run()
        assert twice is None or done.forks, "the key that is run twice never forked the table"
        return done.states

    return search


def cheats(seats, moves, epochs, how_many=None):
    return lambda only=None: signers.search(race(seats, moves), epochs, how_many)


def sealed(game, *plays):
    def search(only=None):
        done = rounds.Search(game(), {name: PLAYS[name] for name in plays}, only).run()
        assert done.results, "no round was ever finished"
        assert done.played == set(plays), "the rules refuse a play everywhere"
        return done.states

    return search


QUICK = {
    "2 seats, 4 moves, 4 epochs": honest(2, "a b a1 b1", 4),
    "3 seats, 2 rivals, 1 epoch": honest(3, "a b", 1),
    "3 seats, a removal and its rival, 1 epoch": honest(3, "a x", 1),
    "3 seats, one run twice, 1 epoch": honest(3, "a b", 1, twice=0),
    "2 cheats, 2 epochs": cheats(2, "a b", 2),
    "1 cheat among 3, 3 epochs": cheats(3, "a b", 3, 1),
    "an auction and a fine": sealed(rounds.auction, "fine Ben"),
    "an auction and an excuse": sealed(rounds.auction, "excuse Cy"),
    "an auction and a challenge": sealed(rounds.auction, "reopen"),
    "a roll and a withdrawal": sealed(rounds.roll, "agree", "withdraw"),
    "a roll and an excuse": sealed(rounds.roll, "agree", "excuse Ann"),
}
DEEP = {
    "3 seats, 2 rivals, 2 epochs": honest(3, "a b", 2),
    "3 seats, a removal and its rival, 2 epochs": honest(3, "a x", 2),
    "3 seats, a removal, a move after it and a rival, 1 epoch": honest(3, "a x x1", 1),
    "4 seats, 2 rivals, 1 epoch": honest(4, "a b", 1),
    "3 cheats, 2 epochs": cheats(3, "a b", 2),
    "an auction, a fine and an excuse": sealed(rounds.auction, "fine Ben", "excuse Cy"),
    "an auction, a challenge and an excuse": sealed(rounds.auction, "reopen", "excuse Cy"),
    "a roll, a withdrawal and an excuse": sealed(rounds.roll, "agree", "withdraw", "excuse Ann"),
}
