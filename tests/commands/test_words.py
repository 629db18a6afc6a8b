import re
from typing import get_args, get_origin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from p2p_universalis.words import dice, house, offers, purses, terms
from p2p_universalis.words.i18n import set_language
from p2p_universalis.words.lines import Layer, Role, clean
from p2p_universalis.words.refusals import explain
from p2p_universalis.words.status import WIDTH, phase_help, status
from p2p_universalis.words.story import tell
from tests.commands.playing import SCENARIOS, game, random_steps, run

ANN = ev.Who(0, "Ann")
COMMAND = re.compile(r"(^|\s)/\w")


@pytest.fixture(params=["en", "ru"])
def language(request):
    set_language(request.param)
    return request.param


def all_steps():
    scripted = [step for path in SCENARIOS for _before, _action, step in run(path)[0]]
    return scripted + [accepted for *_rest, accepted in random_steps()]


def shown(line, *before):
    steps = game(*before).play(line).steps
    return [each for step in steps for each in tell(step.events) if each.layer is not Layer.DETAIL]


def test_every_event_is_worded(language):
    rare = (
        ev.Arranged((ANN,)),
        ev.Reseated(ANN),
        ev.Branched(ANN, (ANN,)),
        ev.Forgiven(ANN),
        ev.Left(ANN),
        ev.AuctionSealed(1, (ANN,)),
        ev.RollDoubted((ANN,)),
        ev.Disclosed(ANN, 1, 3, True),
        ev.Disclosed(ANN, 1, 3, False),
        ev.BidsRevealed(1, ((ANN, 2),), ANN, 2, withheld=(ANN,), void=(ANN,)),
        ev.DiceRolled(1, (), r.Side.TARGETS, ANN),
    )
    kinds = set()
    for events in [rare, *(step.events for step in all_steps())]:
        kinds.update(map(type, events))
        for line in tell(events):
            assert line.text.strip() and not re.search(r"[{}]|None|Who\(", line.text), line.text
    assert kinds == {get_origin(each) or each for each in get_args(r.AnyEvent)}


def test_the_status_line_fits_and_needs_no_commands(language):
    phases = set()
    for step in all_steps()[::5]:
        state = step.state
        for seat in (*state.order[:3], None):
            line = status(state, seat)
            assert 0 < len(line) <= WIDTH and not COMMAND.search(line)
            # Only the question of a vote is ever cut short.
            assert not line.endswith("…") or state.phase is r.Phase.VOTE, line
        if state.phase not in phases:
            phases.add(state.phase)
            assert phase_help(state, state.order[0]).startswith(terms.phase_name(state.phase))
    assert len(phases) >= len(r.Phase) - 2


def test_the_status_line_says_whose_turn_it_is():
    state = game().state
    assert status(state, 0) == "Your turn: narrate, buy facts, pass, or end the scene."
    assert status(state, 1) == "Ann is narrating. You can interrupt or challenge."
    assert status(state, None) == "Ann is narrating."
    assert "interrupt" not in status(game("Ann: /rule interrupt off").state, 1)
    assert "Waiting for Ann and Cy" in status(game("Ann: /end", "Ben: /bid 3").state, 1)


def test_every_refusal_gives_its_rule(language):
    texts = set()
    for reason in r.Reason:
        for detail in r.Phase if reason is r.Reason.WRONG_PHASE else ["\x1b[2J{x}"]:
            text = explain(r.Refusal(reason, "C9", "Ann", detail, 3, 2))
            assert text.endswith("C9)") and "\x1b" not in text and not COMMAND.search(text)
            assert bool(re.search("[а-я]", text.partition("(правило")[0])) == (language == "ru")
            texts.add(text)
    assert len(texts) == len(r.Reason) + len(r.Phase) - 1


def test_every_term_has_words_of_its_own(language):
    for word, values in [
        (offers.offer_name, r.OfferKind),
        (offers.offer_help, r.OfferKind),
        (purses.why, ev.Why),
        (purses.purse_name, r.Purse),
        (house.rule_name, r.RuleKey),
        (house.rule_help, r.RuleKey),
        (house.preset_name, r.Preset),
        (terms.phase_name, r.Phase),
        (terms.fact_kind_name, r.FactKind),
        (terms.kind_name, r.Kind),
        (terms.when_name, r.When),
    ]:
        assert len({word(value) for value in values}) == len(values)


def test_russian_plurals():
    set_language("ru")
    assert [terms.coins(n) for n in (1, 2, 11, 21)] == [
        "1 монета",
        "2 монеты",
        "11 монет",
        "21 монета",
    ]


def test_a_price_names_the_tenet_that_changed_it():
    state = game("Ann: /rule interrupt 3").state
    assert (
        offers.price(r.quote(state, 1, r.Interrupt())) == "3 coins (tenet: price of interrupting)"
    )
    assert "Interrupt: 3 coins (tenet: price of interrupting) (U2)" in phase_help(state, 1)
    assert house.in_force(state.rules) == ["Interrupting costs 3 coins"]
    assert offers.price_in_full(r.Price(1, 2)) == "3 coins: 2 from the budget, 1 of your own"


@pytest.mark.parametrize("rule", ["reply-within 2d", "skip-fine 2 each", "interrupt off"])
def test_a_house_rule_is_repealed_in_the_words_that_it_was_bought_in(rule, language):
    (bought,) = shown(f"Ann: /rule {rule}")
    (repealed,) = shown(f"Ann: /repeal {rule.split()[0]}", f"Ann: /rule {rule}")
    assert repealed.spans[-2] == bought.spans[-2]
    assert bought.spans[-2].role is Role.FACT


def test_a_purchase_is_one_short_line_with_its_price():
    assert [line.text for line in shown("Ann: /place barn")] == ["Ann: New place: barn (1 coin)"]
    assert [line.text for line in shown("Ann: /trait guard: tall")] == [
        "Ann: guard — tall (1 coin)"
    ]


def test_a_sentence_is_one_line_in_which_facts_stand_out():
    (line,) = shown("Ann: A (/character cat) named (/name Tom) sits [/].")
    assert line.layer is Layer.STORY
    assert [(span.role, span.text) for span in line.spans] == [
        (Role.SPEAKER, "Ann: "),
        (Role.COLOUR, "A "),
        (Role.FACT, "cat"),
        (Role.COLOUR, " named "),
        (Role.FACT, "Tom"),
        (Role.COLOUR, " sits [/]."),
        (Role.PRICE, " (2 coins)"),
    ]


def test_a_sentence_cannot_hide_what_it_buys():
    _prose, note = shown("Ann: He (/flaw guard: traitor = smiles).")
    assert (note.layer, note.text) == (Layer.MECHANICS, "Ann: guard — traitor (harmful)")


def test_dice_and_payouts_are_worked_out_without_colour():
    faces = (3, 2, 4, 5, 9)
    assert "".join(span.text for span in dice.faces(faces)) == "[3] [2] [4] [5] 9"
    assert dice.payout(ev.Payout(ANN, True, faces, 14)).endswith("3 + 2 + 4 + 5 = 14 coins.")
    assert dice.payout(ev.Payout(ANN, False, faces, 5)).endswith("5 dice, so 5 coins.")


@given(st.text(st.characters() | st.sampled_from("\x1b\x9b\x07\r\u202e\u2066\u2028\ud800")))
def test_clean_text_is_inert(text):
    cleaned = clean(text)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", cleaned)
    assert cleaned.encode().decode() == clean(cleaned)


def test_clean_keeps_ordinary_text():
    text = "Ёж [b]\u00a0👩\u200d🚀\nשלום"
    assert clean(text) == text
