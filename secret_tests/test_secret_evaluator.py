"""Secret tests of the evaluator: the order of the cards, the ends of the range, and the list that is passed in."""

from itertools import cycle, permutations

import poker_hand_evaluator as evaluator
from card import SUITS, hand
from secret_hands import (
    EVEN,
    ODD,
    RAINBOWS,
    dealt,
    every_ordering,
    extreme_values,
    in_every_order,
    in_many_orders,
    misplaced_aces,
    near_straights,
    rotations,
    shape,
    suited,
)

PAIRS = ("2111", "221", "311", "32", "41")
TWO_PAIRS = ("221", "32")
TRIPLES = ("311", "32", "41")


def check_answers(function, hands, expected):
    for cards in hands:
        assert function(cards) is expected


def check_by_shape(function, hands, true_shapes):
    for cards in hands:
        expected = shape(cards) in true_shapes
        assert function(cards) is expected


def check_cards_survive(function, yes, no):
    for text, expected in ((yes, True), (no, False)):
        cards = hand(text)
        assert function(cards) is expected
        left = sorted(cards, key=repr)
        assert left == sorted(hand(text), key=repr), "The list must still hold the same five cards after the call."


def orders_of(text):
    return map(list, permutations(hand(text)))


def as_rainbows(choices):
    return map(suited, choices, cycle(RAINBOWS))


def as_flushes(choices):
    return [suited(values, [suit] * 5) for values, suit in zip(choices, cycle(SUITS))]


def test_pair_whatever_the_order():
    """has_pair gives the same answer in any order of the cards."""
    check_by_shape(evaluator.has_pair, every_ordering(), PAIRS)


def test_pair_at_the_ends_of_the_range():
    """has_pair is right about hands with aces, kings and their neighbours."""
    check_by_shape(evaluator.has_pair, extreme_values(), PAIRS)


def test_pair_leaves_the_same_five_cards():
    """has_pair leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_pair, yes="KD 4S 9H 4C AS", no="KD 4S 9H 6C AS")


def test_rainbow_whatever_the_order():
    """has_rainbow gives the same answer in any order of the cards."""
    check_answers(evaluator.has_rainbow, orders_of("AD 6S 6C 10H KS"), True)
    check_answers(evaluator.has_rainbow, rotations(hand("AD 6S 6C 10D KS")), False)


def test_rainbow_leaves_the_same_five_cards():
    """has_rainbow leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_rainbow, yes="KD 4S 9H 4C AS", no="KD 4S 9H 4D AS")


def test_two_pair_whatever_the_order():
    """has_two_pair gives the same answer in any order of the cards."""
    check_by_shape(evaluator.has_two_pair, every_ordering(), TWO_PAIRS)


def test_two_pair_at_the_ends_of_the_range():
    """has_two_pair is right about hands with aces, kings and their neighbours."""
    check_by_shape(evaluator.has_two_pair, extreme_values(), TWO_PAIRS)


def test_two_pair_leaves_the_same_five_cards():
    """has_two_pair leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_two_pair, yes="KD 4S 9H 4C KS", no="KD 4S 9H 4C AS")


def test_three_of_a_kind_whatever_the_order():
    """has_three_of_a_kind gives the same answer in any order of the cards."""
    check_by_shape(evaluator.has_three_of_a_kind, every_ordering(), TRIPLES)


def test_three_of_a_kind_at_the_ends_of_the_range():
    """has_three_of_a_kind is right about hands with aces, kings and their neighbours."""
    check_by_shape(evaluator.has_three_of_a_kind, extreme_values(), TRIPLES)


def test_three_of_a_kind_leaves_the_same_five_cards():
    """has_three_of_a_kind leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_three_of_a_kind, yes="4D KS 4H 4C AS", no="KD 4S 9H 4C AS")


def test_odd_straight_whatever_the_order():
    """has_odd_straight gives the same answer in any order of the cards."""
    check_answers(evaluator.has_odd_straight, map(dealt, in_every_order(ODD)), True)
    check_answers(evaluator.has_odd_straight, map(dealt, in_every_order(EVEN)[::7]), False)


def test_odd_straight_at_the_ends_of_the_range():
    """has_odd_straight counts the ace as low, and checks the cards between the lowest and the highest."""
    check_answers(evaluator.has_odd_straight, map(dealt, ODD), True)
    check_answers(evaluator.has_odd_straight, map(dealt, misplaced_aces() + near_straights(ODD)), False)


