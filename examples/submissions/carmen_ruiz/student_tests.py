from card import hand
from poker_hand_evaluator import *


def test_pair():
    assert has_pair(hand("AS AH 5C 9D KS"))
    assert not has_pair(hand("2S 5H 8C JD KS"))


def test_rainbow():
    assert has_rainbow(hand("2S 5H 8C JD KS"))
    assert not has_rainbow(hand("2S 5H 8C JS KH"))


def test_two_pair():
    assert has_two_pair(hand("3S 3H 8C 8D KS"))
    assert not has_two_pair(hand("2D 2S 2H 2C 9S"))


def test_three_of_a_kind():
    assert has_three_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert not has_three_of_a_kind(hand("3S 3H 8C 8D KS"))


def test_odd_straight():
    assert has_odd_straight(hand("AS 3H 5C 7D 9S"))
    assert not has_odd_straight(hand("AS 3H 5C 7D JS"))


def test_even_straight():
    assert has_even_straight(hand("2S 4H 6C 8D 10S"))
    assert not has_even_straight(hand("2S 4H 6C 8D QS"))


def test_flush():
    assert has_flush(hand("2S 5S 8S JS KS"))
    assert not has_flush(hand("2H 5H 8H JH KS"))


def test_full_house():
    assert has_full_house(hand("AD AS AH JS JD"))
    assert not has_full_house(hand("7S 7H 7C 2D 9S"))


def test_four_of_a_kind():
    assert has_four_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert not has_four_of_a_kind(hand("AD AS AH JS JD"))


def test_straight_rainbow():
    assert has_straight_rainbow(hand("AS 3H 5C 7D 9S"))
    assert not has_straight_rainbow(hand("AS 3H 5C 7S 9S"))


def test_straight_flush():
    assert has_straight_flush(hand("AH 3H 5H 7H 9H"))
    assert not has_straight_flush(hand("AH 3H 5H 7H 9S"))
