from card import hand
import poker_hand_evaluator as poker


def test_pair():
    assert poker.has_pair(hand("AS 5C 9D KS AH"))
    assert not poker.has_pair(hand("2S 5H 8C JD KS"))


def test_rainbow():
    assert poker.has_rainbow(hand("2H 5S 8C JC KD"))
    assert not poker.has_rainbow(hand("2S 5H 8C JS KH"))


def test_two_pair():
    assert poker.has_two_pair(hand("3S 8C KS 3H 8D"))
    assert not poker.has_two_pair(hand("2D 2S 2H 2C 9S"))


def test_three_of_a_kind():
    assert poker.has_three_of_a_kind(hand("7S 2D 7H 9S 7C"))
    assert not poker.has_three_of_a_kind(hand("3S 3H 8C 8D KS"))


def test_odd_straight():
    assert poker.has_odd_straight(hand("9S AH 5C 3D 7S"))
    assert not poker.has_odd_straight(hand("7S 9H JC KD AS"))


def test_even_straight():
    assert poker.has_even_straight(hand("AS 8H QC 6D 10S"))
    assert not poker.has_even_straight(hand("8S 10H QC AD 2S"))


def test_flush():
    assert poker.has_flush(hand("2S 5S 8S JS KS"))
    assert not poker.has_flush(hand("2H 5H 8H JH KS"))


def test_full_house():
    assert poker.has_full_house(hand("4S 9C 4H 9D 9S"))
    assert not poker.has_full_house(hand("2D 2S 2H 2C 9S"))


def test_four_of_a_kind():
    assert poker.has_four_of_a_kind(hand("5S 5H 9D 5C 5D"))
    assert not poker.has_four_of_a_kind(hand("AD AS AH JS JD"))


def test_straight_rainbow():
    assert poker.has_straight_rainbow(hand("9S AH 5C 3D 7S"))
    assert not poker.has_straight_rainbow(hand("AS 3H 5C 7S 9S"))


def test_straight_flush():
    assert poker.has_straight_flush(hand("AH 7H 5H 3H 9H"))
    assert not poker.has_straight_flush(hand("AH 3H 5H 7H 9S"))
