"""One short game in both languages, cut where each phase begins. The first seat watches it."""

import re

NAMES = {"en": ["Alice", "Bob", "Carol"], "ru": ["Алиса", "Борис", "Вера"]}
TITLES = {"en": "The Salt Road", "ru": "Соляной путь"}

# Text in braces is {English|Russian}.
_PHASES = {
    "tenets": """
        0: /tenet {A sea story with no magic|Морская история без магии}
        1: /tenet {Nobody dies off stage|Никто не гибнет за сценой}
        2: /say {Smugglers, then?|Значит, контрабандисты?}
        2: /pass
    """,
    "bidding": """
        0: /pass
        1: /pass
        1: /bid 8
    """,
    "framing": """
        2: /bid 2
        0: /bid 10
        0: /place {lighthouse|маяк}
    """,
    "scene": """
        0: /time now
        0: {A (/character smuggler) called (/name Mara) climbs the wet stairs, \
counting them under her breath.|По мокрой лестнице, считая ступени, поднимается \
(/character контрабандистка) по имени (/name Мара).}
        0: /trait {Mara: sure-footed|Мара: ловкая}
        0: /flaw {Mara: afraid of fire|Мара: боится огня}
        1: /interrupt
        1: /character {keeper|смотритель}
        1: /trait {keeper: sleeps lightly|смотритель: чутко спит}
        1: {The lamp goes out.|Лампа гаснет.}
        2: /say {Oh, good one|О, отлично}
        1: /pass
        2: /pass
    """,
    "challenge": """
        0: /event {Mara flies to the top|Мара взлетает наверх}
        1: /challenge {We said no magic|Мы же решили: без магии}
        1: /escalate
        1: /back challenger 2 citing {no magic|без магии}
        2: /back author 1
    """,
    "vote": """
        0: /pass
        1: /fine {Carol: eating all the biscuits|Вера: съела всё печенье}
        2: /vote no
    """,
    "complication": """
        0: /vote no
        1: /vote yes
        0: /conflict {Mara vs keeper|Мара vs смотритель}
        0: /boost {Mara: sure-footed|Мара: ловкая}
        0: /dice 2: {the storm covers her steps|шторм глушит шаги}
        0: /boost {keeper: sleeps lightly|смотритель: чутко спит}
        0: /boost {keeper: keeper|смотритель: смотритель}
    """,
    "rolling": """
        0: /rule dice table
        0: /resolve
        1: /agree
        2: /agree
    """,
    "outcome": """
        0: /roll 2 5 9
        1: /roll 4 7
    """,
    "ended": """
        0: /event {Mara slips past|Мара проскальзывает мимо}
        0: /pass
        1: /pass
        0: /finish
        1: /vote yes
    """,
}


def phases(language="en"):
    """Phase -> the lines that lead to it from the phase before."""
    half = r"\2" if language == "ru" else r"\1"
    return {phase: re.sub(r"\{(.*?)\|(.*?)\}", half, lines) for phase, lines in _PHASES.items()}


def up_to(last):
    scripts = phases()
    return "".join(list(scripts.values())[: list(scripts).index(last) + 1])
