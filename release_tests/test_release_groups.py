"""Release tests of the five hands that are made of equal values."""

import poker_hand_evaluator as evaluator
from release_hands import (
    FOUR,
    FULL_HOUSE,
    NO_MATCH,
    PAIR,
    TRIPLE,
    TWO_PAIR,
    flushes,
    of_every_suit_choice,
    of_every_two_values,
    of_every_value,
    suits_that_equal_values,
)


def check(function, yes, no):
    for expected, hands in ((True, yes), (False, no)):
        for cards in hands:
            assert function(cards) is expected


def test_pair_of_each_value():
    """has_pair finds a pair of any value, and none among five different values."""
    check(evaluator.has_pair, yes=of_every_value(PAIR), no=of_every_value(NO_MATCH))


def test_pair_inside_better_hands():
    """has_pair is True when the pair is part of a better hand."""
    check(evaluator.has_pair, yes=of_every_value(TWO_PAIR, TRIPLE, FULL_HOUSE, FOUR), no=of_every_value(NO_MATCH)[:2])


def test_pair_ignores_suits():
    """has_pair looks at values, whatever the suits are."""
    check(evaluator.has_pair, yes=of_every_suit_choice(PAIR), no=flushes() + suits_that_equal_values())


def test_two_pair_of_each_two_values():
    """has_two_pair finds pairs of any two values, and is False for one pair or none."""
    check(evaluator.has_two_pair, yes=of_every_two_values(TWO_PAIR), no=of_every_value(NO_MATCH, PAIR))


def test_two_pair_needs_different_values():
    """has_two_pair is True for a full house, but False for only three or four of a kind."""
    check(evaluator.has_two_pair, yes=of_every_value(FULL_HOUSE), no=of_every_value(TRIPLE, FOUR))


def test_two_pair_ignores_suits():
    """has_two_pair looks at values, whatever the suits are."""
    check(evaluator.has_two_pair, yes=of_every_suit_choice(TWO_PAIR), no=flushes() + suits_that_equal_values())


def test_three_of_a_kind_of_each_value():
    """has_three_of_a_kind finds three cards of any value, and is False for pairs."""
    check(evaluator.has_three_of_a_kind, yes=of_every_value(TRIPLE), no=of_every_value(NO_MATCH, PAIR, TWO_PAIR))


def test_three_of_a_kind_inside_better_hands():
    """has_three_of_a_kind is True for a full house and for four of a kind."""
    check(evaluator.has_three_of_a_kind, yes=of_every_value(FULL_HOUSE, FOUR), no=of_every_value(NO_MATCH)[:2])


def test_three_of_a_kind_ignores_suits():
    """has_three_of_a_kind looks at values, whatever the suits are."""
    check(evaluator.has_three_of_a_kind, yes=of_every_suit_choice(TRIPLE), no=flushes() + suits_that_equal_values())


def test_full_house_of_each_two_values():
    """has_full_house finds three of any value with two of any other."""
    check(evaluator.has_full_house, yes=of_every_two_values(FULL_HOUSE), no=of_every_value(NO_MATCH, PAIR))


def test_full_house_needs_both_groups():
    """has_full_house is False for only two pair, three of a kind or four of a kind."""
    check(evaluator.has_full_house, yes=of_every_value(FULL_HOUSE)[:2], no=of_every_value(TWO_PAIR, TRIPLE, FOUR))


def test_full_house_ignores_suits():
    """has_full_house looks at values, whatever the suits are."""
    check(evaluator.has_full_house, yes=of_every_suit_choice(FULL_HOUSE), no=flushes() + suits_that_equal_values())


def test_four_of_a_kind_of_each_value():
    """has_four_of_a_kind finds four cards of any value, with any fifth card."""
    check(evaluator.has_four_of_a_kind, yes=of_every_two_values(FOUR), no=of_every_value(NO_MATCH, PAIR))


def test_four_of_a_kind_needs_all_four():
    """has_four_of_a_kind is False for two pair, three of a kind and a full house."""
    check(evaluator.has_four_of_a_kind, yes=of_every_value(FOUR)[:2], no=of_every_value(TWO_PAIR, TRIPLE, FULL_HOUSE))


def test_four_of_a_kind_ignores_suits():
    """has_four_of_a_kind looks at values, whatever the suits are."""
    check(evaluator.has_four_of_a_kind, yes=of_every_suit_choice(FOUR), no=flushes() + suits_that_equal_values())
