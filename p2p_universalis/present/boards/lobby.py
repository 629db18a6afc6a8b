"""The table before the game starts: the code to say aloud, and who has come."""

from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.pairing import codes
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.words.house import in_force
from p2p_universalis.words.i18n import _, language
from p2p_universalis.words.lines import Role
from p2p_universalis.words.network import discovery_status, join_by_file
from p2p_universalis.words.terms import coins, listed

_GAP: Text = ()


@for_viewer
def lobby(viewer: Viewer) -> list[Paragraph]:
    """It stands in place of the story, which has not begun."""
    state = viewer.state
    heading = [Paragraph(), Paragraph(text(state.setup.title, Role.HEADING))]
    if state.setup.pitch:
        heading.append(Paragraph(text(state.setup.pitch, Role.DIALOGUE), lines=3))
    if viewer.view.standing is Standing.JOINING:
        return heading
    names = listed(state.players[seat].name for seat in state.order)
    texts = [
        *_invitation(viewer.session),
        _GAP,
        text(_("At the table: {names}").format(names=names)),
        muted(_("Everyone starts with {coins}.").format(coins=coins(state.setup.coins))),
        *map(muted, in_force(state.rules)),
    ]
    return [*heading, *map(Paragraph, texts)]


def _invitation(session: Session) -> list[Text]:
    if not session.code:
        return []
    if not (session.online or session.info.folder):
        return [_GAP, text(join_by_file())]
    texts = [
        _GAP,
        text(_("Say this code to the other players:")),
        text(codes.spell(session.code, language()), Role.CODE),
        muted(_("or, in digits: {code}").format(code=codes.spell(session.code, "digits"))),
    ]
    if addresses := ", ".join(map(str, session.addresses[:3])):
        where = _("If they do not see the table, its address is {addresses}")
        texts += [_GAP, muted(where.format(addresses=addresses))]
    if session.discovery not in (Discovery.ON, Discovery.STARTING):
        texts.append(text(discovery_status(session.discovery), Role.WARNING))
    return texts
