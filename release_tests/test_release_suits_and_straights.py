"""Release tests of rainbows, flushes and the four kinds of straight."""

from itertools import product

import poker_hand_evaluator as evaluator
from card import SUITS, hand
from release_hands import (
    EVEN_STRAIGHTS,
    FOUR,
    FULL_HOUSE,
    NO_MATCH,
    ODD_STRAIGHTS,
    PAIR,
    STRAIGHTS,
    SUIT_SEQUENCES,
    TRIPLE,
    TWO_PAIR,
    all_different,
    cards_of,
    evenly_spaced,
    flushes,
    in_all_suits,
    in_any_suits,
    in_one_suit,
    of_every_value,
    one_value_off,
    same_parity,
    with_suit_count,
)

MATCHING_VALUES = [(4, 4, 7, 9, 12), (3, 3, 8, 8, 13), (1, 6, 6, 6, 11), (2, 2, 10, 10, 10), (5, 5, 5, 5, 9)]


def check(function, yes, no):
    for expected, hands in ((True, yes), (False, no)):
        for cards in hands:
            assert function(cards) is expected


def each(build, choices):
    return [build(values) for values in choices]


def in_each_suit(straights):
    return [cards_of(straight, [suit] * 5) for straight, suit in product(straights, SUITS)]


def however_suited(straights):
    return each(in_any_suits, straights) + each(in_all_suits, straights) + in_each_suit(straights)


def straights_with_suit_count(*counts, every=1):
    """The straights take turns over the sequences of suits that hold one of these numbers of different suits."""
    sequences = [suits for suits in SUIT_SEQUENCES if len(set(suits)) in counts][::every]
    return [cards_of(STRAIGHTS[number % 6], suits) for number, suits in enumerate(sequences)]


def test_rainbow_in_each_arrangement():
    """has_rainbow finds the four suits wherever they are, and is False for one or two suits."""
    check(evaluator.has_rainbow, yes=with_suit_count(4), no=with_suit_count(1, 2))


def test_rainbow_with_one_suit_missing():
    """has_rainbow is False when any one suit is missing."""
    check(evaluator.has_rainbow, yes=[hand("3S 6H 7C 10D QD")], no=with_suit_count(3))


def test_rainbow_ignores_values():
    """has_rainbow looks at suits, even when the values make another hand."""
    no = [hand("9S 9H 9C 4S 4H"), hand("AH 3C 5D 7H 9C"), hand("AS 2S 3S 4S 5S")]
    check(evaluator.has_rainbow, yes=each(in_all_suits, MATCHING_VALUES + STRAIGHTS), no=no)


def test_flush_in_each_suit():
    """has_flush finds a flush in any suit, and is False for three or four suits."""
    check(evaluator.has_flush, yes=flushes(), no=with_suit_count(3, 4))


def test_flush_needs_all_five_cards():
    """has_flush is False when the hand holds two suits, even if only one card differs."""
    check(evaluator.has_flush, yes=[hand("3C 6C 7C 10C QC")], no=with_suit_count(2))


def test_flush_ignores_values():
    """has_flush looks at suits, even when the values make another hand."""
    check(evaluator.has_flush, yes=in_each_suit(STRAIGHTS), no=each(in_any_suits, MATCHING_VALUES))


def test_each_odd_straight_in_any_suits():
    """has_odd_straight finds all three odd straights in any suits, but not the even ones."""
    check(evaluator.has_odd_straight, yes=however_suited(ODD_STRAIGHTS), no=however_suited(EVEN_STRAIGHTS))


def test_odd_straight_with_one_wrong_card():
    """has_odd_straight is False when one card of the straight is replaced."""
    no = each(in_any_suits, one_value_off(ODD_STRAIGHTS))
    check(evaluator.has_odd_straight, yes=[hand("3D 5C 7S 9S JH")], no=no)


def test_odd_straight_lookalikes():
    """has_odd_straight is False for ordinary straights, wrap-arounds and odd values with a gap."""
    no = each(in_any_suits, evenly_spaced() + same_parity())
    check(evaluator.has_odd_straight, yes=[hand("3D 5C 7S 9S JH")], no=no)


def test_each_even_straight_in_any_suits():
    """has_even_straight finds all three even straights in any suits, but not the odd ones."""
    check(evaluator.has_even_straight, yes=however_suited(EVEN_STRAIGHTS), no=however_suited(ODD_STRAIGHTS))


def test_even_straight_with_one_wrong_card():
    """has_even_straight is False when one card of the straight is replaced."""
    no = each(in_any_suits, one_value_off(EVEN_STRAIGHTS))
    check(evaluator.has_even_straight, yes=[hand("2D 4C 6S 8S 10H")], no=no)


def test_even_straight_lookalikes():
    """has_even_straight is False for ordinary straights, wrap-arounds and even values with a gap."""
    no = each(in_any_suits, evenly_spaced() + same_parity())
    check(evaluator.has_even_straight, yes=[hand("2D 4C 6S 8S 10H")], no=no)


def test_straight_rainbow_from_each_straight():
    """has_straight_rainbow finds every odd and even straight that holds all four suits."""
    no = of_every_value(NO_MATCH, PAIR, TWO_PAIR, TRIPLE, FULL_HOUSE, FOUR)[::6]
    check(evaluator.has_straight_rainbow, yes=straights_with_suit_count(4, every=5), no=no)


def test_straight_rainbow_needs_all_four_suits():
    """has_straight_rainbow is False for a straight that lacks a suit."""
    no = straights_with_suit_count(2, 3, every=7) + in_each_suit(STRAIGHTS)
    check(evaluator.has_straight_rainbow, yes=[hand("3D 5C 7S 9S JH")], no=no)


def test_straight_rainbow_needs_a_straight():
    """has_straight_rainbow is False for a rainbow that is not quite a straight."""
    no = each(in_all_suits, one_value_off(STRAIGHTS) + evenly_spaced() + same_parity())
    check(evaluator.has_straight_rainbow, yes=[hand("3D 5C 7S 9S JH")], no=no)


def test_straight_flush_from_each_straight():
    """has_straight_flush finds every odd and even straight in every suit."""
    check(evaluator.has_straight_flush, yes=in_each_suit(STRAIGHTS), no=each(in_any_suits, MATCHING_VALUES))


def test_straight_flush_needs_one_suit():
    """has_straight_flush is False for a straight that holds more than one suit."""
    no = straights_with_suit_count(2) + straights_with_suit_count(3, 4, every=37)
    check(evaluator.has_straight_flush, yes=[hand("3C 5C 7C 9C JC")], no=no)


def test_straight_flush_needs_a_straight():
    """has_straight_flush is False for a flush that is not quite a straight."""
    no = each(in_one_suit, all_different(one_value_off(STRAIGHTS)) + evenly_spaced() + same_parity())
    check(evaluator.has_straight_flush, yes=[hand("3C 5C 7C 9C JC")], no=no)
