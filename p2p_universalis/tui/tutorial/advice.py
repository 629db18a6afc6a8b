"""What the coach says. At 80 columns, `why` fits two lines and `do` one."""

from enum import IntEnum, auto
from typing import NamedTuple

from p2p_universalis import rules
from p2p_universalis.bots.companions import gathering, rival
from p2p_universalis.bots.course import LEARNER, OTTO, Course, Skill
from p2p_universalis.rules import OfferKind, Phase
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import offer_name


class Lesson(IntEnum):
    TENETS = auto()
    BID = auto()
    FRAME = auto()
    NARRATE = auto()
    CARDS = auto()
    FACTS = auto()
    PASS = auto()
    CHALLENGE = auto()
    INTERRUPT = auto()
    COMPLICATION = auto()
    OUTCOME = auto()
    END = auto()


class Advice(NamedTuple):
    step: Lesson | None
    why: str
    """What is going on."""
    do: str = ""
    """What to press. Empty while the companions play."""


def advice(course: Course) -> Advice:
    state = course.table.state
    if state.phase is Phase.ENDED:
        over = _("The story is over. “Learn to play” in the lobby starts it afresh.")
        return Advice(None, over, _("To leave the table, press F2."))
    if state.players[LEARNER].excused:
        why = _("You have stepped away. A real table would play on, but Mira and Otto will wait.")
        return Advice(None, why, _menu(OfferKind.RETURN))
    if course.finished:
        free = _("You know all it takes. Play on as you like: F1 explains every phase.")
        return Advice(None, free, _("To leave the table, press F2."))
    match state.phase:
        case Phase.TENETS:
            return _tenets(course)
        case Phase.BIDDING:
            return _bid(course)
        case Phase.VOTE:
            return _vote(state)
        case Phase.CHALLENGE:
            return _dispute(state)
        case Phase.COMPLICATION | Phase.ROLLING:
            return _complication(course)
        case Phase.OUTCOME:
            return _outcome(state)
    if (framer := rules.acting_framer(state)) is not None and framer != LEARNER:
        why = _("{name} won the bid and frames this scene. It will be short; then you bid again.")
        turn = _("Press F5 to pass.") if state.turn == LEARNER else ""
        return Advice(Lesson.BID, why.format(name=state.players[framer].name), turn)
    return _frame(state) if state.phase is Phase.FRAMING else _scene(course)


def _menu(kind: OfferKind) -> str:
    return _("Press F2 and choose “{action}”.").format(action=offer_name(kind))


def _tenets(course: Course) -> Advice:
    state = course.table.state
    if state.turn != LEARNER:
        return Advice(Lesson.TENETS, _("Mira and Otto take their turns. A tenet binds everyone."))
    if Skill.TENET in course.learned:
        why = _("Tenets go round until everyone passes in a row. That is plenty for today.")
        return Advice(Lesson.TENETS, why, _("Press F5 to pass."))
    why = _(
        "You, Mira and Otto will tell one story. First come tenets: ground rules, at 1 coin each."
    )
    return Advice(
        Lesson.TENETS, why, _("Type one, such as “We live on a tiny island”, and press Enter.")
    )


def _bid(course: Course) -> Advice:
    if LEARNER not in course.table.awaited:
        return Advice(
            Lesson.BID, _("Your bid is sealed. All bids are shown once everyone has bid.")
        )
    if course.table.state.scene:
        why = _(
            "A scene has ended, so everyone got coins. The next one is yours if you bid for it."
        )
    else:
        why = _(
            "Scenes are auctioned by secret bid. The winner sets the scene and spends the bid on "
            "it; the others keep their coins."
        )
    amount = min(5, course.table.state.players[LEARNER].coins)
    return Advice(Lesson.BID, why, _("Type {amount} and press Enter.").format(amount=amount))


def _frame(state: rules.State) -> Advice:
    missing = rules.missing_frame(state)
    if "place" in missing:
        why = _("The scene is yours! It needs a place, a time and someone in it.")
        do = _("Press Enter and make up a place, such as “lighthouse”.")
    elif "time" in missing:
        why = _("When does it happen? Now is free; the past and the future cost coins.")
        do = _("Press Enter and choose the time.")
    else:
        why = _("Who is there? You control whoever you bring on stage.")
        do = _("Press Enter and make up a character, such as “hungry keeper”.")
    return Advice(Lesson.FRAME, why, do)


def _scene(course: Course) -> Advice:
    state, learned = course.table.state, course.learned
    if course.wants_challenge and course.stands("speech"):
        tenet = course.said.get("tenet 1")
        if any(state.facts[id].move == tenet for id in state.tenets):
            why = _("A talking seagull? Otto has broken Mira's tenet. Objecting is free.")
        else:
            why = _("A talking seagull? If a move does not fit the story, object. It is free.")
        return Advice(Lesson.CHALLENGE, why, _("Press F8, pick Otto's line, and give a reason."))
    if state.turn == OTTO and "clouds" in course.said and course.wants_interrupt:
        why = _("Otto could go on for hours. For 1 coin you can take the turn from anyone.")
        return Advice(Lesson.INTERRUPT, why, _("Press F6 to interrupt."))
    if state.turn != LEARNER:
        step = Lesson.INTERRUPT if "speech" in course.said else Lesson.PASS
        why = _("The others narrate and pay just as you do. Watch the story and the stage.")
        return Advice(Lesson.END if Skill.ROLL in learned else step, why)
    if Skill.ROLL in learned:
        why = _("You framed this scene, so only you can end it. Then everyone gets more coins.")
        return Advice(Lesson.END, why, _menu(OfferKind.END))
    if Skill.COLOUR not in learned:
        why = _("Now tell the story. Plain narration is colour: it is free, and binds nobody.")
        return Advice(Lesson.NARRATE, why, _("Type a sentence about your scene and press Enter."))
    if lesson := _keeping_the_books(course):
        return lesson
    if (target := rival(state)) is None or course.wants_challenge or course.wants_interrupt:
        why = _("You narrate for as long as you like. Let us see what the others add.")
        return Advice(Lesson.PASS, why, _("Press F5 to pass."))
    why = _(
        "Get that pie! But “{name}” is not yours to command: to act on it, you start a "
        "complication, and dice decide."
    ).format(name=rules.label(state, target))
    do = _("Type your aim, such as “Snatch the pie”, and press Ctrl+D.")
    return Advice(Lesson.COMPLICATION, why, do)


