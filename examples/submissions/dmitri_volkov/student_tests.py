from card import hand
import poker_hand_evaluator as poker


def test_pair():
    assert poker.has_pair(hand("2S 2H 5C 9D KS"))
    assert not poker.has_pair(hand("2S 5H 8C JD KS"))


def test_rainbow():
    assert poker.has_rainbow(hand("2S 5H 8C JD KS"))
    assert not poker.has_rainbow(hand("2H 5H 8H JH KH"))


def test_two_pair():
    assert poker.has_two_pair(hand("3S 3H 8C 8D KS"))
    assert not poker.has_two_pair(hand("2S 5H 8C JD KS"))


def test_three_of_a_kind():
    assert poker.has_three_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert not poker.has_three_of_a_kind(hand("2S 5H 8C JD KS"))


def test_odd_straight():
    assert poker.has_odd_straight(hand("AS 3H 5C 7D 9S"))
    assert not poker.has_odd_straight(hand("2S 5H 8C JD KS"))


def test_even_straight():
    assert poker.has_even_straight(hand("2S 4H 6C 8D 10S"))
    assert not poker.has_even_straight(hand("2S 5H 8C JD KS"))


def test_flush():
    assert poker.has_flush(hand("2H 5H 8H JH KH"))
    assert not poker.has_flush(hand("2S 5H 8C JD KH"))


def test_full_house():
    assert poker.has_full_house(hand("AD AS AH JS JD"))
    assert not poker.has_full_house(hand("2S 5H 8C JD KS"))


def test_four_of_a_kind():
    assert poker.has_four_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert not poker.has_four_of_a_kind(hand("2S 5H 8C JD KS"))


def test_straight_rainbow():
    assert poker.has_straight_rainbow(hand("3S 5H 7C 9D JS"))
    assert not poker.has_straight_rainbow(hand("2S 5H 8C JS KS"))


def test_straight_flush():
    assert poker.has_straight_flush(hand("3H 5H 7H 9H JH"))
    assert not poker.has_straight_flush(hand("2S 5H 8C JD KS"))
