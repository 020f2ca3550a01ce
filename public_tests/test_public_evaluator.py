"""Public tests of the evaluator: one plain case each way, and the two worked examples."""

import poker_hand_evaluator as evaluator
from card import hand

NOTHING = "2S 5H 8C JS KH"


def test_simple_pair():
    """has_pair is True for two cards of one value, and False for a hand with nothing."""
    assert evaluator.has_pair(hand("8S 8H 2C 5D KS")) is True
    assert evaluator.has_pair(hand(NOTHING)) is False


def test_simple_rainbow():
    """has_rainbow is True for a hand with all four suits, and False for a hand with nothing."""
    assert evaluator.has_rainbow(hand("2S 5H 8C JD KS")) is True
    assert evaluator.has_rainbow(hand(NOTHING)) is False


def test_simple_two_pair():
    """has_two_pair is True for two cards each of two values, and False for a hand with nothing."""
    assert evaluator.has_two_pair(hand("4S 4H 9C 9D KS")) is True
    assert evaluator.has_two_pair(hand(NOTHING)) is False


def test_simple_three_of_a_kind():
    """has_three_of_a_kind is True for three cards of one value, and False for a hand with nothing."""
    assert evaluator.has_three_of_a_kind(hand("7S 7H 7C 9D KS")) is True
    assert evaluator.has_three_of_a_kind(hand(NOTHING)) is False


def test_simple_odd_straight():
    """has_odd_straight is True for 3-5-7-9-J, and False for a hand with nothing."""
    assert evaluator.has_odd_straight(hand("3S 5H 7H 9C JS")) is True
    assert evaluator.has_odd_straight(hand(NOTHING)) is False


def test_simple_even_straight():
    """has_even_straight is True for 2-4-6-8-10, and False for a hand with nothing."""
    assert evaluator.has_even_straight(hand("2S 4H 6H 8C 10S")) is True
    assert evaluator.has_even_straight(hand(NOTHING)) is False


def test_simple_flush():
    """has_flush is True for five hearts, and False for a hand with nothing."""
    assert evaluator.has_flush(hand("2H 5H 8H JH KH")) is True
    assert evaluator.has_flush(hand(NOTHING)) is False


def test_simple_full_house():
    """has_full_house is True for three cards of one value with two of another, and False for a hand with nothing."""
    assert evaluator.has_full_house(hand("5S 5H 5C 9D 9S")) is True
    assert evaluator.has_full_house(hand(NOTHING)) is False


def test_simple_four_of_a_kind():
    """has_four_of_a_kind is True for four cards of one value, and False for a hand with nothing."""
    assert evaluator.has_four_of_a_kind(hand("6S 6H 6C 6D KS")) is True
    assert evaluator.has_four_of_a_kind(hand(NOTHING)) is False


def test_simple_straight_rainbow():
    """has_straight_rainbow is True for 3-5-7-9-J with all four suits, and False for a hand with nothing."""
    assert evaluator.has_straight_rainbow(hand("3S 5H 7C 9D JS")) is True
    assert evaluator.has_straight_rainbow(hand(NOTHING)) is False


def test_simple_straight_flush():
    """has_straight_flush is True for 3-5-7-9-J in hearts, and False for a hand with nothing."""
    assert evaluator.has_straight_flush(hand("3H 5H 7H 9H JH")) is True
    assert evaluator.has_straight_flush(hand(NOTHING)) is False


def test_worked_example_aces_and_jacks():
    """Three aces and two jacks are a pair, two pair, three of a kind and a full house, and nothing else."""
    cards = "AD AS AH JS JD"
    assert evaluator.has_pair(hand(cards)) is True
    assert evaluator.has_rainbow(hand(cards)) is False
    assert evaluator.has_two_pair(hand(cards)) is True
    assert evaluator.has_three_of_a_kind(hand(cards)) is True
    assert evaluator.has_odd_straight(hand(cards)) is False
    assert evaluator.has_even_straight(hand(cards)) is False
    assert evaluator.has_flush(hand(cards)) is False
    assert evaluator.has_full_house(hand(cards)) is True
    assert evaluator.has_four_of_a_kind(hand(cards)) is False
    assert evaluator.has_straight_rainbow(hand(cards)) is False
    assert evaluator.has_straight_flush(hand(cards)) is False


def test_worked_example_four_twos():
    """Four 2s and a 9 are a pair, a rainbow, three of a kind and four of a kind, and nothing else."""
    cards = "2D 2S 2H 2C 9S"
    assert evaluator.has_pair(hand(cards)) is True
    assert evaluator.has_rainbow(hand(cards)) is True
    assert evaluator.has_two_pair(hand(cards)) is False
    assert evaluator.has_three_of_a_kind(hand(cards)) is True
    assert evaluator.has_odd_straight(hand(cards)) is False
    assert evaluator.has_even_straight(hand(cards)) is False
    assert evaluator.has_flush(hand(cards)) is False
    assert evaluator.has_full_house(hand(cards)) is False
    assert evaluator.has_four_of_a_kind(hand(cards)) is True
    assert evaluator.has_straight_rainbow(hand(cards)) is False
    assert evaluator.has_straight_flush(hand(cards)) is False
