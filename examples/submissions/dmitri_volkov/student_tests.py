from card import hand
from poker_hand_evaluator import *


def test_pair():
    assert has_pair(hand("2H 2C 5S 9D KH"))
    assert not has_pair(hand("2S 5H 8C JD KS"))


def test_rainbow():
    assert has_rainbow(hand("2D 5S 8C JH KD"))
    assert not has_rainbow(hand("2H 5H 8H JH KH"))


def test_two_pair():
    assert has_two_pair(hand("3D 3H 8S 8C KD"))
    assert not has_two_pair(hand("2C 5S 8D JH KC"))


def test_three_of_a_kind():
    assert has_three_of_a_kind(hand("7S 7H 7D 2C 9S"))
    assert not has_three_of_a_kind(hand("2S 5C 8D JH KS"))


def test_odd_straight():
    assert has_odd_straight(hand("AD 3C 5S 7H 9D"))
    assert not has_odd_straight(hand("2H 5C 8S JD KH"))


def test_even_straight():
    assert has_even_straight(hand("2C 4S 6H 8D 10C"))
    assert not has_even_straight(hand("2H 5C 8D JS KH"))


def test_flush():
    assert has_flush(hand("2D 5D 8D JD KD"))
    assert not has_flush(hand("2C 5H 8D JS KH"))


def test_full_house():
    assert has_full_house(hand("AC AS AH JS JC"))
    assert not has_full_house(hand("2D 5C 8S JH KD"))


def test_four_of_a_kind():
    assert has_four_of_a_kind(hand("2D 2C 2S 2H 9C"))
    assert not has_four_of_a_kind(hand("2H 5C 8D JS KH"))


def test_straight_rainbow():
    assert has_straight_rainbow(hand("3D 5C 7S 9H JD"))
    assert not has_straight_rainbow(hand("2S 5H 8C JS KS"))


def test_straight_flush():
    assert has_straight_flush(hand("3C 5C 7C 9C JC"))
    assert not has_straight_flush(hand("2H 5C 8S JD KH"))
