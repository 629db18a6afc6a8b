"""What the argument of each command means."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import keywords, references
from p2p_universalis.commands.house import read_rule
from p2p_universalis.commands.keywords import keyword
from p2p_universalis.commands.reader import (
    Reader,
    cut,
    hexadecimal,
    maybe_cut,
    number,
    required,
    with_why,
    word,
)
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Action, Component, Fact, FactKind, Kind, Propose, fold
from p2p_universalis.rules.world import TRAIT_KINDS

PLAIN: dict[str, Action] = {
    "start": rules.Start(),
    "pass": rules.Pass(),
    "interrupt": rules.Interrupt(),
    "undo": rules.Undo(),
    "continue": rules.Continue(),
    "end": rules.EndScene(),
    "fade": rules.EndScene(fade=True),
    "finish": Propose(rules.Finish()),
    "concede": rules.Concede(),
    "withdraw": rules.Withdraw(),
    "escalate": rules.Escalate(),
    "resolve": Propose(rules.Resolve()),
    "agree": rules.Vote(True),
    "object": rules.Vote(False),
    "calloff": Propose(rules.CallOff()),
    "return": rules.Return(),
}
"""The commands that take no argument."""

REPEALABLE = (FactKind.TENET, FactKind.RULE, FactKind.WORLD)


def read(name: str, reader: Reader, text: str) -> Action:
    """The action of a command with this argument."""
    if name not in PLAIN:
        return _READERS[name](reader, text)
    if text:
        raise Misread(Slip.USAGE)
    return PLAIN[name]


def _place(reader: Reader, text: str) -> Action:
    state = reader.state
    found = references.meanings(state, required(text))
    # A character of the same role does not hide a place.
    found += [state.components[each] for each in rules.by_role(state, text)]
    places = [each for each in found if each.kind is Kind.PLACE and not each.is_template]
    named = [each for each in places if each.name and fold(each.name) == fold(text)]
    oldest = [each for each in places if each not in named][:1]
    if places:
        distinct = {each.id: each for each in named + oldest}
        return rules.Enter(references.only(state, text, list(distinct.values())).id)
    if (parts := references.numbered(text)) and rules.by_role(state, parts[0]):
        raise Misread(Slip.UNKNOWN_COMPONENT, text)
    return rules.Create(Kind.PLACE, text)


def _time(reader: Reader, text: str) -> Action:
    when, rest = word(text)
    return rules.SetTime(rules.When(keyword(when.rstrip(","), rules.When)), rest)


def _new(reader: Reader, text: str) -> rules.Create:
    kind, role = word(text)
    return rules.Create(Kind(keyword(kind, Kind)), required(role))


def _template(reader: Reader, text: str) -> rules.Create:
    return replace(_new(reader, text), template=True)


def _instance(reader: Reader, text: str) -> rules.Instantiate:
    return rules.Instantiate(*with_why(text, reader.component))


def _offstage(reader: Reader, text: str) -> Action:
    head, rest = word(text)
    match keyword(head, (*Kind, "instance", "template")):
        case "instance":
            return replace(_instance(reader, rest), off_stage=True)
        case "template":
            return replace(_template(reader, rest), off_stage=True)
    return replace(_new(reader, text), off_stage=True)


def _on_trait(reader: Reader, text: str, read_rest: Callable[[Component, str], Action]) -> Action:
    """`X: …`, where the rest is read among the traits of X."""
    subject = reader.state.components.get(reader.subject or 0)
    if subject and ":" not in text:
        return read_rest(subject, text)
    return read_rest(*cut(text, ":", reader.existing, required))


def _untrait(reader: Reader, text: str) -> Action:
    complication = reader.state.complication
    settled = {each.fact for each in complication.settled} if complication else set()

    def remove(component: Component, rest: str) -> Action:
        # Of equal traits (P1) the latest goes, unless the outcome has settled it (X12).
        traits = sorted(component.traits, key=lambda trait: (trait.id in settled, -trait.id))
        return rules.RemoveTrait(component.id, references.trait(rest, traits).id)

    return _on_trait(reader, text, remove)


def _draw_trait(reader: Reader, text: str, *, harmful: bool) -> Action:
    drawn = reader.state.complication.drawn if reader.state.complication else ()

    def draw(component: Component, rest: str) -> Action:
        traits = rules.drawable_traits(reader.state, component)
        unused_first = sorted(traits, key=lambda trait: (component.id, trait.id) in drawn)
        trait, opponent, why = _aimed(
            reader,
            rest,
            "for" if harmful else "vs",
            lambda each: references.trait(each, unused_first).id,
        )
        return rules.Draw(component.id, trait, harmful, opponent, why)

    return _on_trait(reader, text, draw)


def _aimed(
    reader: Reader, text: str, mark: str, read_head: Callable[[str], int]
) -> tuple[int, int | None, str]:
    """`HEAD [vs PLAYER][: WHY]`."""
    (head, opponent), why = with_why(
        text, lambda part: maybe_cut(part, mark, read_head, reader.player)
    )
    return head, opponent, why


def _draw_fact(reader: Reader, text: str) -> Action:
    drawn = reader.state.complication.drawn if reader.state.complication else ()

    def suits(fact: Fact) -> bool:
        return fact.kind not in TRAIT_KINDS and (0, fact.id) not in drawn

    return rules.DrawFact(
        *_aimed(reader, text, "vs", lambda each: references.fact(reader.state, each, suits).id)
    )


def _event_about(reader: Reader, text: str) -> Action:
    about, event = cut(text, ":", reader.components, required)
    return rules.AddEvent(event, about)


def _eliminate(reader: Reader, text: str) -> Action:
    component, told = with_why(text, reader.component)
    pieces = re.findall(r"(?:\\[\\;]|[^;])+", told)
    facts = (re.sub(r"\\([\\;])", r"\1", piece).strip() for piece in pieces)
    return rules.Eliminate(component, tuple(filter(None, facts)))


def _repeal(reader: Reader, text: str) -> Action:
    state = reader.state
    # A house rule may be named in Russian, and then it is the one in force.
    if key := keywords.find(text, rules.RuleKey):
        for each in reversed(state.tenets):
            if (rule := state.facts[each].rule) and rule.key == key:
                return rules.Repeal(each)
    return rules.Repeal(references.fact(state, text, lambda fact: fact.kind in REPEALABLE).id)


def _contest(reader: Reader, text: str) -> Action:
    move, reason = cut(text, ":", partial(references.move, reader.state), required)
    return rules.Challenge(reason, move)


def _back(reader: Reader, text: str) -> Action:
    state = reader.state
    head, rest = word(text)
    party = rules.Party(keyword(head, rules.Party))

    def suits(fact: Fact) -> bool:
        dispute = state.challenge
        return not dispute or (fact.move != dispute.move and fact.id not in dispute.disallowed)

    cited = maybe_cut(rest, "citing", number, lambda each: references.fact(state, each, suits).id)
    return rules.Stake(party, *cited)


def _disallow(reader: Reader, text: str) -> Action:
    state = reader.state
    dispute = state.challenge or (state.ruling.dispute if state.ruling else None)
    cited = {stake.fact for stake in dispute.stakes} if dispute else set()
    return Propose(rules.Disallow(references.fact(state, text, lambda fact: fact.id in cited).id))


def _conflict(reader: Reader, text: str) -> Action:
    source, targets = cut(
        text, "vs", lambda each: reader.component(each) if each else None, reader.components
    )
    return rules.Conflict(targets, source)


def _obstacle(reader: Reader, text: str) -> Action:
    dice, rest = cut(text, "vs", number, str)
    targets, why = with_why(rest, reader.components)
    return rules.Obstacle(targets, dice, why)


def _roll(reader: Reader, text: str) -> Action:
    def faces(part: str) -> tuple[int, ...]:
        return tuple(map(number, required(part).replace(",", " ").split()))

    return rules.Roll(*maybe_cut(text, "for", faces, reader.player))


def _adjust(reader: Reader, text: str) -> Action:
    def coins(part: str) -> tuple[int, int]:
        name, _space, amount = part.rpartition(" ")
        return reader.player(name), number(amount)

    def control(part: str) -> tuple[int, int]:
        return cut(part, "to", reader.component, reader.player)

    head, rest = word(text)
    match keyword(head, ("coins", "control", "turn")):
        case "coins":
            (seat, amount), why = with_why(rest, coins)
            return Propose(rules.AdjustCoins(seat, abs(amount), amount < 0, why))
        case "control":
            (component, seat), why = with_why(rest, control)
            return Propose(rules.AdjustControl(component, seat, why))
    return Propose(rules.AdjustTurn(*with_why(rest, reader.player)))


def _arrange(reader: Reader, text: str) -> Action:
    state = reader.state
    if keywords.find(text, ("alphabetical",)):
        return rules.Arrange(
            tuple(sorted(state.order, key=lambda seat: fold(state.players[seat].name)))
        )
    return rules.Arrange(reader.players(text))


def _newcomer(text: str) -> tuple[str, bytes]:
    name, colon, key = text.rpartition(":")
    return (required(name.strip()), hexadecimal(key)) if colon else (required(text), b"")


def _disclose(reader: Reader, text: str) -> Action:
    scene, rest = word(text)
    amount, salt = word(rest)
    return rules.Disclose(number(scene), number(amount), hexadecimal(salt))


def _leave(reader: Reader, text: str) -> Action:
    if text:
        raise Misread(Slip.USAGE)
    return Propose(rules.Remove(reader.seat))


_READERS: dict[str, Callable[[Reader, str], Action]] = {
    "speak": lambda reader, text: rules.Dialogue(*reader.about(text)),
    "tenet": lambda reader, text: rules.Tenet(required(text)),
    "rule": lambda reader, text: read_rule(text),
    "repeal": _repeal,
    "claim": lambda reader, text: rules.Claim(reader.component(text)),
    "bid": lambda reader, text: rules.Bid(number(text)),
    "place": _place,
    "time": _time,
    "resume": lambda reader, text: rules.Resume(number(text)),
    "character": lambda reader, text: rules.Create(Kind.CHARACTER, required(text)),
    "prop": lambda reader, text: rules.Create(Kind.PROP, required(text)),
    "new": _new,
    "offstage": _offstage,
    "template": _template,
    "instance": _instance,
    "enter": lambda reader, text: rules.Enter(reader.component(text)),
    "exit": lambda reader, text: rules.Exit(reader.component(text)),
    "take": lambda reader, text: rules.Take(reader.component(text)),
    "name": lambda reader, text: rules.Name(*reader.about(text)),
    "trait": lambda reader, text: rules.AddTrait(*reader.about(text)),
    "flaw": lambda reader, text: rules.AddTrait(*reader.about(text), harmful=True),
    "untrait": _untrait,
    "event": lambda reader, text: rules.AddEvent(required(text)),
    "about": _event_about,
    "fact": lambda reader, text: rules.AddFact(required(text)),
    "eliminate": _eliminate,
    "restore": lambda reader, text: rules.Restore(reader.component(text)),
    "challenge": lambda reader, text: rules.Challenge(required(text)),
    "contest": _contest,
    "back": _back,
    "disallow": _disallow,
    "fine": lambda reader, text: rules.CallFine(*cut(text, ":", reader.player, required)),
    "vote": lambda reader, text: rules.Vote(keyword(text, ("yes", "no")) == "yes"),
    "conflict": _conflict,
    "obstacle": _obstacle,
    "side": lambda reader, text: rules.JoinSide(rules.Side(keyword(text, rules.Side))),
    "boost": partial(_draw_trait, harmful=False),
    "hinder": partial(_draw_trait, harmful=True),
    "draw": _draw_fact,
    "dice": lambda reader, text: rules.BuyDice(*_aimed(reader, text, "vs", number)),
    "roll": _roll,
    "adjust": _adjust,
    "excuse": lambda reader, text: Propose(rules.Excuse(reader.players(text))),
    "disclose": _disclose,
    "forgive": lambda reader, text: Propose(rules.Forgive(reader.player(text))),
    "seat": lambda reader, text: Propose(rules.Seat(*_newcomer(text))),
    "reseat": lambda reader, text: Propose(
        rules.Reseat(*cut(text, ":", reader.player, hexadecimal))
    ),
    "remove": lambda reader, text: Propose(rules.Remove(reader.player(text))),
    "leave": _leave,
    "admit": lambda reader, text: rules.Admit(*_newcomer(text)),
    "dismiss": lambda reader, text: rules.Dismiss(reader.player(text)),
    "arrange": _arrange,
}
