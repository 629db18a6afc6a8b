"""F1: the present phase, what can be done in it and at what price, and the keys."""

from p2p_universalis.present import offers, status
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.widgets.panes import row_of
from p2p_universalis.tui.widgets.sheet import Row
from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog
from p2p_universalis.tui.widgets.text import HEADING, PAID, PRICE, plain
from p2p_universalis.words.i18n import _


def help_dialog(viewer: Viewer) -> SheetDialog:
    phase = status.about_the_phase(viewer)
    rows = [*map(row_of, phase.paragraphs)]
    keys = [
        ("Enter", _("Send what you wrote")),
        ("Ctrl+J", _("Begin a new line")),
        ("Ctrl+N", _("A new card: Tab goes from line to line, Enter plays it")),
        ("Ctrl+R", _("What you typed becomes a trait of the card with the heavy edge")),
        ("↑ ↓", _("Point at another card")),
        ("Ctrl+E", _("What you typed becomes an event")),
        ("Ctrl+S", _("Pay for what you said aloud")),
        ("Ctrl+O", _("Mend a typo: type the words as they should be")),
        ("Ctrl+B", _("Take back your latest move, and get its text back")),
        ("Ctrl+D", _("Start a complication; in one, propose to roll")),
        ("Ctrl+L", _("Show or fold the bookkeeping")),
        ("Tab", _("Go to the buttons and panes; arrows and Enter pick, Esc comes back")),
        ("F2 Ctrl+P", _("Everything you can do now")),
        ("F3", _("The book of components, facts and scenes")),
        ("F4 Ctrl+T", _("Switch between the story and table talk")),
        ("F5", _("Pass the turn on")),
        ("F6", _("Interrupt the narrator")),
        ("F7 Ctrl+F", _("A paid fact inside your sentence")),
        ("F8", _("Challenge a move; or click it in the story")),
        *([("F9", _("Hand the keyboard to another player"))] if viewer.shared else []),
        ("PgUp PgDn", _("Scroll the story")),
        ("Ctrl+Q", _("Quit. The game is always saved")),
    ]
    rows += [Row(), Row(plain(_("The keys"), HEADING))]
    rows += [Row(plain(f"{key:<11}", "bold") + plain(text), 11) for key, text in keys]
    marks = [
        (plain(_("Underlined"), PAID), _("Paid for, so a fact. The rest is colour")),
        (plain("2¢", PRICE), _("A price in coins. With * it was set by a tenet")),
        (plain("┆"), _("Provisional: most players have not seen it yet")),
        (plain("✗"), _("Struck by a challenge, or taken back")),
        (plain("⌂ ♦ ▪"), _("A place, a character, a prop. A trait with − is harmful")),
        (plain("→ ← +"), _("A link to another card, one from it, a belonging")),
        (plain("● ▲ ♣"), _("Each player's sign. ▶ marks whom the table waits for")),
        (plain("☑ ☒"), _("Ticked to help its component, or to hinder it")),
    ]
    rows += [Row(), Row(plain(_("The marks"), HEADING))]
    rows += [Row(mark.truncate(13, pad=True) + plain(text), 13) for mark, text in marks]
    rows += map(row_of, offers.explained(viewer))
    return SheetDialog(f"{phase.title} · " + _("↓ scrolls, Esc closes"), rows)
