"""The page's own words. It loads every language, so that it can speak before it is connected."""

from p2p_universalis.words.i18n import LANGUAGES, _, pgettext, speaking


def labels() -> dict[str, dict[str, str]]:
    found = {}
    for code, name in LANGUAGES.items():
        with speaking(code):
            found[code] = {"name": name, **_labels()}
    return found


def _labels() -> dict[str, str]:
    return {
        "connecting": _("Looking for the laptop…"),
        "lost": _("No connection. Trying again; what you wrote is kept."),
        "unknown": _("This address is out of date. Scan the QR code on the laptop again."),
        "crowded": _("This page is open in too many places."),
        "continue": _("Go on here"),
        "seatMoved": _("This browser no longer has a seat here. Type your name to ask for one."),
        "yourName": _("Your name"),
        "join": _("Take a seat"),
        "askAgain": _("Ask for a seat again"),
        "story": pgettext("tab", "Story"),
        "stage": pgettext("tab", "Stage"),
        "players": pgettext("tab", "Players"),
        "talk": pgettext("tab", "Talk"),
        "noStage": _("The stage is empty."),
        "allCards": _("Components and their cards"),
        "earlier": _("Read earlier"),
        "inTheBook": _("The beginning of the story is in the book."),
        "book": _("Save the book"),
        "more": pgettext("phone", "More"),
        "send": pgettext("phone", "Send"),
        "buy": _("A paid fact inside your sentence"),
        "sealsIt": _("You pay only if you win"),
        "yourTurn": _("The table waits for you"),
        "coins": pgettext("phone", "Your coins"),
        "importance": pgettext("phone", "Importance"),
        "settings": pgettext("phone", "Help and settings"),
        "help": pgettext("phone", "Help"),
        "language": pgettext("phone", "Language"),
        "theme": pgettext("phone", "Colours"),
        "auto": pgettext("theme", "Automatic"),
        "light": pgettext("theme", "Light"),
        "dark": pgettext("theme", "Dark"),
        "chime": _("A chime when the table waits for you"),
        "on": pgettext("switch", "On"),
        "off": pgettext("switch", "Off"),
        "close": _("Close"),
        "search": pgettext("phone", "Search"),
        "invent": _("Type a new one, or pick below"),
        "character": pgettext("phone", "Character"),
        "place": pgettext("phone", "Place"),
        "prop": pgettext("phone", "Prop"),
        "play": _("Play it"),
        "success": pgettext("die", "success"),
        "scan": _("Scan to take a seat"),
        "wifi": _("Join this Wi-Fi first. If it has no internet, turn mobile data off."),
    }
