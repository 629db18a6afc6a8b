"""A component's card: all that is known of it, and all that can be done with it now."""

from functools import partial

from p2p_universalis import rules
from p2p_universalis.rules import BLANK
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.actor import Actor, price_tag
from p2p_universalis.tui.table.actions.bar import face
from p2p_universalis.tui.table.stage.components import heading, name_of, standing, traits
from p2p_universalis.tui.widgets.sheet import Button, Row
from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog
from p2p_universalis.tui.widgets.text import MUTED, capital, joined, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.offers import offer_help, offer_name

_ONE_A_LINE = 8


def open_card(actor: Actor, id: int) -> None:
    state = actor.state
    if (component := state.components.get(id)) is None:
        return
    notes = standing(state, component)
    notes.append(_("importance {number}").format(number=rules.importance(state, component)))
    if component.controller is not None:
        notes.append(
            _("controlled by {name}").format(name=state.players[component.controller].name)
        )
    rows = [Row(plain(capital(" · ".join(notes)), MUTED))]
    listed = [plain("• ", MUTED) + trait for trait in traits(state, component)]
    if len(listed) > _ONE_A_LINE:
        listed = [joined(*listed, by="  ")]
    rows += [Row(each) for each in listed]
    if component.controller not in (None, actor.table.me):
        text = _("{name} controls {component}, so you cannot simply change it.").format(
            name=state.players[component.controller or 0].name, component=name_of(state, id)
        )
        rows[1:1] = [Row(plain(text, MUTED))]
    actor.show(SheetDialog(heading(state, component).plain, rows, _deeds(actor, component)))


def _deeds(actor: Actor, component: rules.Component) -> list[Button]:
    id = component.id
    entrance = K.KNOWN_PLACE if component.kind is rules.Kind.PLACE else K.ENTER
    attempts: list[tuple[K, rules.Action]] = [
        (K.TAKE, rules.Take(id)),
        (K.CONFLICT, rules.Conflict((id,))),
        (K.OBSTACLE, rules.Obstacle((id,), 1)),
        (entrance, rules.Enter(id)),
        (K.TRAIT, rules.AddTrait(id, BLANK)),
        (K.NAME, rules.Name(id, BLANK)),
        (K.FLAW, rules.AddTrait(id, BLANK, harmful=True)),
        (K.DIALOGUE, rules.Dialogue(id, BLANK)),
        (K.UNTRAIT, rules.RemoveTrait(id, component.traits[-1].id)),
        (K.EXIT, rules.Exit(id)),
        (K.ELIMINATE, rules.Eliminate(id)),
        (K.RESTORE, rules.Restore(id)),
        (K.CLAIM, rules.Claim(id)),
    ]
    priced = [(kind, actor.table.quote(action)) for kind, action in attempts]
    if (draw := actor.offers.get(K.DRAW)) and any(
        isinstance(each.action, rules.Draw) and each.action.component == id
        for each in draw.choices()
    ):
        priced.insert(0, (K.DRAW, rules.Price()))
    return [
        Button(
            face(offer_name(kind), price_tag(cost)),
            partial(actor.start_on, kind, id),
            kind,
            tip=offer_help(kind),
        )
        for kind, cost in priced
        if isinstance(cost, rules.Price) and kind in actor.offers
    ]
