"""Words for challenges, fines and ballots."""

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind, Party
from p2p_universalis.rules import events as ev
from p2p_universalis.words import terms
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import N_, _, ngettext, pgettext
from p2p_universalis.words.lines import Line
from p2p_universalis.words.wording import NP_, OfferWords, Wording, detail, quoted, said

# fmt: off
_OFFERS: dict[str, OfferWords] = {
    OfferKind.CHALLENGE: OfferWords(NP_("offer", "Challenge"),
        N_("Object to what another player stated. Play pauses.")),
    OfferKind.CONCEDE: OfferWords(NP_("offer", "Concede"),
        N_("Give way: your challenged move is struck.")),
    OfferKind.WITHDRAW: OfferWords(NP_("offer", "Withdraw"),
        N_("Withdraw your challenge, proposal or call for a fine.")),
    OfferKind.ESCALATE: OfferWords(NP_("offer", "Escalate"),
        N_("Stop talking and settle the challenge with coins.")),
    OfferKind.STAKE: OfferWords(NP_("offer", "Stake"),
        N_("Stake coins on a side. A fact doubles that side's coins."),
        NP_("price", "{price} or more")),
    OfferKind.DISALLOW: OfferWords(NP_("offer", "Disallow a fact"),
        N_("Propose that a cited fact has no bearing.")),
    OfferKind.FINE: OfferWords(NP_("offer", "Call for a fine"),
        N_("Call for a fine. If the vote goes against you, you pay.")),
    OfferKind.VOTE: OfferWords(NP_("offer", "Vote"), N_("Vote on the open question.")),
}
# fmt: on


def _challenged(event: ev.Challenged) -> Line:
    statement = quoted([worded(event.text, event.is_rule)]) or f"#{event.move}"
    template = _("{who} challenges {author} over {statement}: {reason}")
    return said(event, template, statement=statement)


def _staked(event: ev.Staked) -> Line:
    if event.party is Party.CHALLENGER:
        template = _("{who} backs the challenger: {coins}.")
    else:
        template = _("{who} backs the author: {coins}.")
    if event.fact:
        template += " " + _("The fact {fact} doubles that side.")
    fact = quoted([worded(event.fact, event.is_rule)])
    return said(event, template, coins=terms.coins(event.amount), fact=fact)


def _challenge_ended(event: ev.ChallengeEnded) -> Line:
    template = {
        ev.Ending.CONCEDED: _("{author} concedes."),
        ev.Ending.WITHDRAWN: _("{challenger} withdraws the challenge."),
        ev.Ending.UPHELD: _("{challenger} wins the challenge, {attack} to {defence}."),
        ev.Ending.REJECTED: _("The move of {author} stands, {defence} to {attack}."),
    }[event.ending]
    return said(event, template, attack=event.challenger_weight, defence=event.author_weight)


def _struck(event: ev.Struck) -> Line:
    texts = map(worded, event.texts[:5], (move in event.rules for move in event.moves))
    what = quoted(texts) or ", ".join(f"#{move}" for move in event.moves[:5])
    what += "…" * (len(event.moves) > 5)
    if event.undone_by:
        return said(event, _("{who} takes back {what}."), who=event.undone_by, what=what)
    return said(event, _("Struck, and the price returned: {what}."), what=what)


def _reinstated(event: ev.Reinstated) -> Line:
    count = len(event.moves)
    text = ngettext("{count} struck move stands again.", "{count} struck moves stand again.", count)
    return said(event, text, count=count)


def _fine_decided(event: ev.FineDecided) -> Line:
    if event.payer is None:
        template = _("The vote is tied, {yes} to {no}: nobody is fined.")
    elif event.payer == event.accused:
        template = _("{yes} for, {no} against: {who} is fined {coins}.")
    else:
        template = _("{yes} for, {no} against: the fine backfires, and {who} pays {coins}.")
    coins = terms.coins(event.amount)
    return said(event, template, yes=len(event.yes), no=len(event.no), who=event.payer, coins=coins)


WORDING = Wording(
    _OFFERS,
    events={
        ev.Challenged: _challenged,
        ev.Escalated: N_("{who} takes it to coins. Staking in turn: {order}."),
        ev.Staked: _staked,
        ev.ChallengeEnded: _challenge_ended,
        ev.Struck: _struck,
        ev.Reinstated: _reinstated,
        ev.FineQueued: N_("{who} calls for a fine on {accused} ({reason}). It will be heard next."),
        ev.FineDecided: _fine_decided,
        ev.Voted: lambda e: detail(e, _("{who} votes yes.") if e.yes else _("{who} votes no.")),
    },
    motions={
        rules.CallFine: lambda motion: pgettext("motion", "fine {who}"),
        rules.Disallow: lambda motion: pgettext("motion", "disallow the fact “{text}”"),
    },
)
