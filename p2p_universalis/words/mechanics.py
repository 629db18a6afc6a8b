"""The events that are no part of the story: seats, bids, disputes, votes and dice."""

from collections.abc import Iterable

from p2p_universalis.rules import CallFine, Event, Party, Remove, Seat, Side
from p2p_universalis.rules import events as ev
from p2p_universalis.words import dice, motions, purses, terms
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import _, ngettext, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span, one_line

_QUOTED = 60  # characters of a statement that is referred to


def tell(event: Event) -> list[Line]:
    if isinstance(event, ev.BidsRevealed):
        return _bids(event)
    if isinstance(event, ev.DiceRolled):
        return _throw(event)
    if isinstance(event, ev.OutcomeBegan):
        return [_line(dice.payout(each)) for each in event.payouts]
    if text := _detail(event):
        return [_line(text, Layer.DETAIL)]
    text = _seats(event) or _play(event) or _disputes(event) or _votes(event) or _pools(event)
    return [_line(text)]


def _line(text: str, layer: Layer = Layer.MECHANICS) -> Line:
    return Line((Span(one_line(text), Role.MECHANICS),), layer)


def _say(template: str, **fields: object) -> str:
    """Fill a template, with players by name and components by label."""
    return template.format(**{key: _called(value) for key, value in fields.items()})


def _called(value: object) -> str:
    if isinstance(value, tuple):
        return terms.listed(map(_called, value))
    if isinstance(value, ev.Who):
        return value.name
    return value.label if isinstance(value, ev.Thing) else str(value)


def _quoted(texts: Iterable[str]) -> str:
    quote = pgettext("quotation", "“{text}”")
    return ", ".join(quote.format(text=one_line(text, _QUOTED)) for text in texts if text)


def _detail(event: Event) -> str:
    match event:
        case ev.CoinsMoved():
            return f"{event.who.name}: {purses.coin_movement(event)}"
        case ev.TurnBegan():
            return _say(_("The turn goes to {who}."), who=event.who)
        case ev.Passed(skipped=False):
            return _say(_("{who} passes."), who=event.who)
        case ev.BidSealed():
            return _say(_("{who} has sealed a bid."), who=event.who)
        case ev.Framed():
            return _say(_("Scene {number} is framed."), number=event.scene)
        case ev.Voted(yes=True):
            return _say(_("{who} votes yes."), who=event.who)
        case ev.Voted():
            return _say(_("{who} votes no."), who=event.who)
        case ev.FacesEntered():
            return _say(
                _("{who} enters the dice of {owner}: {faces}."),
                who=event.by,
                owner=event.owner,
                faces=" ".join(map(str, event.faces)),
            )
        case ev.RollOpened(sealed=True):
            return _("The dice are being rolled.")
    return ""


def _seats(event: Event) -> str:
    match event:
        case ev.Joined():
            return _say(_("{who} takes a seat."), who=event.who)
        case ev.Left():
            return _say(_("{who} leaves the table."), who=event.who)
        case ev.Arranged():
            return _say(_("The order of turns: {order}."), order=event.order)
        case ev.Excused():
            return _say(_("The table goes on without waiting for {who}."), who=event.who)
        case ev.Returned():
            return _say(_("{who} is back."), who=event.who)
        case ev.Reseated():
            return _say(_("{who} now plays from another computer."), who=event.who)
        case ev.Branched():
            return _say(
                _("{who} branches the game. Playing on: {kept}."), who=event.by, kept=event.kept
            )
    return ""


