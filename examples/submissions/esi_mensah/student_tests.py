from card import hand
from poker_hand_evaluator import *


def test_pair():
    assert has_pair(hand("2S 2H 5C 9D KS"))
    assert has_pair(hand("5C 9D KS 2S 2H"))
    assert has_pair(hand("2S 5C 9D KS 2H"))
    assert has_pair(hand("AS 4H AD 9C JS"))
    assert has_pair(hand("AD AS AH JS JD"))
    assert has_pair(hand("2D 2S 2H 2C 9S"))
    assert has_pair(hand("3S 3H 8C 8D KS"))
    assert not has_pair(hand("2S 5H 8C JD KS"))
    assert not has_pair(hand("2H 5H 8H JH KH"))


def test_rainbow():
    assert has_rainbow(hand("2S 5H 8C JD KS"))
    assert has_rainbow(hand("2S 3S 8H JC KD"))
    assert has_rainbow(hand("2D 2S 2H 2C 9S"))
    assert not has_rainbow(hand("2S 5H 8C JS KH"))
    assert not has_rainbow(hand("2H 5H 8H JH KH"))
    assert not has_rainbow(hand("AD AS AH JS JD"))
    assert not has_rainbow(hand("2S 4S 6H 8H 9H"))


def test_two_pair():
    assert has_two_pair(hand("3S 3H 8C 8D KS"))
    assert has_two_pair(hand("3S 8C KS 3H 8D"))
    assert has_two_pair(hand("KS 3S 3H 8C 8D"))
    assert has_two_pair(hand("AD AS AH JS JD"))
    assert not has_two_pair(hand("2D 2S 2H 2C 9S"))
    assert not has_two_pair(hand("7S 7H 7C 2D 9S"))
    assert not has_two_pair(hand("2S 2H 5C 9D KS"))
    assert not has_two_pair(hand("2S 5H 8C JD KS"))


def test_three_of_a_kind():
    assert has_three_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert has_three_of_a_kind(hand("7S 2D 7H 9S 7C"))
    assert has_three_of_a_kind(hand("2D 9S KS KH KC"))
    assert has_three_of_a_kind(hand("AD AS AH JS JD"))
    assert has_three_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert not has_three_of_a_kind(hand("3S 3H 8C 8D KS"))
    assert not has_three_of_a_kind(hand("2S 2H 5C 9D KS"))
    assert not has_three_of_a_kind(hand("2S 5H 8C JD KS"))


def test_odd_straight():
    assert has_odd_straight(hand("AS 3H 5C 7D 9S"))
    assert has_odd_straight(hand("3S 5H 7C 9D JS"))
    assert has_odd_straight(hand("5S 7H 9C JD KS"))
    assert has_odd_straight(hand("9S AH 5C 3D 7S"))
    assert not has_odd_straight(hand("2S 4H 6C 8D 10S"))
    assert not has_odd_straight(hand("5S 6H 7C 8D 9S"))
    assert not has_odd_straight(hand("7S 9H JC KD AS"))
    assert not has_odd_straight(hand("AS 3H 5C 7D JS"))
    assert not has_odd_straight(hand("3S 3H 5C 7D 9S"))


def test_even_straight():
    assert has_even_straight(hand("2S 4H 6C 8D 10S"))
    assert has_even_straight(hand("4S 6H 8C 10D QS"))
    assert has_even_straight(hand("6S 8H 10C QD AS"))
    assert has_even_straight(hand("AS 8H QC 6D 10S"))
    assert not has_even_straight(hand("AS 3H 5C 7D 9S"))
    assert not has_even_straight(hand("5S 6H 7C 8D 9S"))
    assert not has_even_straight(hand("8S 10H QC AD 2S"))
    assert not has_even_straight(hand("2S 4H 6C 8D QS"))
    assert not has_even_straight(hand("2S 2H 4C 6D 8S"))


def test_flush():
    assert has_flush(hand("2H 5H 8H JH KH"))
    assert has_flush(hand("2S 5S 8S JS KS"))
    assert has_flush(hand("2C 5C 8C JC KC"))
    assert has_flush(hand("2D 5D 8D JD KD"))
    assert has_flush(hand("AH 3H 5H 7H 9H"))
    assert not has_flush(hand("2H 5H 8H JH KS"))
    assert not has_flush(hand("2S 5H 8H JH KH"))
    assert not has_flush(hand("2S 5H 8C JD KS"))


def test_full_house():
    assert has_full_house(hand("AD AS AH JS JD"))
    assert has_full_house(hand("4S 4H 9C 9D 9S"))
    assert has_full_house(hand("4S 9C 4H 9D 9S"))
    assert not has_full_house(hand("2D 2S 2H 2C 9S"))
    assert not has_full_house(hand("7S 7H 7C 2D 9S"))
    assert not has_full_house(hand("3S 3H 8C 8D KS"))
    assert not has_full_house(hand("2S 5H 8C JD KS"))


def test_four_of_a_kind():
    assert has_four_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert has_four_of_a_kind(hand("9S KD KS KH KC"))
    assert has_four_of_a_kind(hand("5S 5H 9D 5C 5D"))
    assert not has_four_of_a_kind(hand("AD AS AH JS JD"))
    assert not has_four_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert not has_four_of_a_kind(hand("3S 3H 8C 8D KS"))


def test_straight_rainbow():
    assert has_straight_rainbow(hand("AS 3H 5C 7D 9S"))
    assert has_straight_rainbow(hand("2S 4H 6C 8D 10S"))
    assert has_straight_rainbow(hand("AS 8H QC 6D 10S"))
    assert not has_straight_rainbow(hand("AS 3H 5C 7S 9S"))
    assert not has_straight_rainbow(hand("2S 5H 8C JD KS"))
    assert not has_straight_rainbow(hand("AH 3H 5H 7H 9H"))
    assert not has_straight_rainbow(hand("5S 6H 7C 8D 9S"))


def test_straight_flush():
    assert has_straight_flush(hand("AH 3H 5H 7H 9H"))
    assert has_straight_flush(hand("2S 4S 6S 8S 10S"))
    assert has_straight_flush(hand("AC 8C QC 6C 10C"))
    assert not has_straight_flush(hand("AH 3H 5H 7H 9S"))
    assert not has_straight_flush(hand("2S 4H 6C 8D 10S"))
