import re

import pytest

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.doctor import Finding, Level, Sign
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
from p2p_universalis.words import i18n, network

ERRORS = [
    NetworkFailure(),
    MalformedCode(),
    MalformedCode("zzz"),
    MalformedCode("tigre", "tiger"),
    *(MalformedAddress("{x}\x1b", flaw) for flaw in AddressFlaw),
    WrongCode(),
    *(NoTable("417", status) for status in (None, *Discovery)),
    *(Unreachable([Address("fe80::1%2", 5)], seen) for seen in (True, False)),
    *(TooManyGuesses(wait) for wait in (1, 2, 5)),
    OtherVersion(2, 1),
    OtherVersion(1, 2),
]


@pytest.fixture(params=["en", "ru"])
def language(request):
    before = i18n.language()
    i18n.set_language(request.param)
    yield request.param
    i18n.set_language(before)


def test_everything_has_words_of_its_own(language):
    texts = [
        *map(network.explain, ERRORS),
        *map(network.discovery_status, Discovery),
        *map(network.level, Level),
        *(network.finding(Finding(sign, "{x}", ("10.0.0.1",))) for sign in Sign),
        network.unreachable_peer("{x}"),
    ]
    assert len(set(texts)) == len(texts)
    for text in texts:
        assert bool(re.search("[а-я]", text)) == (language == "ru"), text
        assert text.isprintable()
        assert "{" not in text.replace("{x}", "")