def _play(event: Event) -> str:
    match event:
        case ev.Passed():
            return _say(_("{who} is away, and is skipped."), who=event.who)
        case ev.Interrupted():
            return _say(_("{who} interrupts {narrator}."), who=event.by, narrator=event.narrator)
        case ev.BiddingOpened():
            return _say(_("Bidding opens for scene {number}."), number=event.scene)
        case ev.Disclosed():
            if event.would_have_won:
                template = _(
                    "{who} opens the withheld bid for scene {number}: {coins}. It would have "
                    "won, so it is paid."
                )
            else:
                template = _(
                    "{who} opens the withheld bid for scene {number}: {coins}. It would have "
                    "lost, so it costs nothing."
                )
            return _say(
                template, who=event.who, number=event.scene, coins=terms.coins(event.amount)
            )
        case ev.Forgiven():
            return _say(_("{who} is forgiven, and can spend again."), who=event.who)
        case ev.SceneEnded(faded=True):
            return _say(
                _("{who} fades scene {number}: nobody can go back to it."),
                who=event.by,
                number=event.scene,
            )
        case ev.SceneEnded():
            return _say(_("{who} ends scene {number}."), who=event.by, number=event.scene)
        case ev.ControlTaken(adjusted=True):
            return _say(_("Control of {thing} goes to {who}."), who=event.by, thing=event.thing)
        case ev.ControlTaken():
            return _say(
                _("{who} takes control of {thing} from {previous}."),
                who=event.by,
                thing=event.thing,
                previous=event.previous,
            )
        case ev.Claimed():
            return _say(_("{who} claims {thing}."), who=event.by, thing=event.thing)
    return ""


def _bids(event: ev.BidsRevealed) -> list[Line]:
    bids = ", ".join(f"{who.name} {amount}" for who, amount in event.bids)
    if event.tie:
        template = _("Bids: {bids}. The tie goes to {who}, who frames with a budget of {budget}.")
    else:
        template = _("Bids: {bids}. {who} frames with a budget of {budget}.")
    texts = [_say(template, bids=bids, who=event.framer, budget=event.budget)]
    withheld = _(
        "{who} has not opened a sealed bid, and cannot spend until it is opened or forgiven."
    )
    texts += [_say(withheld, who=who) for who in event.withheld]
    void = _("The bid of {who} could not win: it was too high to pay, or its bidder was away.")
    texts += [_say(void, who=who) for who in event.void]
    heading = _say(pgettext("heading", "Scene {number}"), number=event.scene)
    return [Line((Span(heading, Role.HEADING),), Layer.STORY), *map(_line, texts)]


def _disputes(event: Event) -> str:
    match event:
        case ev.Challenged():
            return _say(
                _("{who} challenges {author} over {statement}: {reason}"),
                who=event.by,
                author=event.author,
                statement=_quoted([worded(event.text, event.is_rule)]) or f"#{event.move}",
                reason=event.reason,
            )
        case ev.Escalated():
            return _say(
                _("{who} takes it to coins. Staking in turn: {order}."),
                who=event.by,
                order=event.order,
            )
        case ev.Staked():
            if event.party is Party.CHALLENGER:
                template = _("{who} backs the challenger: {coins}.")
            else:
                template = _("{who} backs the author: {coins}.")
            if event.fact:
                template += " " + _("The fact {fact} doubles that side.")
            fact = _quoted([worded(event.fact, event.is_rule)])
            return _say(template, who=event.by, coins=terms.coins(event.amount), fact=fact)
        case ev.ChallengeEnded():
            template = {
                ev.Ending.CONCEDED: _("{author} concedes."),
                ev.Ending.WITHDRAWN: _("{challenger} withdraws the challenge."),
                ev.Ending.UPHELD: _("{challenger} wins the challenge, {attack} to {defence}."),
                ev.Ending.REJECTED: _("The move of {author} stands, {defence} to {attack}."),
            }[event.ending]
            return _say(
                template,
                author=event.author,
                challenger=event.challenger,
                attack=event.challenger_weight,
                defence=event.author_weight,
            )
        case ev.Struck():
            texts = map(worded, event.texts[:5], (move in event.rules for move in event.moves))
            what = _quoted(texts) or ", ".join(f"#{move}" for move in event.moves[:5])
            what += "…" * (len(event.moves) > 5)
            if event.undone_by:
                return _say(_("{who} takes back {what}."), who=event.undone_by, what=what)
            return _say(_("Struck, and the price returned: {what}."), what=what)
        case ev.Reinstated():
            count = len(event.moves)
            return _say(
                ngettext(
                    "{count} struck move stands again.", "{count} struck moves stand again.", count
                ),
                count=count,
            )
    return ""


