"""The one way in: every typed line and every picked control of a viewer comes here."""

from p2p_universalis import commands, rules
from p2p_universalis.commands import Local, LocalName, Say, forms
from p2p_universalis.present import (
    card_writing,
    components,
    composing,
    inline,
    menus,
    players,
    shortcuts,
    talk,
    tenets,
)
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.boards import ticks
from p2p_universalis.present.flow import Answers, MoveFlow, Reaction
from p2p_universalis.present.intents import (
    Begin,
    Destination,
    Intent,
    Open,
    Pick,
    Play,
    Recover,
    SendCard,
    SendDraws,
    Serve,
    Shortcut,
    Sit,
    Speak,
    Stay,
    Submit,
    TableTalk,
    TickDraw,
    Touch,
    VoteTogether,
)
from p2p_universalis.present.parts import Insertion, Menu, Questionnaire
from p2p_universalis.present.program_commands import ProgramCommands, ServeFiles
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.words.i18n import LANGUAGES, _

_TALK_TO_READ = 500


class Dispatcher:
    """Moves are played at once. A command may have to wait, so it comes back as `Serve`."""

    def __init__(self, viewer: Viewer, files: ServeFiles | None = None) -> None:
        self.viewer = viewer
        self.flow = MoveFlow(viewer)
        self.program = ProgramCommands(viewer, files)

    async def line(self, line: str) -> Answer:
        """Take any line: a move, talk, or a command."""
        sent = self.send(line)
        return await self.serve(sent) if isinstance(sent, Serve) else sent

    def send(self, line: str, purpose: composing.Purpose | None = None) -> Answer | Serve:
        match meant := composing.read(self.viewer, line, purpose):
            case Answer():
                return meant
            case Local():
                return Serve(meant.name, meant.argument)
            case Say():
                return self.viewer.say(meant.text)
        return self.viewer.play(meant)

    async def serve(self, command: Serve) -> Answer:
        return await self.program.serve(Local(command.name, command.argument))

    def do(self, intent: Intent, draft: str = "") -> Reaction | Open:
        """What to show next. An `Open` that comes back is for a screen of the front end's own.

        `draft` is what stands in the text box: a move that needs words begins with it.
        """
        viewer = self.viewer
        if not isinstance(intent, Pick | Submit):
            self.flow.draft = composing.plain_words(draft)
        with viewer.speaking():
            match intent:
                case Shortcut():
                    return shortcuts.take(viewer, self.flow, intent, self.flow.draft)
                case SendCard():
                    return card_writing.send(viewer, intent)
                case SendDraws():
                    return ticks.send(viewer)
                case TickDraw():
                    ticks.toggle(viewer, intent)
                case Touch():
                    self._touch(intent.component)
                case VoteTogether():
                    return self._vote_together()
                case Play():
                    return viewer.play(intent.action)
                case TableTalk():
                    return viewer.say(intent.text)
                case Begin():
                    return self.flow.begin(intent)
                case Pick():
                    return self.flow.pick(intent)
                case Submit():
                    return self.flow.submit(intent)
                case Serve():
                    return intent
                case Open():
                    return self._open(intent) or Answer()
                case Recover():
                    return self._recover(intent)
                case Sit():
                    viewer.sit(intent.seat)
                    viewer.new_hidden_bid()  # They took it for something else, so do not ask.
                case Speak():
                    viewer.view.language = intent.language
                case Stay():
                    viewer.declined_branches.add(intent.branch)
        return Answer()

    def _open(self, intent: Open) -> Reaction | Open | None:
        viewer = self.viewer
        match intent.destination:
            case Destination.MENU:
                return menus.everything(viewer, self.flow)
            case Destination.NEXT_STEP:
                step = menus.next_step(viewer)
                return step if step is None or isinstance(step, Menu) else self.do(step)
            case Destination.INLINE_FACT:
                return inline.purchases(viewer, self.flow, intent.draft)
            case Destination.COMPONENTS:
                return components.all_components(viewer)
            case Destination.CARD if self._may_write(intent.subject):
                self._touch(intent.subject)
                return card_writing.known_card(viewer, intent.subject)
            case Destination.COMPONENT | Destination.CARD:
                self._touch(intent.subject)
                return components.in_full(viewer, intent.subject)
            case Destination.PLAYERS:
                return players.all_players(viewer)
            case Destination.PLAYER:
                return players.in_full(viewer, intent.subject)
            case Destination.HAND_OVER:
                return players.hand_over(viewer)
            case Destination.TENETS:
                return tenets.in_full(viewer)
            case Destination.TALK:
                return talk.talk(viewer, _TALK_TO_READ)
            case Destination.FRIEND:
                return self._ask_for_a_friend()
        return intent

    def _touch(self, component: int) -> None:
        self.viewer.pointed[self.viewer.seat] = component, self.viewer.state.moves

    def _may_write(self, id: int) -> bool:
        viewer = self.viewer
        known = id in viewer.state.components
        return known and rules.OfferKind.TRAIT in viewer.offers and components.may_write(viewer, id)

    def _vote_together(self) -> Answer:
        viewer = self.viewer
        asked = [each.opened for each in viewer.state.rounds]
        for view in viewer.views:
            # A vote closes once it is decided, and another may wait beneath it.
            still_open = [each.opened for each in viewer.state.rounds] == asked
            if (
                still_open
                and view.awaited
                and not (answer := viewer.play(rules.Vote(True), view)).ok
            ):
                return answer
        return Answer()

    def _recover(self, intent: Recover) -> Reaction:
        view = self.viewer.view
        for lost in view.returned:
            if lost.id.hex() == intent.move and intent.how == "edit":
                line = commands.write(lost.action, lost.state)
                return Insertion(line, then=Recover(intent.move, "discard"))
            if lost.id.hex() == intent.move or intent.how == "discard all":
                if intent.how == "replay" and not (answer := self.viewer.play(lost.action)).ok:
                    return answer
                view.dismiss(lost)  # It stays readable as a cut scene.
        return Answer()

    def _ask_for_a_friend(self) -> Questionnaire:
        def command(answers: Answers) -> Serve:
            name, language = answers.get("name", ""), answers.get("language") or ""
            return Serve(LocalName.FRIEND, f"{name}: {language}")

        languages = [forms.StepOption(name, code) for code, name in LANGUAGES.items()]
        fields: list[forms.Field] = [
            forms.Writing("name", _("Their name")),
            forms.Picking("language", _("Their language"), lambda: languages, nothing=_("as mine")),
        ]
        about = _(
            "They get a seat and coins of their own. The keyboard goes to whichever of you must "
            "act, and bids are hidden."
        )
        title = _("Add a friend at this laptop")
        return self.flow.ask_for(title, fields, command, about, _("Ask for a seat"))
