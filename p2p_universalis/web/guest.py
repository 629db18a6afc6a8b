"""One guest's seat: what their phone asks goes to a dispatcher that knows no other seat."""

from typing import Any

from msgspec.structs import replace

from p2p_universalis import export
from p2p_universalis.commands import LocalName
from p2p_universalis.present import card_writing, composing, menus, offers, recap, status
from p2p_universalis.present.answers import Answer, Json, refusal
from p2p_universalis.present.boards.framing import WAYS
from p2p_universalis.present.coins import Account
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import Destination, Intent, Open, SendCard, Serve, Submit
from p2p_universalis.present.paragraphs import GAP, headed, said
from p2p_universalis.present.parts import Alternative, Article, Paragraph, Questionnaire
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.session import Session
from p2p_universalis.web import requests
from p2p_universalis.web.allowed import allows, for_a_phone, only_allowed
from p2p_universalis.web.connection import Throttle
from p2p_universalis.web.screens import trust
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role, clean

MAX_ALTERNATIVES = 500
_RECEIPTS = 8
_ACTS_A_SECOND, _ACTS_AT_ONCE = 2, 60
_BOOK_SECONDS = 3


class Guest:
    """It outlasts the phone's connections, so that an open form survives a locked screen."""

    def __init__(self, session: Session, view: SeatView) -> None:
        self.viewer = Viewer(session, view, on_phone=True)
        self.viewer.notices_told = len(view.notices)
        self.bookkeeping = False
        self._dispatcher = Dispatcher(self.viewer)
        self._replies: dict[str, Json] = {}
        self._alternatives: dict[str, list[Alternative]] = {}
        """Of the latest questionnaire. The page picks them by number."""
        self._pace = Throttle(_ACTS_A_SECOND, _ACTS_AT_ONCE)
        self._book_pace = Throttle(1 / _BOOK_SECONDS, 2)

    async def reply(self, request: requests.GuestRequest) -> Json:
        viewer = self.viewer
        with viewer.speaking():
            match request:
                case requests.TryLine(text=text, purpose=purpose):
                    if request.typing and purpose is not composing.Purpose.NUMBER:
                        viewer.set_typing(True)
                    return {
                        "forecast": composing.forecast(viewer, text, purpose),
                        "completions": composing.completions(viewer, text),
                    }
                case requests.PriceForm(intent=SendCard() as card):
                    return {"card": card_writing.preview(viewer, card)}
                case requests.PriceForm(intent=Submit() as filled):
                    return {"price": self._dispatcher.flow.preview(self._with_values(filled))}
                case requests.Invent(part=part, typed=typed) if part in WAYS:
                    return {"entries": menus.invented(viewer, part, typed)}
                case requests.SendLine() | requests.Press():
                    return await self._once(request)
            return {"shows": _not_for_phones()}

    async def _once(self, act: requests.SendLine | requests.Press) -> Json:
        await self._pace.wait()
        view = self.viewer.view
        receipts = view.receipts
        if act.id in receipts:
            unsure = _(
                "The laptop restarted just then. If this is not in the story, send it again."
            )
            return self._replies.get(act.id) or {"shows": refusal("unsure", unsure)}
        if act.again and act.seen != view.table.length:
            late = _(
                "That did not reach the table, and the story has moved on. Nothing was played."
            )
            return {"shows": refusal("late", late)}
        # On disk before the move, so that not even a crash between the two can play it twice.
        view.receipts = receipts = [*receipts, act.id][-_RECEIPTS:]
        if isinstance(act, requests.Press):
            reply = await self._do(act.intent, act.draft)
        elif isinstance(sent := self._dispatcher.send(act.text, act.purpose), Serve):
            reply = await self._do(sent)
        else:
            self.viewer.set_typing(False)
            reply = {"shows": sent}
        self._replies = {id: each for id, each in self._replies.items() if id in receipts}
        self._replies[act.id] = reply
        return reply

    async def _do(self, intent: Intent, draft: str = "") -> Json:
        if not allows(intent):
            return {"shows": _not_for_phones()}
        flow = self._dispatcher.flow
        intent = self._with_values(intent) if isinstance(intent, Submit) else intent
        match reaction := self._dispatcher.do(intent, draft):
            case Serve() | Open() if not allows(reaction):
                return {"shows": _not_for_phones()}
            case Serve(LocalName.EXPORT):
                await self._book_pace.wait()
                return {"book": export.render(self.viewer.table, export.BookFormat.HTML)}
            case Serve():
                return {"shows": await self._dispatcher.serve(reaction)}
            case Open():
                return {"shows": self._open(reaction.destination)}
            case Questionnaire():
                return self._ask(reaction)
            case Answer(ok=False) if isinstance(intent, Submit):
                return {"shows": reaction, "ways": only_allowed(flow.ways_past(intent))}
        return {"shows": for_a_phone(reaction)}

    def _open(self, destination: Destination) -> Article | Answer:
        viewer, view = self.viewer, self.viewer.view
        match destination:
            case Destination.HELP:
                return _help(viewer)
            case Destination.RECAP:
                return Article(_("Recap"), recap.recap(view))
            case Destination.NOTEBOOK:
                note = said(_("On a phone you can read it, but not write in it."), Role.MUTED)
                lines = clean(viewer.table.notebook.text).split("\n")
                return Article(_("The shared notebook"), [note, *map(said, lines)])
            case Destination.COINS if view.seat is not None:
                account = Account(view, view.seat)
                while not account.whole:
                    account.read_on()
                return Article(_("Where my coins went"), list(account.summary()))
            case Destination.BOOKKEEPING:
                self.bookkeeping = not self.bookkeeping
        return Answer()

    def _ask(self, asked: Questionnaire) -> Json:
        self._alternatives, picks = {}, {}
        for blank in (each for each in asked.blanks if each.kind == "pick"):
            found = self._dispatcher.flow.alternatives(asked.id, blank.name)
            held = (blank.initial or ()) if blank.many else (blank.initial,)
            if len(found) > MAX_ALTERNATIVES:
                found = sorted(found, key=lambda each: each.value not in held)[:MAX_ALTERNATIVES]
            self._alternatives[blank.name] = found
            picks[blank.name] = [
                {"label": each.label, "note": each.note, "picked": each.value in held}
                for each in found
            ]
        blanks = [replace(b, initial=None) if b.kind == "pick" else b for b in asked.blanks]
        return {"shows": replace(asked, blanks=blanks), "picks": picks}

    def _with_values(self, filled: Submit) -> Submit:
        """Only text, and what was offered, reaches the form."""
        answers: dict[str, Any] = {}
        for name, answer in filled.answers.items():
            if name not in self._alternatives:
                answers[name] = answer if isinstance(answer, str) else ""
                continue
            offered = [each.value for each in self._alternatives[name]]
            numbers = answer if isinstance(answer, list) else [answer]
            values = tuple(value for n, value in enumerate(offered) if n in numbers)
            answers[name] = values if isinstance(answer, list) else next(iter(values), None)
        return replace(filled, answers=answers)


def _not_for_phones() -> Answer:
    return refusal("not_for_phones", _("That can be done only at the laptop."))


def _help(viewer: Viewer) -> Article:
    phase = status.about_the_phase(viewer)
    using = _(
        "Write in the box at the bottom: words, or any command such as /help. The buttons above "
        "it are what you can do now, and + buys a fact inside your sentence. Tap a card or a "
        "player for more. Words that were paid for are bold."
    )
    paragraphs: list[Paragraph] = [
        *phase.paragraphs,
        *headed(_("On a phone"), [said(using), GAP, said(trust(viewer.session))]),
        *offers.explained(viewer),
    ]
    return Article(phase.title, paragraphs)