def test_odd_straight_leaves_the_same_five_cards():
    """has_odd_straight leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_odd_straight, yes="9D AS 5H 3C 7S", no="9D AS 5H 5C QS")


def test_even_straight_whatever_the_order():
    """has_even_straight gives the same answer in any order of the cards."""
    check_answers(evaluator.has_even_straight, map(dealt, in_every_order(EVEN)), True)
    check_answers(evaluator.has_even_straight, map(dealt, in_every_order(ODD)[::7]), False)


def test_even_straight_at_the_ends_of_the_range():
    """has_even_straight counts the ace as high, and checks the cards between the lowest and the highest."""
    check_answers(evaluator.has_even_straight, map(dealt, EVEN), True)
    check_answers(evaluator.has_even_straight, map(dealt, misplaced_aces() + near_straights(EVEN)), False)


def test_even_straight_leaves_the_same_five_cards():
    """has_even_straight leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_even_straight, yes="QD AS 6H 10C 8S", no="QD AS 6H 6C 3S")


def test_flush_whatever_the_order():
    """has_flush gives the same answer in any order of the cards."""
    check_answers(evaluator.has_flush, orders_of("AD 2D 7D 10D KD"), True)
    check_answers(evaluator.has_flush, rotations(hand("AH 2D 7D 10D KD")) + rotations(hand("AS 2S 7S 10S KC")), False)


def test_flush_leaves_the_same_five_cards():
    """has_flush leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_flush, yes="KD 4D 9D AD 6D", no="KD 4S 9H 4C AS")


def test_full_house_whatever_the_order():
    """has_full_house gives the same answer in any order of the cards."""
    check_by_shape(evaluator.has_full_house, every_ordering(), ["32"])


def test_full_house_at_the_ends_of_the_range():
    """has_full_house is right about hands with aces, kings and their neighbours."""
    check_by_shape(evaluator.has_full_house, extreme_values(), ["32"])


def test_full_house_leaves_the_same_five_cards():
    """has_full_house leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_full_house, yes="KD 4S KH 4C KS", no="KD 4S 9H 4C AS")


def test_four_of_a_kind_whatever_the_order():
    """has_four_of_a_kind gives the same answer in any order of the cards."""
    check_by_shape(evaluator.has_four_of_a_kind, every_ordering(), ["41"])


def test_four_of_a_kind_at_the_ends_of_the_range():
    """has_four_of_a_kind is right about hands with aces, kings and their neighbours."""
    check_by_shape(evaluator.has_four_of_a_kind, extreme_values(), ["41"])


def test_four_of_a_kind_leaves_the_same_five_cards():
    """has_four_of_a_kind leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_four_of_a_kind, yes="9D 9S AH 9C 9H", no="KD 4S 9H 4C AS")


def test_straight_rainbow_whatever_the_order():
    """has_straight_rainbow gives the same answer in any order of the cards."""
    check_answers(evaluator.has_straight_rainbow, as_rainbows(in_many_orders(ODD + EVEN)), True)
    check_answers(
        evaluator.has_straight_rainbow, rotations(hand("3S 5H 7C 9S JH")) + rotations(hand("2S 4H 6C 8D QH")), False
    )


def test_straight_rainbow_at_the_ends_of_the_range():
    """has_straight_rainbow counts the ace as low in an odd straight and high in an even one."""
    check_answers(evaluator.has_straight_rainbow, as_rainbows([ODD[0], ODD[-1], EVEN[0], EVEN[-1]]), True)
    check_answers(evaluator.has_straight_rainbow, as_rainbows(misplaced_aces()), False)
    check_answers(evaluator.has_straight_rainbow, map(dealt, near_straights(ODD + EVEN)[::3]), False)


def test_straight_rainbow_leaves_the_same_five_cards():
    """has_straight_rainbow leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_straight_rainbow, yes="QD AS 6H 10C 8S", no="QD AS 6H 6C 3S")


def test_straight_flush_whatever_the_order():
    """has_straight_flush gives the same answer in any order of the cards."""
    check_answers(evaluator.has_straight_flush, as_flushes(in_many_orders(ODD + EVEN)), True)
    check_answers(
        evaluator.has_straight_flush, rotations(hand("3S 5S 7S 9S JH")) + rotations(hand("2D 4D 6D 8D QD")), False
    )


def test_straight_flush_at_the_ends_of_the_range():
    """has_straight_flush counts the ace as low in an odd straight and high in an even one."""
    check_answers(evaluator.has_straight_flush, as_flushes([ODD[0], ODD[-1], EVEN[0], EVEN[-1]]), True)
    misses = [values for values in near_straights(ODD + EVEN) if len(set(values)) == 5]
    check_answers(evaluator.has_straight_flush, as_flushes(misplaced_aces() + misses), False)


def test_straight_flush_leaves_the_same_five_cards():
    """has_straight_flush leaves the same five cards in the list."""
    check_cards_survive(evaluator.has_straight_flush, yes="QC AC 6C 10C 8C", no="QD AS 6H 6C 3S")
