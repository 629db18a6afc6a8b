"""The network in plain words: what happened, the likely cause, and what to try."""

from typing import TYPE_CHECKING

from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.failures import (
    AddressFlaw,
    MalformedAddress,
    MalformedCode,
    NetworkFailure,
)
from p2p_universalis.network.pairing.failures import (
    NoTable,
    OtherVersion,
    TooManyGuesses,
    Unreachable,
    WrongCode,
)
from p2p_universalis.words.i18n import N_, _, ngettext

if TYPE_CHECKING:
    from p2p_universalis.network.doctor import Finding, Level

_DISCOVERY = {
    Discovery.STARTING: N_("Looking around the network…"),
    Discovery.ON: N_("Tables on this network appear by themselves."),
    Discovery.PORT_TAKEN: N_(
        "Tables may not appear by themselves: another program is holding port 5353. You can "
        "still play: join by address, or give your address to the others."
    ),
    Discovery.NO_INTERFACE: N_(
        "No network connection was found. Join a Wi-Fi network or plug in a cable; no internet "
        "is needed."
    ),
    Discovery.NO_MULTICAST: N_(
        "This connection cannot search for tables. You can still play: join by address, or give "
        "your address to the others."
    ),
    Discovery.OFF: N_("The search for tables is off."),
}

_ADDRESS = {
    AddressFlaw.SHAPE: N_(
        "“{text}” is not an address. Copy it from the host's screen: it looks like "
        "192.168.1.5:41234 or [fe80::1]:41234."
    ),
    AddressFlaw.PORT: N_(
        "“{text}” needs a port after a colon, a number from 1 to 65535. Copy the whole address "
        "from the host's screen: it looks like 192.168.1.5:41234 or [fe80::1]:41234."
    ),
    AddressFlaw.ZONE: N_(
        "In “{text}”, what follows the percent sign is not a connection of this computer that "
        "fits the address. Leave that part out."
    ),
}

# By the value of `doctor.Sign`, which is not imported until somebody asks for a check.
_FINDINGS = {
    "confined": N_(
        "The game uses only {subject}, as UNIVERSALIS_INTERFACES or --interfaces asks. Remove "
        "that setting to use every connection."
    ),
    "absent": N_(
        "The game is told to use {subject}, but this computer has no such working connection. "
        "Correct or remove UNIVERSALIS_INTERFACES or --interfaces."
    ),
    "no-network": N_(
        "No local network is in use, so players nearby cannot reach you. Join the same Wi-Fi, "
        "share a phone's hotspot, or link the laptops with a cable; no internet is needed."
    ),
    "interface": N_("{subject} is connected: {addresses}."),
    "link-local": N_(
        "{subject} has only an address that it chose itself ({addresses}). That is normal for a "
        "cable between two laptops, and the game works. On Wi-Fi, connect again."
    ),
    "vpn": N_(
        "{subject} looks like a VPN ({addresses}). A VPN often cuts off computers nearby: if you "
        "cannot connect, turn it off or allow the local network in its settings."
    ),
    "virtual": N_(
        "{subject} belongs to Docker or a virtual machine ({addresses}). It does no harm, but "
        "do not give its address to other players."
    ),
    "multicast": N_("This computer can search for tables on {subject}."),
    "deaf": N_(
        "The search for tables is blocked on {subject}, probably by this computer's firewall. "
        "Allow UDP port 5353 (mDNS), or join by address."
    ),
    "port-taken": N_(
        "Another program is holding UDP port 5353, so tables may not appear by themselves. "
        "Close it (in Avahi, set disallow-other-stacks=no), or join by address."
    ),
    "listening": N_(
        "The game can take connections. If others still cannot reach you, allow Python in your "
        "firewall."
    ),
    "cannot-listen": N_(
        "The game cannot take connections, probably because of a firewall. You can still join "
        "and play; to host, allow Python in your firewall."
    ),
    "windows-firewall": N_(
        "Windows treats a new Wi-Fi as a public network, where its firewall keeps others out. To "
        "host or to see tables, tick “Public” for Python in Windows Security, “Allow an app "
        "through firewall”. Joining by address works without that."
    ),
    "macos-permission": N_(
        "macOS lets a program reach computers nearby only with your permission. If you find or "
        "reach no table, turn on your terminal in System Settings, Privacy & Security, Local "
        "Network."
    ),
    "no-tables": N_(
        "No table is in sight. If one is open, check that you are both on the same network. "
        "Guest and hotel Wi-Fi often keeps devices apart (client isolation): join by address, "
        "or share a phone's hotspot."
    ),
    "reachable": N_("The table “{subject}” answers."),
    "unreachable": N_(
        "The table “{subject}” is in sight but does not answer at {addresses}. The likely cause "
        "is the host's firewall, a VPN, or Wi-Fi that keeps devices apart (client isolation). "
        "Turn VPNs off, let somebody else host, or share a phone's hotspot."
    ),
    "other-version": N_(
        "The table “{subject}” uses another version of the game. Install the same version on "
        "every computer."
    ),
}

