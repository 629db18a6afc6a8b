"""The offers for those who answer in lines: bots, and players in plain mode."""

from itertools import islice

from p2p_universalis import commands, rules
from p2p_universalis.commands import vocabulary
from p2p_universalis.commands.parser import split_command
from p2p_universalis.present.answers import Answer, Json
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.offers import offer, offer_name

MOST_CHOICES = 50


@for_viewer
def offers_json(viewer: Viewer) -> list[Json]:
    """The keys are a public interface, described in docs/programs.md."""
    state, offers = viewer.state, viewer.offers
    return viewer.kept("offers_json", offers, lambda: [_json(state, o) for o in offers.values()])


def options(viewer: Viewer) -> Answer:
    """The answer to /options: the same, with an example or with the choices as ready lines."""
    sentences, described = [], []
    for each in viewer.view.offers():
        branches = each.kind is rules.OfferKind.BRANCH and not viewer.on_phone
        if each.kind not in viewer.offers and not branches:
            continue
        choices = [
            {"line": commands.write(choice.action, viewer.state), "price": choice.price.total}
            for choice in islice(each.choices(), MOST_CHOICES)
        ]
        described.append(_json(viewer.state, each) | {"choices": choices})
        example = one_line(str(choices[0]["line"]))
        sentences.append(_("{offer}. For example: {line}").format(offer=offer(each), line=example))
    text = "\n".join(sentences) or _("There is nothing for you to do just now.")
    return Answer(text=text, data={"offers": described}, title=_("Everything you can do now"))


def _json(state: rules.State, each: rules.Offer) -> Json:
    action = next(each.choices()).action
    word, _argument = split_command(commands.write(action, state)) or ("colour", "")
    command = vocabulary.BY_SPELLING[word]
    return {
        "kind": each.kind,
        "name": offer_name(each.kind),
        "command": f"/{command.name}",
        "usage": command.usage,
        "price": None if each.price is None else each.price.total,
        "most": each.most,
        "rule": each.rule,
    }
