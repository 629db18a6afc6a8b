"""`/phones`, for the laptop's own player."""

from p2p_universalis.present.answers import Answer, Json, refusal, refused
from p2p_universalis.present.files import OFF
from p2p_universalis.present.program_commands import NEW
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.web.server import PhoneServer, serve, stop_serving
from p2p_universalis.words.i18n import _


async def phones(session: Session, argument: str = "") -> Answer:
    argument = argument.casefold()
    if session.info.local:
        why = _("This game is played on one laptop. To play with phones, host a table instead.")
        return refusal("not_now", why)
    if argument in OFF:
        await stop_serving(session)
        return Answer(text=_("Phones can no longer reach this laptop. They keep their seats."))
    if argument.isdecimal() and isinstance(session.phones, PhoneServer):
        return _hand_back(session.phones, argument)
    if argument not in ("", *NEW):
        return refusal("usage", _("Write /phones, /phones new, /phones off or /phones NUMBER."))
    server = await serve(session)
    if argument:
        server.renew()
    if not server.invitations:
        return refusal("no_network", no_network())
    addresses: Json = {"url": server.invitations[0], "watch": server.watch_addresses[0]}
    text = _("To take a seat, open {url} on a phone. To watch on a big screen, open {watch}")
    return Answer(text=f"{text.format(**addresses)}\n{same_wifi()}", data=addresses)


def no_network() -> str:
    return _("This laptop is on no network. Join a Wi-Fi or a phone's hotspot, then try again.")


def same_wifi() -> str:
    return _(
        "The phone must be on the same Wi-Fi. If that has no internet, turn mobile data off, or "
        "Android will not find the laptop."
    )


def _hand_back(server: PhoneServer, number: str) -> Answer:
    try:
        view = server.hand_back(number)
    except Failure as failure:
        return refused(failure)
    if view is None:
        why = _("No phone that shows {number} is waiting for the seat of someone who is away.")
        return refusal("no_claim", why.format(number=number))
    return Answer(
        text=_("{name} has the seat back.").format(name=view.name), data={"player": view.name}
    )
