"""Cards, the board and the prose as data, in both versions of the rules."""

import msgspec
import pytest
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.present import badges, card_writing, components, menus, status
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import (
    Begin,
    CardLine,
    Destination,
    Intent,
    Open,
    SendDraws,
    Shortcut,
    Submit,
    VoteTogether,
)
from p2p_universalis.present.parts import DiceRow, Odds, TickRow
from p2p_universalis.present.prose import StoryReader, Tone
from p2p_universalis.present.text import unstyled
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.session import Session
from p2p_universalis.words.lines import Role
from tests.table import party as loopback
from tests.table.conftest import party as party
from tests.tui_table.game import phases, up_to
from tests.tui_table.play import practice, run

NEXT_SCENE = "0: /end\n0: /bid 5\n1: /bid 0\n2: /bid 0\n"


class Alice:
    def __init__(self, session):
        self.session, self.table = session, session.table
        self.viewer = Viewer(session, only=session.view_of(0))
        self.dispatcher = Dispatcher(self.viewer)

    def do(self, intent, draft=""):
        sent = msgspec.json.decode(msgspec.json.encode(intent), type=Intent)
        return self.dispatcher.do(sent, draft)

    def id(self, role):
        return rules.by_role(self.table.state, role)[-1]

    def card(self, role):
        state = self.table.state
        return components.card(state, state.components[self.id(role)])

    def story(self, **options):
        reader = StoryReader(self.viewer.view, **options)
        return [each for page in range(reader.pages) for each in reader.page(page)]


def words(paragraph):
    return "".join(unstyled(phrase.text) for phrase in paragraph.phrases)


def labels(menu):
    return [unstyled(each.label) for each in menu.entries]


@pytest.fixture
async def alice():
    session = await practice(up_to("scene"), coins=60)
    yield Alice(session)
    await session.close()


async def test_a_card_is_one_move_with_links_and_belongings(alice):
    form = alice.do(Shortcut("card"), "cook: brother of Mara, +ladle, -lame x2")
    card, before = replace(form.card, name="Tom"), alice.table.length
    assert card_writing.preview(alice.viewer, card).short == "7¢"
    assert alice.do(card).took == "cook: brother of Mara, +ladle, -lame x2"
    assert alice.table.length == before + 1
    shown = ["−lame ×2", "→ brother of Mara", "+ owns ladle"]
    assert list(map(unstyled, alice.card("cook").everything)) == shown
    assert list(map(unstyled, alice.card("smuggler").links)) == ["← Tom: brother of"]
    assert components.touched(alice.viewer) == alice.id("cook")
    assert "ladle" not in [unstyled(c.heading) for c in components.stage(alice.viewer).cards]
    told = "Enter Tom, cook — brother of Mara, has ladle, lame ×2."
    assert words(alice.story()[-1]) == told


async def test_a_refused_card_changes_nothing(alice):
    card = alice.do(Open(Destination.CARD, alice.id("smuggler"))).card
    dear = CardLine("rich x32"), CardLine("more")
    before = alice.table.length
    assert not alice.do(replace(card, name="Marah", lines=(*card.lines, *dear))).ok
    assert alice.table.length == before


async def test_version_1_has_the_card_and_the_board_at_its_own_prices(party):
    ann = await party.keep(Session.host("Ann", rules.Setup("Old"), online=False, format=1))
    await ann.add_seat("Bob")
    await ann.add_seat("Cy")
    run(ann, "0: /start" + up_to("scene").replace("Carol", "Cy"))
    old = Alice(ann)
    assert rules.Reword not in ann.table.state.ruleset.moves
    card = old.do(Shortcut("trait")).card
    mended = replace(card.lines[0], text="surefooted")
    card = replace(card, lines=(mended, card.lines[1], CardLine("+rope, foe of Mara")))
    assert card_writing.preview(old.viewer, card).short == "4¢"
    assert old.do(card).ok
    traits = ["−afraid of fire", "surefooted", "+rope", "foe of Mara"]
    assert list(map(unstyled, old.card("smuggler").traits)) == traits
    for move in "spend", "mend":
        assert old.do(Shortcut(move), "3").data["kind"] == rules.Reason.LATER_RULES.value
    run(ann, "0: /conflict Mara vs keeper")
    for box in next(p for p in board(old.viewer).parts if isinstance(p, TickRow)).boxes[:2]:
        old.do(box.intent)
    assert old.do(SendDraws()).ok and ann.table.state.complication.pool(0).size == 2


async def test_a_known_role_is_offered_before_a_double_wherever_it_is_typed(alice):
    run(alice.session, NEXT_SCENE + "0: /place pier\n0: /time now")
    first = "Bring on Mara, smuggler"
    assert unstyled(menus.invented(alice.viewer, "cast", "Smuggler")[0].label) == first
    asked = alice.do(Begin(K.CHARACTER))
    assert labels(alice.do(Submit(asked.id, {"role": "mara"})))[0] == first
    menu = alice.do(alice.do(Shortcut("card"), "smuggler: wet").card)
    assert labels(menu) == [first, "Make another: smuggler"]
    assert alice.do(menu.entries[0].intent).ok
    assert len(rules.by_role(alice.table.state, "smuggler")) == 1
    assert alice.card("smuggler").seat == 0 and unstyled(alice.card("smuggler").traits[-1]) == "wet"


async def test_after_a_flashback_now_is_the_present_again(alice):
    run(alice.session, NEXT_SCENE + "0: /place pier\n0: /time past\n0: /enter Mara\n" + NEXT_SCENE)
    assert labels(alice.do(Begin(K.TIME)))[0] == "Now: back to the present"
    run(alice.session, "0: /time now")
    assert [scene.number for scene in rules.story_order(alice.table.state)] == [2, 1, 3]