def _votes(event: Event) -> str:
    match event:
        case ev.FineQueued():
            return _say(
                _("{who} calls for a fine on {accused} ({reason}). It will be heard next."),
                who=event.by,
                accused=event.accused,
                reason=event.reason,
            )
        case ev.VoteOpened(motion=Seat(name, key)) if key:  # Only a newcomer's request has a key.
            return _say(_("{who} asks for a seat."), who=name)
        case ev.VoteOpened(motion=Remove(seat)) if seat == event.by.seat:
            return _say(_("{who} asks to leave the table for good."), who=event.by)
        case ev.VoteOpened():
            template = _("{who} proposes to {motion}.")
            if isinstance(event.motion, CallFine):
                template += " " + _("Everyone votes.")
            elif event.unanimous:
                template += " " + _("All must agree.")
            return _say(template, who=event.by, motion=_motion(event))
        case ev.VoteClosed():
            template = {
                ev.Result.CARRIED: _("Carried: {motion}."),
                ev.Result.DEFEATED: _("Defeated: {motion}."),
                ev.Result.WITHDRAWN: _("Withdrawn: {motion}."),
                ev.Result.LAPSED: _("No longer in question: {motion}."),
            }[event.result]
            return _say(template, motion=_motion(event))
        case ev.FineDecided():
            if event.payer is None:
                template = _("The vote is tied, {yes} to {no}: nobody is fined.")
            elif event.payer == event.accused:
                template = _("{yes} for, {no} against: {who} is fined {coins}.")
            else:
                template = _("{yes} for, {no} against: the fine backfires, and {who} pays {coins}.")
            return _say(
                template,
                yes=len(event.yes),
                no=len(event.no),
                who=event.payer,
                coins=terms.coins(event.amount),
            )
    return ""


def _motion(event: ev.VoteOpened | ev.VoteClosed) -> str:
    names = (who.name for who in event.players)
    return motions.phrase(event.motion, names, worded(event.text, event.is_rule))


def _pools(event: Event) -> str:
    match event:
        case ev.ComplicationStarted():
            if event.obstacle:
                template = _("{who} raises an obstacle against {targets}.")
            elif event.source:
                template = _("{who} starts a complication: {source} against {targets}.")
            else:
                template = _("{who} starts a complication against {targets}.")
            return _say(template, who=event.by, source=event.source, targets=event.targets)
        case ev.SideJoined(side=Side.INITIATORS):
            return _say(_("{who} sides with the initiators."), who=event.who)
        case ev.SideJoined():
            return _say(_("{who} sides with the targets."), who=event.who)
        case ev.PoolChanged():
            text, label = (
                worded(event.text, event.is_rule),
                event.thing.label if event.thing else "",
            )
            cause = dice.cause(event.origin, text, label, event.why)
            change = ("+" if event.count > 0 else "-") + terms.dice(abs(event.count))
            by = f"{event.by.name}: " if event.by and event.by != event.owner else ""
            return by + _say(
                _("{change} for {owner}, who has {size}: {cause}"),
                change=change,
                owner=event.owner,
                size=event.size,
                cause=cause,
            )
        case ev.RollOpened():
            return _("Roll your ten-sided dice and type the faces.")
        case ev.ComplicationEnded(lapsed=True):
            return _("The complication lapses: no roll, no coins.")
        case ev.ComplicationEnded():
            return _("The complication is over.")
    raise TypeError(event)


def _throw(event: ev.DiceRolled) -> list[Line]:
    lines = []
    for hand in event.hands:
        head = Span(f"{one_line(hand.who.name)} ({terms.side_name(hand.side)}): ", Role.MECHANICS)
        tail = Span(f" — {dice.successes(hand.successes)}", Role.MECHANICS)
        lines.append(Line((head, *dice.faces(hand.faces), tail), Layer.MECHANICS))
    if event.forfeit:
        template = _("{who} withholds the roll, so the {side} win.")
    elif event.winner is None:
        template = _(
            "A tie, {ours} to {theirs}. The higher sum of successes gains a die, and all roll "
            "again."
        )
    else:
        template = _("The {side} win, {ours} to {theirs} in successes.")
    side = event.winner or Side.INITIATORS
    ours, theirs = (
        sum(hand.successes for hand in event.hands if hand.side is each)
        for each in (side, side.other)
    )
    verdict = _say(
        template, who=event.forfeit, side=terms.side_name(side), ours=ours, theirs=theirs
    )
    return [*lines, _line(verdict)]
