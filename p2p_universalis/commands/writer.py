"""From an action to the line that a player would type for it."""

import re
from itertools import product

from p2p_universalis import rules
from p2p_universalis.commands import grammar, prose, references
from p2p_universalis.commands.house import write_rule
from p2p_universalis.commands.keywords import shown
from p2p_universalis.commands.parser import parse, players, split_command
from p2p_universalis.commands.reader import Reader
from p2p_universalis.commands.vocabulary import BY_NAME
from p2p_universalis.rules import Action, Kind, State

_PLAIN = {action: name for name, action in grammar.PLAIN.items()}


def write(action: Action, state: State) -> str:
    """The line that `parse` turns back into this action, in the player's language.

    Things go by their names where that is exact, and else by id. An action with no such line
    (untidy text, or something that this state lacks) gets the most readable one.
    """
    lines: list[str] = []
    for by_id, explicit in product((False, True), repeat=2):
        line = _Writer(state, by_id, explicit).line(action)
        if line not in lines and _means(line, state, action):
            return line
        lines.append(line)
    return lines[0]


def _means(line: str, state: State, action: Action) -> bool:
    if isinstance(action, rules.Branch):  # which front ends serve, given the players
        return players(line.partition(" ")[2], state) == action.keep
    return parse(line, state, state.host) == action


def _escape(text: str, marks: str) -> str:
    return re.sub(rf"[\\{marks}]", r"\\\g<0>", text)


def _why(why: str) -> str:
    return f": {why}" if why else ""


