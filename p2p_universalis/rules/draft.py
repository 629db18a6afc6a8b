"""A move in the making: a private working state, with the events and payments so far."""

from bisect import insort
from typing import Any

from msgspec.structs import replace
from rpds import HashTrieMap, HashTrieSet

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Kind, Tagged
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import IDS_PER_MOVE
from p2p_universalis.rules.lookup import acting_framer, funds, label
from p2p_universalis.rules.prices import Price
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import MoveRule
from p2p_universalis.rules.state import Purse, State, Transfer
from p2p_universalis.rules.text import fold
from p2p_universalis.rules.world import Component, Fact, FactKind, Scene

FREE = Price()


class Draft:
    """Raising `Refused` throws the draft away, so a handler may refuse at any point."""

    def __init__(self, state: State, move: int, *, replaying: bool = False) -> None:
        self.state = state
        self.move = move
        self.replaying = replaying  # a statement is played again: no turns, no coins
        self.events: list[ev.Event] = []
        self.transfers: list[Transfer] = []
        self.price = FREE
        self.cost = 0  # charged for the bank, paid yet or not
        self.house_rule: RuleKey | None = None
        self.made: dict[int, int] = {}  # `made_by(part)` -> id
        self.old_components: dict[int, Component | None] = {}
        self.old_facts: dict[int, Fact | None] = {}
        self._due = 0
        self._due_to_each = 0
        self._charged_for = (ev.Why.SENTENCE, "T4")
        self._ids = int(move == 0)  # no fact has the id 0

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def emit(self, event: ev.Event) -> None:
        self.events.append(event)

    def rule_for(self, action: Tagged) -> MoveRule:
        """How this game's own version of the rules plays an action or a motion."""
        found = self.state.ruleset.moves.get(type(action))
        if found is None:
            raise self.later_rules()
        return found

    def later_rules(self) -> Refused:
        return Refused(Reason.LATER_RULES, "T1", number=self.state.ruleset.version)

    # Players.

    def name(self, seat: int | None) -> str:
        return "" if seat is None else self.state.players[seat].name

    def who(self, seat: int) -> ev.Who:
        return ev.Who(seat, self.state.players[seat].name)

    def whom(self, seats: tuple[int, ...]) -> tuple[ev.Who, ...]:
        return tuple([self.who(seat) for seat in seats])

    def set_player(self, seat: int, **changes: Any) -> None:
        players = list(self.state.players)
        players[seat] = replace(players[seat], **changes)
        self.set(players=tuple(players))

    def check_seated(self, seat: int, rule: str) -> None:
        if seat not in self.state.order:
            raise Refused(Reason.NO_SUCH_PLAYER, rule)

    def check_turn(self, seat: int, rule: str) -> None:
        if (turn := self.state.turn) != seat:
            raise Refused(Reason.NOT_YOUR_TURN, rule, player=self.name(turn))

    def wrong_phase(self, rule: str) -> Refused:
        return Refused(Reason.WRONG_PHASE, rule, text=self.state.phase.value)

    def unless(self, key: RuleKey, refused: Refused) -> Refused:
        """Name the house rule that could lift a refusal, if this game's rules have it."""
        if key in self.state.ruleset.house_rules:
            refused.refusal = replace(refused.refusal, lifted_by=key)
        return refused

    # The world.

    @property
    def scene(self) -> Scene:
        assert self.state.scene
        return self.state.scene

    def set_scene(self, **changes: Any) -> None:
        self.set(scene=replace(self.scene, **changes))

    def component(self, reference: int, rule: str) -> Component:
        found = self.state.components.get(self.made.get(reference, reference))
        if found is None:
            raise Refused(Reason.NO_SUCH_COMPONENT, rule)
        return found

    def fact(self, reference: int, rule: str) -> Fact:
        found = self.state.facts.get(reference)
        if found is None or found.removed is not None:
            raise Refused(Reason.NO_SUCH_FACT, rule)
        return found

    def thing(self, component: Component) -> ev.Thing:
        return ev.Thing(component.id, label(self.state, component), component.kind)

    def refuse(
        self, reason: Reason, rule: str, component: Component, player: int | None = None
    ) -> Refused:
        return Refused(reason, rule, text=label(self.state, component), player=self.name(player))

    @property
    def next_id(self) -> int:
        return self.move * IDS_PER_MOVE + self._ids

    def new_fact(
        self, seat: int, kind: FactKind, text: str, about: tuple[int, ...] = (), **more: Any
    ) -> Fact:
        fact = Fact(self.next_id, kind, text, seat, self.state.scene_number, about, **more)
        self._ids += 1
        self.put_fact(fact.id, fact)
        return fact

    def put_fact(self, key: int, fact: Fact | None) -> None:
        facts = self.state.facts
        self.old_facts.setdefault(key, facts.get(key))
        kind = fact.kind if fact is not None and fact.removed is None else None
        self.set(
            facts=facts.put(key, fact),
            world_facts=_mark(self.state.world_facts, key, kind is FactKind.WORLD),
            secrets=_mark(self.state.secrets, key, kind is FactKind.SECRET),
        )

    def change(self, component: Component, **changes: Any) -> Component:
        changed = replace(component, **changes)
        self.put_component(component.id, changed)
        return changed

    def put_component(self, key: int, new: Component | None) -> None:
        state = self.state
        old = state.components.get(key)
        self.old_components.setdefault(key, old)
        self.set(
            components=state.components.put(key, new),
            roles=_refile(state.roles, key, old.role if old else None, new.role if new else None),
            names=_refile(state.names, key, old.name if old else None, new.name if new else None),
            eliminated=_mark(state.eliminated, key, bool(new and new.eliminated)),
            templates=_mark(state.templates, key, bool(new and new.is_template)),
            places=_mark(state.places, key, bool(new and new.kind is Kind.PLACE)),
        )

    # Coins.

    def charge(self, amount: int, why: ev.Why, rule: str, *, to_each: int = 0) -> None:
        """Add to the bill that `pay` settles."""
        self.cost += amount
        self._due += amount
        self._due_to_each += to_each
        self._charged_for = (why, rule)

    def pay(self, seat: int) -> None:
        """Settle the bill: from winnings alone (X13), or from the budget first (S2)."""
        due, to_each, self._due, self._due_to_each = self._due, self._due_to_each, 0, 0
        if self.replaying or not (due or to_each):
            return
        state, (why, rule) = self.state, self._charged_for
        bills: list[tuple[int | None, int]] = [(None, due)]
        if to_each:
            bills += [(other, to_each) for other in state.order if other != seat]
        total = sum(amount for _, amount in bills)
        in_outcome = bool(state.outcome) and state.outcome[0] == seat
        self.check_funds(seat, total, funds(state, seat), "X13" if in_outcome else rule)
        budget = min(total, state.budget) if not in_outcome and acting_framer(state) == seat else 0
        self.price = Price(0, 0, total) if in_outcome else Price(total - budget, budget)
        purse = Purse.WINNINGS if in_outcome else Purse.COINS
        for payee, amount in bills:
            if budget:
                amount -= self.transfer(self.scene.framer, payee, amount, why, source=Purse.BUDGET)
            self.transfer(seat, payee, amount, why, source=purse)

    def check_funds(self, seat: int, amount: int, available: int, rule: str) -> None:
        for debt in self.state.debts:
            if debt.seat == seat and amount:
                raise Refused(Reason.IN_DEBT, "S1", number=debt.scene)
        if amount > available:
            raise Refused(Reason.CANNOT_AFFORD, rule, number=amount, limit=available)

    def transfer(
        self,
        payer: int | None,
        payee: int | None,
        amount: int,
        why: ev.Why,
        *,
        source: Purse = Purse.COINS,
        target: Purse = Purse.COINS,
    ) -> int:
        """Move what the payer has of `amount` (T7), and tell how much that was."""
        if payee is not None and target is not Purse.BUDGET and self.state.players[payee].left:
            payee = None
        if payer is not None:
            amount = min(amount, self._balance(payer, source))
        if amount <= 0 or (payer is None and payee is None):
            return 0
        self.transfers.append(Transfer(payer, source, payee, target, amount))
        if payer is not None:
            self._book(payer, source, -amount, why, payee)
        if payee is not None:
            self._book(payee, target, amount, why, payer)
        return amount

    def reverse(self, transfers: tuple[Transfer, ...], why: ev.Why) -> None:
        for each in reversed(transfers):
            source, target = (
                # Winnings that have been pocketed are coins now.
                Purse.COINS if purse is Purse.WINNINGS and seat not in self.state.outcome else purse
                for seat, purse in ((each.payee, each.target), (each.payer, each.source))
            )
            self.transfer(each.payee, each.payer, each.amount, why, source=source, target=target)

    def lose_budget(self) -> None:
        if budget := self.state.budget:
            self.transfer(self.scene.framer, None, budget, ev.Why.BUDGET_LOST, source=Purse.BUDGET)

    def _balance(self, seat: int, purse: Purse) -> int:
        if purse is Purse.BUDGET:
            return self.state.budget
        player = self.state.players[seat]
        return player.coins if purse is Purse.COINS else player.winnings

    def _book(self, seat: int, purse: Purse, amount: int, why: ev.Why, other: int | None) -> None:
        balance = self._balance(seat, purse) + amount
        if purse is Purse.BUDGET:
            self.set(budget=balance)
        elif purse is Purse.COINS:
            self.set_player(seat, coins=balance)
        else:
            self.set_player(seat, winnings=balance)
        other_end = None if other is None else self.who(other)
        self.emit(ev.CoinsMoved(self.who(seat), purse, amount, balance, why, other_end))


def _refile(
    index: "HashTrieMap[str, tuple[int, ...]]", key: int, old: str | None, new: str | None
) -> "HashTrieMap[str, tuple[int, ...]]":
    if old == new:
        return index
    if old is not None:
        rest = tuple([each for each in index[fold(old)] if each != key])
        index = index.insert(fold(old), rest) if rest else index.remove(fold(old))
    if new is not None:
        keys = list(index.get(word := fold(new), ()))
        insort(keys, key)
        index = index.insert(word, tuple(keys))
    return index


def _mark(marked: "HashTrieSet[int]", key: int, wanted: bool) -> "HashTrieSet[int]":
    if wanted == (key in marked):
        return marked
    return marked.insert(key) if wanted else marked.remove(key)
