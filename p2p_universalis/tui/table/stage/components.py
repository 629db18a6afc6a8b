"""How a component is written wherever it is listed."""

from collections import Counter

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.tui.widgets.text import BAD, MUTED, joined, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.terms import kind_name


def name_of(state: rules.State, component: int) -> str:
    return rules.label(state, state.components[component])


def heading(state: rules.State, component: rules.Component) -> Content:
    """`Anna, ranger`."""
    role = rules.role_label(state, component)
    if component.name:
        return plain(component.name, "bold") + plain(f", {role}")
    return plain(role, "bold")


def standing(state: rules.State, component: rules.Component) -> list[str]:
    """Its kind, and whatever is special about it now."""
    notes = [kind_name(component.kind)]
    if component.is_template:
        notes.append(pgettext("stage", "template"))
    if component.eliminated:
        notes.append(pgettext("stage", "eliminated"))
    if state.complication and component.id in state.complication.committed:
        notes.append(pgettext("stage", "committed"))
    if (owner := rules.owner(state, component.id)) is not None:
        notes.append(_("claimed by {name}").format(name=state.players[owner].name))
    return notes


def traits(state: rules.State, component: rules.Component) -> list[Content]:
    """All but the role and the name. A minus marks a harmful one."""
    shown = (rules.FactKind.TRAIT, rules.FactKind.FLAW)
    held = rules.drawable_traits(state, component)
    counted = Counter((trait.kind, trait.text) for trait in held if trait.kind in shown)
    return [
        (plain(f"−{text}", BAD) if kind is rules.FactKind.FLAW else plain(text))
        + plain(f" ×{times}" if times > 1 else "", MUTED)
        for (kind, text), times in counted.items()
    ]


def summary(state: rules.State, component: rules.Component) -> Content:
    """One line for a list that is searched."""
    notes = plain(", ".join(standing(state, component)), MUTED)
    return joined(heading(state, component), notes, *traits(state, component), by=" · ")