class _Writer:
    def __init__(self, state: State, by_id: bool, explicit: bool) -> None:
        self.state = state
        self.by_id = by_id
        self.explicit = explicit  # leave nothing to the reader's defaults
        self.reader = Reader(state, state.host)

    def line(self, action: Action) -> str:
        if isinstance(action, rules.Colour | rules.Sentence):
            text = self.prose(action)
            if text.startswith("/") and "\n" not in text:
                return f"/{text}"
            return f"{BY_NAME['colour'].shown} {text}" if split_command(text) else text
        name, argument = self.command(action)
        return f"{BY_NAME[name].shown} {argument}".strip()

    def prose(self, action: rules.Colour | rules.Sentence) -> str:
        def plain(text: str) -> str:
            return text.replace("(/", "(//") if self.explicit else text

        line, position = "", 0
        for index, part in enumerate(action.parts if isinstance(action, rules.Sentence) else ()):
            start = max(part.start, position)
            line += plain(action.text[position:start])
            position = max(part.end, start)
            words = action.text[start:position]
            name, argument = self.command(part.purchase)
            inside = _escape(argument, "()=")
            if self.explicit or not self.reads_as(part.purchase, argument, words):
                inside += f" = {_escape(words, '()=')}"
            line += f"({BY_NAME[name].shown} {inside})"
            prose.remember(self.reader, part.purchase, index)
        return line + plain(action.text[position:])

    def reads_as(self, purchase: rules.Purchase, argument: str, words: str) -> bool:
        if isinstance(purchase, rules.RemoveTrait) and purchase.trait not in self.state.facts:
            return False
        return prose.own_words(self.reader, purchase, argument) == words

    def thing(self, component: int) -> str:
        if not self.by_id:
            if found := self.state.components.get(component):
                return references.reference(self.state, found)
            for called, made in reversed(self.reader.called.items()):
                if made == component:
                    return called
        return f"#{component}"

    def things(self, components: tuple[int, ...]) -> str:
        return ", ".join(map(self.thing, components))

    def about(self, component: int, text: str) -> str:
        if component == self.reader.subject and ":" not in text:
            return text
        return f"{self.thing(component)}: {text}"

    def fact(self, fact: int) -> str:
        found = None if self.by_id else self.state.facts.get(fact)
        return found.text if found else f"#{fact}"

    def player(self, seat: int) -> str:
        known = not self.by_id and 0 <= seat < len(self.state.players)
        return self.state.players[seat].name if known else f"#{seat}"

    def players(self, seats: tuple[int, ...]) -> str:
        return ", ".join(map(self.player, seats))

    def aimed(self, head: object, mark: str, seat: int | None, why: str = "") -> str:
        aim = "" if seat is None else f" {shown(mark)} {self.player(seat)}"
        return f"{head}{aim}{_why(why)}"

    def command(self, action: Action) -> tuple[str, str]:
        """The name of the command, and its argument."""
        if isinstance(action, rules.Vote):
            return "vote", shown("yes" if action.yes else "no")
        if action in _PLAIN:
            return _PLAIN[action], ""
        if isinstance(action, rules.Propose):
            return self.motion(action.motion)
        if isinstance(action, rules.Purchase):
            return self.purchase(action)
        match action:
            case rules.Dialogue(component, text):
                return "speak", self.about(component, text)
            case rules.SetRule():
                return "rule", write_rule(action)
            case rules.Repeal(fact):
                return "repeal", self.fact(fact)
            case rules.Claim(component):
                return "claim", self.thing(component)
            case rules.Bid(amount):
                return "bid", str(amount)
            case rules.Resume(scene):
                return "resume", str(scene)
            case rules.Challenge(reason, move):
                return ("challenge", reason) if move is None else ("contest", f"{move}: {reason}")
            case rules.Stake(party, amount, fact):
                citing = "" if fact is None else f" {shown('citing')} {self.fact(fact)}"
                return "back", f"{shown(party)} {amount}{citing}"
            case rules.CallFine(seat, reason):
                return "fine", f"{self.player(seat)}: {reason}"
            case rules.Conflict(targets, source):
                actor = "" if source is None else f"{self.thing(source)} "
                return "conflict", f"{actor}{shown('vs')} {self.things(targets)}"
            case rules.Obstacle(targets, dice, why):
                return "obstacle", f"{dice} {shown('vs')} {self.things(targets)}{_why(why)}"
            case rules.JoinSide(side):
                return "side", shown(side)
            case rules.Draw(component, trait, harmful, opponent, why):
                name, mark = ("hinder", "for") if harmful else ("boost", "vs")
                return name, self.about(
                    component, self.aimed(self.fact(trait), mark, opponent, why)
                )
            case rules.DrawFact(fact, opponent, why):
                return "draw", self.aimed(self.fact(fact), "vs", opponent, why)
            case rules.BuyDice(count, opponent, why):
                return "dice", self.aimed(count, "vs", opponent, why)
            case rules.Roll(faces, owner):
                return "roll", self.aimed(" ".join(map(str, faces)), "for", owner)
            case rules.Admit(name, key):
                return "admit", _newcomer(name, key)
            case rules.Dismiss(seat):
                return "dismiss", self.player(seat)
            case rules.Arrange(order):
                return "arrange", self.players(order)
            case rules.Branch(keep):
                return "branch", self.players(keep)
            case rules.Disclose(scene, amount, salt):
                return "disclose", f"{scene} {amount} {salt.hex()}"
        raise TypeError(action)

    def purchase(self, action: rules.Purchase) -> tuple[str, str]:
        match action:
            case rules.Create(kind, role, off_stage, template):
                what = f"{shown(kind)} {role}"
                if off_stage:
                    return "offstage", f"{shown('template')} {what}" if template else what
                if template:
                    return "template", what
                return ("new", what) if kind is Kind.PLACE and self.explicit else (kind.value, role)
            case rules.Instantiate(source, role, off_stage):
                what = self.thing(source) + _why(role)
                return (
                    ("offstage", f"{shown('instance')} {what}") if off_stage else ("instance", what)
                )
            case rules.Enter(component):
                known = self.state.components.get(component)
                is_place = known and known.kind is Kind.PLACE and not self.explicit
                return "place" if is_place else "enter", self.thing(component)
            case rules.Exit(component):
                return "exit", self.thing(component)
            case rules.Take(component):
                return "take", self.thing(component)
            case rules.Restore(component):
                return "restore", self.thing(component)
            case rules.Name(component, text):
                return "name", self.about(component, text)
            case rules.AddTrait(component, text, harmful):
                return "flaw" if harmful else "trait", self.about(component, text)
            case rules.RemoveTrait(component, trait):
                return "untrait", self.about(component, self.fact(trait))
            case rules.AddEvent(text, about):
                return ("about", f"{self.things(about)}: {text}") if about else ("event", text)
            case rules.AddFact(text):
                return "fact", text
            case rules.Eliminate(component, facts):
                told = "; ".join(_escape(fact, ";") for fact in facts)
                return "eliminate", self.thing(component) + _why(told)
            case rules.SetTime(when, text):
                return "time", f"{shown(when)} {text}".strip()
            case rules.Tenet(text):
                return "tenet", text

    def motion(self, motion: rules.Motion) -> tuple[str, str]:
        match motion:
            case rules.Excuse(seats):
                return "excuse", self.players(seats)
            case rules.Seat(name, key):
                return "seat", _newcomer(name, key)
            case rules.Remove(seat):
                return "remove", self.player(seat)
            case rules.Reseat(seat, key):
                return "reseat", f"{self.player(seat)}: {key.hex()}"
            case rules.Forgive(seat):
                return "forgive", self.player(seat)
            case rules.Disallow(fact):
                return "disallow", self.fact(fact)
            case rules.AdjustCoins(seat, amount, take, why):
                change = f"{'-' if take else '+'}{amount}"
                return "adjust", f"{shown('coins')} {self.player(seat)} {change}{_why(why)}"
            case rules.AdjustControl(component, seat, why):
                return "adjust", self.aimed(
                    f"{shown('control')} {self.thing(component)}", "to", seat, why
                )
            case rules.AdjustTurn(seat, why):
                return "adjust", f"{shown('turn')} {self.player(seat)}{_why(why)}"
        raise TypeError(motion)


def _newcomer(name: str, key: bytes) -> str:
    return f"{name}: {key.hex()}" if key or ":" in name else name