def _keeping_the_books(course: Course) -> Advice | None:
    learned = course.learned
    if Skill.TRAIT not in learned:
        why = _(
            "What you pay for is a fact. A trait goes on the card with the heavy edge, and will "
            "be worth a die later."
        )
        do = _("Type a trait, such as “quick hands”, and press Ctrl+R.")
        return Advice(Lesson.CARDS, why, do)
    if Skill.CARD not in learned:
        why = _("Someone new? Write a whole card: role, name, traits. Each line costs a coin.")
        do = _("Press Ctrl+N. Type “dog”, Tab, “Biscuit”, Tab, “loyal”, then Enter.")
        return Advice(Lesson.CARDS, why, do)
    if Skill.FACT_IN_A_SENTENCE not in learned:
        why = _("A fact can stand inside a sentence. Its words are underlined, and Enter sends it.")
        do = _("Type “Suddenly”, press F7, choose “{action}”, and type “the wind rises”.")
        return Advice(Lesson.FACTS, why, do.format(action=offer_name(OfferKind.EVENT)))
    if Skill.SAID_ALOUD not in learned:
        why = _("At a table that talks, you need not type it all. Say it aloud, and just pay.")
        do = _("Type the number of coins, such as “1”, and press Ctrl+S.")
        return Advice(Lesson.FACTS, why, do)
    return None


def _vote(state: rules.State) -> Advice:
    vote = state.rounds[-1]
    if isinstance(vote.motion, rules.Resolve):
        return Advice(Lesson.COMPLICATION, _("The dice roll once everyone agrees."))
    if isinstance(vote.motion, rules.AdjustCoins) and vote.proposer != LEARNER:
        return Advice(None, _("Someone is out of coins, so your companions vote them a few more."))
    if isinstance(vote.motion, rules.CallFine) and LEARNER in rules.awaited(state):
        return Advice(None, _("Everyone votes on a fine, you too."), _menu(OfferKind.VOTE))
    return Advice(None, _("The table decides such things by vote. Then the lesson goes on."))


def _dispute(state: rules.State) -> Advice:
    if state.turn == LEARNER and not state.players[LEARNER].coins:
        why = _("Coins decide now, but you have none to stake. Perhaps Mira will help.")
        return Advice(Lesson.CHALLENGE, why, _("Press F5 to pass."))
    if state.turn == LEARNER:
        why = _(
            "No agreement, so coins decide. Stake 1 on the challenger's side. In the form, Tab "
            "and Enter cite a tenet: a fact doubles your side."
        )
        return Advice(Lesson.CHALLENGE, why, _menu(OfferKind.STAKE))
    why = _("The author may give in, or coins decide. If the challenge wins, the move is undone.")
    return Advice(Lesson.CHALLENGE, why)


def _complication(course: Course) -> Advice:
    state, step = course.table.state, Lesson.COMPLICATION
    assert state.complication
    if state.phase is Phase.ROLLING:
        by_hand = state.rules.dice is rules.Option.TABLE and LEARNER in course.table.awaited
        return Advice(step, _("The dice are rolling."), _menu(OfferKind.ROLL) if by_hand else "")
    if state.turn != LEARNER:
        return Advice(step, _("The other side gathers dice the same way."))
    own = state.complication.pool(LEARNER)
    unused = [each for each, _trait in rules.unused_traits(state) if each.controller == LEARNER]
    if own and own.size < 2 and unused:
        why = _("Each trait that helps you is a free die. A role is a trait too. Gather two dice.")
        return Advice(
            step, why, _("Press Tab, tick traits by their digits, such as 1 and 2, then Enter.")
        )
    if gathering(state):
        why = _("Draw on more traits if you like. Then let the other side gather its dice.")
        return Advice(step, why, _("Press F5 to pass."))
    why = _("The dice have ten sides, and 1 to 5 is a success. The side with more successes wins.")
    return Advice(step, why, _("Press Ctrl+D to roll."))


def _outcome(state: rules.State) -> Advice:
    assert state.complication
    own = state.complication.pool(LEARNER)
    if own and own.side is state.complication.winner:
        why = _("You won! Your prize is the sum of your successful faces, and you narrate first.")
    else:
        why = _("You lost the roll, but losers get a coin for each die, and narrate second.")
    do = _("Type how it ends and press Enter. Then F5 keeps the coins that are left.")
    return Advice(Lesson.OUTCOME, why, do if state.turn == LEARNER else "")
