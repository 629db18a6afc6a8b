"""Learn to play: a practice game with two scripted companions, and a coach above the table."""

from functools import cache

from p2p_universalis import rules
from p2p_universalis.bots.course import Course
from p2p_universalis.table.session import Session
from p2p_universalis.tui.navigation import Navigator
from p2p_universalis.tui.tutorial.coach import Coach
from p2p_universalis.words.i18n import _, language


async def practice(name: str = "") -> Session:
    companions = [_("Mira"), _("Otto")]
    if not name or rules.look_alike(name, companions):
        name = _("Newcomer")
    setup = rules.Setup(_("The Last Pie on the Island"), language=language())
    return await Session.practice([name, *companions], setup)


def start(app: Navigator) -> None:
    # One course for the whole game, though a change of language makes a new coach.
    course = cache(Course)
    app.open_table(lambda: practice(app.settings.name), lambda session: Coach(course(session)))
