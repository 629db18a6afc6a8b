"""What follows from the declarations of the moves: commands, forms, and the docs' tables."""

from pathlib import Path

import pytest

from p2p_universalis import rules as r
from p2p_universalis.commands import forms
from p2p_universalis.commands.moves import SECTIONS
from p2p_universalis.words.moves import MOTIONS
from tests.commands.playing import game, random_steps

PAGE = Path(__file__).parents[2] / "docs/commands.md"


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.title)
def test_the_reference_has_the_table_of_each_area(section):
    rows = [f"### {section.title}", "", "| Command | Russian | What it does | Rule |"]
    rows.append("|---|---|---|---|")
    for each in section.commands:
        usage = each.usage.replace("|", "\\|")
        rows.append(f"| `{usage}` | `/{each.russian}` | {each.help} | {each.rule} |")
    table = "\n".join(rows) + "\n\n"
    assert table in PAGE.read_text("utf-8"), f"docs/commands.md should have:\n{table}"


def test_every_motion_has_words():
    motions = {each for each in r.RULESETS[r.VERSION].moves if issubclass(each, r.Motion)}
    assert set(MOTIONS) == motions | {r.CallFine}


def answered(state, seat, offer):
    """The action of a player who takes the first option everywhere, and writes the least."""
    asked = forms.start(state, seat, offer)
    while isinstance(asked, forms.Step):
        assert asked.title and all(option.label for option in asked.options)
        asked = asked.options[0].value()
    if not isinstance(asked, forms.Form):
        return asked
    answers = {}
    for field in asked.fields:
        if isinstance(field, forms.Number):
            answers[field.name] = field.initial or "0"
        elif isinstance(field, forms.Picking):
            assert all(option.label for option in field.options())
        elif field.name == "faces":
            answers[field.name] = "3 " * len(next(offer.choices()).action.faces)
        elif field.name != "old":  # Left empty, it stands for all the words.
            answers[field.name] = " some  words "
    return asked.action(answers)


def test_the_form_of_every_offer_leads_to_a_legal_move():
    seen = set()
    for state, seat, action, _accepted in random_steps():
        for offer in r.offers(state, seat) if action else ():
            if (offer.kind, state.phase) not in seen:
                seen.add((offer.kind, state.phase))
                made = answered(state, seat, offer)
                assert isinstance(r.quote(state, seat, made), r.Price), made
    assert len({kind for kind, _phase in seen}) >= len(r.OfferKind) - 6


def test_a_form_says_what_is_wrong_with_a_number():
    state = game("Ann: /end").state
    form = forms.start(state, 0, r.first_offer(state, 0, [r.OfferKind.BID]))
    assert form.action({"amount": " 3 "}) == r.Bid(3)
    with pytest.raises(forms.Incomplete, match="whole number"):
        form.action({"amount": "three"})
