import hashlib
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis.network.addresses import Address, hearsay, parse_address
from p2p_universalis.network.failures import AddressFlaw, MalformedAddress, MalformedCode
from p2p_universalis.network.pairing import codes
from p2p_universalis.network.pairing.wordlist import ENGLISH, RUSSIAN

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def test_word_lists_hold_a_byte_each():
    assert len(set(ENGLISH)) == len({word.replace("ё", "е") for word in RUSSIAN}) == 256
    assert len(ENGLISH) == len(RUSSIAN) == 256


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("  417 Tiger — APPLE, moon.\n", "417-tiger-apple-moon"),
        ("417tigerapplemoon", "417-tiger-apple-moon"),
        ("417 light house apple moon", "417-lighthouse-apple-moon"),
        ("４１７ tiger_apple_moon", "417-tiger-apple-moon"),
        ("417 ЕЖИК мед Орёл", "417-ёжик-мёд-орёл"),
        (unicodedata.normalize("NFD", "417 ёжик чайник мёд"), "417-ёжик-чайник-мёд"),
        ("417 nbuh z,kjrj keyf", "417-тигр-яблоко-луна"),  # Russian on an English layout.
        ("417 ешпук фззду ьщщт", "417-tiger-apple-moon"),
        ("417 tiger яблоко moon", "417-tiger-apple-moon"),
        ("417 232 4 146", "417-232-004-146"),
        ("417232004146", "417-232-004-146"),
    ],
)
def test_codes_are_read_however_they_are_typed(typed, code):
    assert codes.normalise(typed) == code


@quick
@given(st.integers(100, 999), st.binary(min_size=3, max_size=3))
def test_every_spelling_is_the_same_secret(number, secret):
    digits = "-".join([str(number), *(f"{byte:03}" for byte in secret)])
    for language in ("en", "ru", "digits"):
        spelt = codes.spell(digits, language)
        assert codes.password(spelt) == str(number).encode() + secret
        assert codes.normalise(spelt.upper().replace("-", "")) == spelt


def test_a_mistyped_word_gets_the_nearest():
    with pytest.raises(MalformedCode) as caught:
        codes.normalise("417 тигр яблако луна")
    assert (caught.value.word, caught.value.nearest) == ("яблако", "яблоко")
    assert "яблако" not in repr(caught.value)


@pytest.mark.parametrize(
    "typed",
    ["", "417", "tiger apple moon", "417 tiger apple", "41 tiger apple moon", "4" * 10**6],
    ids=lambda typed: typed[:20],
)
def test_a_code_of_the_wrong_shape(typed):
    with pytest.raises(MalformedCode) as caught:
        codes.normalise(typed)
    assert caught.value.word is None


@quick
@given(st.text() | st.lists(st.text(max_size=6) | st.sampled_from(RUSSIAN)).map(" ".join))
def test_any_text_is_a_code_or_a_typed_error(text):
    try:
        code = codes.normalise("417 " + text)
    except MalformedCode:
        return
    assert codes.normalise(code) == code


def test_new_codes_avoid_taken_nameplates():
    taken = [f"{number}-000-000-000" for number in range(100, 999)]
    number, *words = codes.new_code("ru", taken).split("-")
    assert number == "999"
    assert len(words) == 3
    assert set(words) <= set(RUSSIAN)
    assert len({codes.password(codes.new_code("en"))[3:] for _ in range(20)}) > 15


def test_check_words_say_the_same_in_both_languages():
    digest = hashlib.sha256(b"universalis/check/1\0key").digest()[:5]
    assert codes.check_words(b"key", "en").split() == [ENGLISH[byte] for byte in digest]
    assert codes.check_words(b"key", "ru").split() == [RUSSIAN[byte] for byte in digest]


@pytest.mark.parametrize(
    ("typed", "host"),
    [
        (" 192.168.1.5 : 4000 ", "192.168.1.5"),
        ("[FD00:0::1]:4000", "fd00::1"),
        ("[fe80::1%1]:4000", "fe80::1%1"),
        ("fe80::1%1:4000", "fe80::1%1"),
        ("[::ffff:10.0.0.1]:4000", "10.0.0.1"),
        ("Laptop.local:4000", "laptop.local"),
    ],
)
def test_addresses(typed, host):
    assert parse_address(typed) == Address(host, 4000) == parse_address(str(Address(host, 4000)))


@pytest.mark.parametrize(
    ("typed", "flaw"),
    [
        ("192.168.1.5", AddressFlaw.PORT),
        ("192.168.1.5:65536", AddressFlaw.PORT),
        ("fe80::1:4000", AddressFlaw.PORT),
        ("192.168.1:4000", AddressFlaw.SHAPE),
        ("http://host:80", AddressFlaw.SHAPE),
        ("[fe80::1%no-such-thing]:4000", AddressFlaw.ZONE),
    ],
)
def test_malformed_addresses(typed, flaw):
    with pytest.raises(MalformedAddress) as caught:
        parse_address(typed)
    assert caught.value.flaw is flaw


@quick
@given(st.text() | st.text("fe80:%[].1\0"), st.sampled_from(["", ":1", "]:1"]))
def test_any_text_is_an_address_or_a_typed_error(text, ending):
    try:
        address = parse_address(text + ending)
    except MalformedAddress:
        return
    assert parse_address(str(address)) == address


def test_a_stranger_cannot_point_us_at_ourselves_or_at_groups():
    for host in ("127.0.0.1", "::1", "::ffff:127.0.0.1", "224.0.0.1", "0.0.0.0", "a.name"):
        assert hearsay(host, 1, teller="10.0.0.2") is None
    assert hearsay("fe80::2%9", 1, teller="fe80::3%4") == Address("fe80::2%4", 1)
