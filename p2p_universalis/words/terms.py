"""The game's nouns and numbers."""

from collections.abc import Iterable

from p2p_universalis.rules import FactKind, Kind, Phase, Side, When
from p2p_universalis.words.i18n import _, ngettext, pgettext
from p2p_universalis.words.lines import one_line


def coins(count: int) -> str:
    return ngettext("{count} coin", "{count} coins", count).format(count=count)


def dice(count: int) -> str:
    return ngettext("{count} die", "{count} dice", count).format(count=count)


def listed(names: Iterable[str]) -> str:
    """`Ann, Ben and Cy`."""
    *others, last = [one_line(name) for name in names] or [""]
    if not others:
        return last
    return pgettext("list", "{others} and {last}").format(others=", ".join(others), last=last)


def duration(seconds: int) -> str:
    """A length of time in the largest unit that measures it exactly."""
    if seconds % 86_400 == 0:
        count = seconds // 86_400
        text = ngettext("{count} day", "{count} days", count)
    elif seconds % 3_600 == 0:
        count = seconds // 3_600
        text = ngettext("{count} hour", "{count} hours", count)
    elif seconds % 60 == 0:
        count = seconds // 60
        text = ngettext("{count} minute", "{count} minutes", count)
    else:
        count = seconds
        text = ngettext("{count} second", "{count} seconds", count)
    return text.format(count=count)


def phase_name(phase: Phase) -> str:
    return {
        Phase.LOBBY: pgettext("phase", "Lobby"),
        Phase.TENETS: pgettext("phase", "Tenets"),
        Phase.BIDDING: pgettext("phase", "Bidding"),
        Phase.FRAMING: pgettext("phase", "Framing"),
        Phase.SCENE: pgettext("phase", "Scene"),
        Phase.CHALLENGE: pgettext("phase", "Challenge"),
        Phase.VOTE: pgettext("phase", "Vote"),
        Phase.COMPLICATION: pgettext("phase", "Complication"),
        Phase.ROLLING: pgettext("phase", "Rolling"),
        Phase.OUTCOME: pgettext("phase", "Outcome"),
        Phase.ENDED: pgettext("phase", "The end"),
    }[phase]


def side_name(side: Side) -> str:
    if side is Side.INITIATORS:
        return pgettext("side", "initiators")
    return pgettext("side", "targets")


def kind_name(kind: Kind) -> str:
    return {
        Kind.CHARACTER: pgettext("component", "character"),
        Kind.PLACE: pgettext("component", "place"),
        Kind.PROP: pgettext("component", "prop"),
    }[kind]


def fact_kind_name(kind: FactKind) -> str:
    return {
        FactKind.TENET: pgettext("fact", "tenet"),
        FactKind.RULE: pgettext("fact", "house rule"),
        FactKind.WORLD: pgettext("fact", "fact"),
        FactKind.EVENT: pgettext("fact", "event"),
        FactKind.TIME: pgettext("fact", "time"),
        FactKind.DEPARTURE: pgettext("fact", "departure"),
        FactKind.ROLE: pgettext("fact", "role"),
        FactKind.NAME: pgettext("fact", "name"),
        FactKind.TRAIT: pgettext("fact", "trait"),
        FactKind.FLAW: pgettext("fact", "harmful trait"),
        FactKind.LINK: pgettext("fact", "link"),
        FactKind.OWNS: pgettext("fact", "belonging"),
        FactKind.MEMBER: pgettext("fact", "membership"),
        FactKind.SECRET: pgettext("fact", "secret trait"),
    }[kind]


def when_name(when: When) -> str:
    return {
        When.NOW: pgettext("when", "now"),
        When.PAST: pgettext("when", "the past"),
        When.FUTURE: pgettext("when", "the future"),
    }[when]


def frame_part(part: str) -> str:
    """One of the things that `missing_frame` lists."""
    return {
        "place": pgettext("frame", "a place"),
        "time": pgettext("frame", "a time"),
        "cast": pgettext("frame", "a character or prop"),
    }[part]


def titled(title: str, is_branch: bool) -> str:
    """The mark of a branch comes first, where cutting a long title cannot lose it."""
    return _("Branch: {title}").format(title=title) if is_branch else title
