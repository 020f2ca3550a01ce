"""Model tests of the evaluator: true and false hands for each function, each chosen for a reason."""

import poker_hand_evaluator as evaluator
import pytest
from card import hand

NOTHING = "2S 5H 8C JS KH"

# Each shape comes with its largest group low and high, first and last, together and apart.
PAIRS = ["AS AH 4C 7D 9S", "2S 5H 8C KD KS", "7H 3S QC 9D 7C", "4D 10S JH 10C 2S"]
TWO_PAIRS = ["AS AH 6C 6D QS", "2S 9H 9C KD KS", "3H JS 7C 3D JC", "8S 8D 10H 5C 5S"]
TRIPLES = ["AS AH AC 5D 9S", "2S 6H KC KD KS", "7H 2S 7C QD 7D"]
FULL_HOUSES = ["AS AH AC 8D 8S", "4S 4H KC KD KS", "9H 3S 9C 3D 9D", "QH 6S 6C QD 6D"]
FOURS = ["AS AH AC AD 6S", "3H KS KH KC KD", "7S 7H JD 7C 7D", "10D 2C 10S 10H 10C"]
NO_MATCHES = [NOTHING, "AD 2D 3D 4D 5D", "9S 10H JC QD KS"]

ODD = ["A 3 5 7 9", "3 5 7 9 J", "5 7 9 J K", "9 A 7 3 5", "J 9 7 5 3", "7 K 5 J 9"]
EVEN = ["2 4 6 8 10", "4 6 8 10 Q", "6 8 10 Q A", "8 2 10 6 4", "Q 10 8 6 4", "A 10 6 Q 8"]
ORDINARY = ["5 6 7 8 9", "2 3 4 5 6"]
WRAPPED = ["7 9 J K A", "J K A 3 5", "8 10 Q A 2", "10 Q 2 4 6", "A 2 4 6 8"]
ONE_WRONG_CARD = ["2 3 5 7 9", "A 3 5 7 J", "3 5 8 9 J", "5 7 9 J Q", "3 4 6 8 10", "2 4 6 8 Q", "4 6 7 10 Q"]
NOT_STRAIGHTS = ORDINARY + WRAPPED + ONE_WRONG_CARD
WITH_A_PAIR = ["3S 3H 7C 9D JS", "5S 7H 9C 9D JS", "2S 4H 4C 8D 10S", "6S 8H 10C QD QS"]


def suited(choices, *suit_patterns):
    """Spell each choice of values in each pattern of suits."""
    return [
        " ".join(value + suit for value, suit in zip(values.split(), suits, strict=True))
        for values in choices
        for suits in suit_patterns
    ]


def cases(yes, no):
    return pytest.mark.parametrize(("text", "expected"), [(text, text in yes) for text in yes + no])


@cases(yes=PAIRS + TWO_PAIRS + TRIPLES + FULL_HOUSES + FOURS, no=NO_MATCHES)
def test_has_pair(text, expected):
    assert evaluator.has_pair(hand(text)) is expected


@cases(
    yes=suited(["2 5 8 J K", "4 4 9 10 Q", "3 5 7 9 J"], "SHCDS", "DCHSH", "CSHHD"),
    no=suited(["2 5 8 J K"], "HCDHC", "SCDDS", "DHSHD", "SSHCC", "SHSHS", "DDDDD"),
)
def test_has_rainbow(text, expected):
    assert evaluator.has_rainbow(hand(text)) is expected


@cases(yes=TWO_PAIRS + FULL_HOUSES, no=NO_MATCHES + PAIRS + TRIPLES + FOURS)
def test_has_two_pair(text, expected):
    assert evaluator.has_two_pair(hand(text)) is expected


@cases(yes=TRIPLES + FULL_HOUSES + FOURS, no=NO_MATCHES + PAIRS + TWO_PAIRS)
def test_has_three_of_a_kind(text, expected):
    assert evaluator.has_three_of_a_kind(hand(text)) is expected


@cases(yes=suited(ODD, "SHHCS", "DCHSD", "CCCCC"), no=suited(EVEN + NOT_STRAIGHTS, "SHHCS") + WITH_A_PAIR)
def test_has_odd_straight(text, expected):
    assert evaluator.has_odd_straight(hand(text)) is expected


@cases(yes=suited(EVEN, "SHHCS", "DCHSD", "CCCCC"), no=suited(ODD + NOT_STRAIGHTS, "SHHCS") + WITH_A_PAIR)
def test_has_even_straight(text, expected):
    assert evaluator.has_even_straight(hand(text)) is expected


@cases(
    yes=suited(["K 2 8 A 5", "3 5 7 9 J"], "SSSSS", "HHHHH", "CCCCC", "DDDDD"),
    no=suited(["K 2 8 A 5"], "CSSSS", "HDHHH", "CCHCC", "DDDSD", "SSSSH", "SHCDS"),
)
def test_has_flush(text, expected):
    assert evaluator.has_flush(hand(text)) is expected


@cases(yes=FULL_HOUSES, no=NO_MATCHES + PAIRS + TWO_PAIRS + TRIPLES + FOURS)
def test_has_full_house(text, expected):
    assert evaluator.has_full_house(hand(text)) is expected


@cases(yes=FOURS, no=NO_MATCHES + PAIRS + TWO_PAIRS + TRIPLES + FULL_HOUSES)
def test_has_four_of_a_kind(text, expected):
    assert evaluator.has_four_of_a_kind(hand(text)) is expected


@cases(
    yes=suited(ODD + EVEN, "SHCDS", "DCCHS"),
    no=suited(ODD + EVEN, "SHCSH", "HCDDH", "SSCDC", "DHSSH", "DDDDD") + suited(NOT_STRAIGHTS, "SHCDS") + WITH_A_PAIR,
)
def test_has_straight_rainbow(text, expected):
    assert evaluator.has_straight_rainbow(hand(text)) is expected


@cases(
    yes=suited(ODD + EVEN, "SSSSS", "HHHHH", "CCCCC", "DDDDD"),
    no=suited(ODD + EVEN, "HHHHD", "SCCCC", "SHCDS") + suited(NOT_STRAIGHTS, "DDDDD"),
)
def test_has_straight_flush(text, expected):
    assert evaluator.has_straight_flush(hand(text)) is expected
