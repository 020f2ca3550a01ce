from card import Card
from poker_hand_evaluator import *


def test_has_pair():
    cards = [Card(1, 0), Card(1, 1), Card(5, 2), Card(9, 3), Card(13, 0)]
    assert has_pair(cards) == True
    cards = [Card(2, 0), Card(5, 1), Card(8, 2), Card(11, 3), Card(13, 0)]
    assert has_pair(cards) == False


def test_has_rainbow():
    cards = [Card(2, 0), Card(5, 1), Card(8, 2), Card(11, 3), Card(13, 0)]
    assert has_rainbow(cards) == True
    cards = [Card(2, 0), Card(5, 1), Card(8, 2), Card(11, 0), Card(13, 1)]
    assert has_rainbow(cards) == False


def test_has_two_pair():
    cards = [Card(3, 0), Card(3, 1), Card(8, 2), Card(8, 3), Card(13, 0)]
    assert has_two_pair(cards) == True
    cards = [Card(2, 3), Card(2, 0), Card(2, 1), Card(2, 2), Card(9, 0)]
    assert has_two_pair(cards) == False


def test_has_three_of_a_kind():
    cards = [Card(7, 0), Card(7, 1), Card(7, 2), Card(2, 3), Card(9, 0)]
    assert has_three_of_a_kind(cards) == True
    cards = [Card(3, 0), Card(3, 1), Card(8, 2), Card(8, 3), Card(13, 0)]
    assert has_three_of_a_kind(cards) == False


def test_has_odd_straight():
    cards = [Card(1, 0), Card(3, 1), Card(5, 2), Card(7, 3), Card(9, 0)]
    assert has_odd_straight(cards) == True
    cards = [Card(1, 0), Card(3, 1), Card(5, 2), Card(7, 3), Card(11, 0)]
    assert has_odd_straight(cards) == False


def test_has_even_straight():
    cards = [Card(2, 0), Card(4, 1), Card(6, 2), Card(8, 3), Card(10, 0)]
    assert has_even_straight(cards) == True
    cards = [Card(2, 0), Card(4, 1), Card(6, 2), Card(8, 3), Card(12, 0)]
    assert has_even_straight(cards) == False


def test_has_flush():
    cards = [Card(2, 0), Card(5, 0), Card(8, 0), Card(11, 0), Card(13, 0)]
    assert has_flush(cards) == True
    cards = [Card(2, 1), Card(5, 1), Card(8, 1), Card(11, 1), Card(13, 0)]
    assert has_flush(cards) == False


def test_has_full_house():
    cards = [Card(1, 3), Card(1, 0), Card(1, 1), Card(11, 0), Card(11, 3)]
    assert has_full_house(cards) == True
    cards = [Card(7, 0), Card(7, 1), Card(7, 2), Card(2, 3), Card(9, 0)]
    assert has_full_house(cards) == False


def test_has_four_of_a_kind():
    cards = [Card(2, 3), Card(2, 0), Card(2, 1), Card(2, 2), Card(9, 0)]
    assert has_four_of_a_kind(cards) == True
    cards = [Card(1, 3), Card(1, 0), Card(1, 1), Card(11, 0), Card(11, 3)]
    assert has_four_of_a_kind(cards) == False


def test_has_straight_rainbow():
    cards = [Card(1, 0), Card(3, 1), Card(5, 2), Card(7, 3), Card(9, 0)]
    assert has_straight_rainbow(cards) == True
    cards = [Card(1, 0), Card(3, 1), Card(5, 2), Card(7, 0), Card(9, 0)]
    assert has_straight_rainbow(cards) == False


def test_has_straight_flush():
    cards = [Card(1, 1), Card(3, 1), Card(5, 1), Card(7, 1), Card(9, 1)]
    assert has_straight_flush(cards) == True
    cards = [Card(1, 1), Card(3, 1), Card(5, 1), Card(7, 1), Card(9, 0)]
    assert has_straight_flush(cards) == False