_LEVELS = {"ok": N_("Working"), "note": N_("Worth knowing"), "problem": N_("Needs fixing")}


def discovery_status(status: Discovery) -> str:
    return _(_DISCOVERY[status])


def join_by_file() -> str:
    return _(
        "This table is not on a network. Players ask for a seat by file, with `universalis "
        "join --file`. Open each request with /import FILE."
    )


def finding(found: "Finding") -> str:
    text = _(_FINDINGS[found.sign.value])
    return text.format(subject=found.subject, addresses=", ".join(found.addresses))


def level(of: "Level") -> str:
    return _(_LEVELS[of.value])


def unreachable_peer(name: str) -> str:
    """For a player in `Mesh.seen`."""
    return _(
        "{name} is on this network, but there is no direct connection. The likely cause is a "
        "firewall, a VPN, or Wi-Fi that keeps devices apart (client isolation). A connection "
        "to any other player is enough to play."
    ).format(name=name)


def explain(error: NetworkFailure) -> str:
    match error:
        case MalformedCode():
            return _malformed_code(error)
        case MalformedAddress():
            shown = "".join(letter for letter in error.text if letter.isprintable())
            return _(_ADDRESS[error.flaw]).format(text=shown)
        case WrongCode():
            return _(
                "Wrong code: a table with that number answered, but its words are different. Ask "
                "for the code again, and mind the order of the words."
            )
        case NoTable():
            return _no_table(error)
        case Unreachable():
            return _unreachable(error)
        case TooManyGuesses():
            return ngettext(
                "This table has been given too many wrong codes. Check yours, and try again in "
                "{count} second.",
                "This table has been given too many wrong codes. Check yours, and try again in "
                "{count} seconds.",
                error.wait,
            ).format(count=error.wait)
        case OtherVersion() if error.theirs > error.ours:
            return _("This table uses a newer version of the game. Update yours to play at it.")
        case OtherVersion():
            return _("This table uses an older version of the game. Ask its players to update.")
    return _("The connection failed. Run “universalis doctor” to check the network.")


def _malformed_code(error: MalformedCode) -> str:
    if error.word is None:
        return _("A code is a three-digit number and three words, like 417-tiger-apple-moon.")
    if error.nearest is None:
        return _("Codes never have the word “{word}”. Ask for the code again.").format(
            word=error.word
        )
    return _("Codes never have the word “{word}”. Did you mean “{nearest}”?").format(
        word=error.word, nearest=error.nearest
    )


def _no_table(error: NoTable) -> str:
    if error.discovery is None:
        text = _(
            "The table at that address takes no code numbered {number}. Check the code, and ask "
            "whether the table is still open."
        )
    elif error.discovery is Discovery.ON:
        text = _(
            "No table numbered {number} was found. Check the code, and that you are on the same "
            "network as the host. Some Wi-Fi hides devices from each other: join by the address "
            "on the host's screen, or share a phone's hotspot."
        )
    else:
        text = _("No table numbered {number} was found.") + " " + discovery_status(error.discovery)
    return text.format(number=error.nameplate)


def _unreachable(error: Unreachable) -> str:
    if error.seen:
        text = _(
            "The table is in sight but does not answer at {addresses}. The likely cause is the "
            "host's firewall, a VPN, or Wi-Fi that keeps devices apart (client isolation). Turn "
            "VPNs off, let somebody else host, or share a phone's hotspot."
        )
    else:
        text = _(
            "No table answers at {addresses}. Compare that with the address on the host's "
            "screen. If it is right, the likely cause is the host's firewall, a VPN, or Wi-Fi "
            "that keeps devices apart (client isolation)."
        )
    shown = dict.fromkeys(str(address.without_zone()) for address in error.addresses)
    return text.format(addresses=", ".join(list(shown)[:3]))