async def test_a_template_is_not_counted_among_its_instances(alice):
    run(alice.session, "0: /template character guard\n0: /instance guard\n0: /instance guard")
    headings = [unstyled(each.heading) for each in components.stage(alice.viewer).cards]
    assert headings[-2:] == ["guard", "guard (2)"]
    assert "#" not in "".join(map(words, [*alice.story(), *alice.story(bookkeeping=True)]))


async def test_a_list_in_the_trait_form_is_several_traits(alice):
    asked = alice.do(Begin(K.FLAW, alice.id("smuggler")))
    assert alice.do(Submit(asked.id, {"text": r"lame; vain, cold\, wet"})).ok
    traits = list(map(unstyled, alice.card("smuggler").traits[-3:]))
    assert traits == ["−lame", "−vain", "−cold, wet"]


async def test_ticks_change_the_odds_and_are_sent_together(alice):
    asked = alice.do(Shortcut("complication"), "to slip past")
    asked = alice.do(asked.entries[0].intent) if hasattr(asked, "entries") else asked
    assert alice.do(Submit(asked.id, {b.name: b.initial for b in asked.blanks})).took

    def shown(kind):
        return [part for part in board(alice.viewer).parts if isinstance(part, kind)]

    assert unstyled(board(alice.viewer).parts[0].text) == "The aim: to slip past"
    boxes = {unstyled(box.label): box.intent for row in shown(TickRow) for box in row.boxes}
    assert {"Mara", "sleeps lightly", "lighthouse", "Nobody dies off stage"} <= set(boxes)
    before = alice.table.length
    for label in "Mara", "Nobody dies off stage", "−afraid of fire", *["sleeps lightly"] * 2:
        alice.do(boxes[label])
    assert alice.table.length == before
    assert shown(Odds)[0].chance == float(rules.chance(3, 1))
    assert alice.do(SendDraws()).ok
    assert rules.win_chance(alice.table.state) == rules.chance(3, 1)
    assert not any(box.effect for row in shown(TickRow) for box in row.boxes)

    alice.do(boxes["lighthouse"])
    assert alice.do(Shortcut("complication")).ok and alice.table.state.phase == "vote"
    assert shown(Odds)[0].chance == float(rules.win_chance(alice.table.state))
    assert rules.win_chance(alice.table.state) == rules.chance(4, 1)


async def test_the_roll_is_shown_once_and_a_tie_is_explained_as_it_was(alice):
    scripts = phases()
    run(alice.session, "".join(scripts[each] for each in ("challenge", "vote", "complication")))
    run(alice.session, scripts["rolling"] + "0: /roll 3 9 9\n1: /roll 3 8")
    assert "Both sides gain a die" in " ".join(map(words, alice.story()))
    run(alice.session, "0: /roll 2 5 9 9\n1: /roll 4 7 7")
    first, second = (p for p in board(alice.viewer).parts if isinstance(p, DiceRow))
    assert [die.success for die in first.dice] == [True, True, False, False]
    assert "2 + 5 = 7" in first.working and unstyled(second.earns) == "+3¢"
    assert words(alice.story()[-1]) == "Alice wins the roll."

    page = alice.do(Open(Destination.COMPONENT, alice.id("keeper")))
    assert "Trait" in [unstyled(each.label) for each in page.controls]
    assert "cannot" not in " ".join(unstyled(each.text) for each in page.paragraphs)


async def test_the_story_is_prose_under_titles_with_the_bookkeeping_folded(alice):
    reader = StoryReader(alice.viewer.view)
    [reader.page(page) for page in range(reader.pages)]
    run(alice.session, "0: Oops.\n0: /undo\n0: /title The climb\n0: /reword wet => slick")
    run(alice.session, "0: Rain.")
    reader.catch_up()
    story = [each for page in range(reader.pages) for each in reader.page(page)]
    assert story == alice.story()
    scene = story[[each.tone for each in story].index(Tone.TITLE, 1) :]
    assert words(scene[0]) == "Scene 1 · The climb"
    told = " ".join(map(words, scene))
    assert "climbs the slick stairs" in told
    assert not any(each in told for each in ("Oops", "Bids", "interrupts", "coin", "Alice"))
    spans = [span for each in scene for phrase in each.phrases for span in phrase.text]
    assert {"smuggler", "sleeps lightly"} <= {s.text for s in spans if s.role is Role.FACT}
    log = " ".join(map(words, alice.story(bookkeeping=True)))
    assert all(each in log for each in ("Oops", "Bids", "Bob interrupts Alice", "1 coin"))


def test_no_two_players_share_a_sign_or_a_colour():
    for column in zip(*map(msgspec.structs.astuple, badges.BADGES), strict=True):
        assert len(set(column)) == rules.limits.MAX_PLAYERS


async def test_one_laptop_bids_from_the_first_seat_and_votes_together(alice):
    shared = Viewer(alice.session)
    dispatcher = Dispatcher(shared)
    run(alice.session, "0: /conflict Mara vs keeper\n0: /dice 1\n0: /calloff")
    shared.follow_turn()
    assert dispatcher.do(VoteTogether()).ok and alice.table.state.complication is None
    run(alice.session, "0: /end\n0: /bid 0\n1: /bid 0\n2: /bid 9")
    run(alice.session, "2: /continue\n2: /place pier")
    shared.follow_turn()
    assert shared.seat == 2 and (await dispatcher.line("/end")).ok
    shared.follow_turn()
    assert shared.seat == 0


async def test_the_status_says_when_the_awaited_player_is_away(party):
    ann, ben, _cy = await party.gather()
    await loopback.play([ann, ben, _cy], ann, rules.Start())
    await ann.close()
    await loopback.until(lambda: 0 not in ben.table.online)
    assert "not connected: Ann" in status.status(Viewer(ben)).text
