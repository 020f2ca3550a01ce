import poker_hand_evaluator as ev
from card import hand


def answers(function, text):
    return [function(hand(line)) for line in text.split(",")]


def test_pair_hands():
    assert all(answers(ev.has_pair, "2H 2C 5S 9D KH, AD 5S 9C KD AH"))
    assert not any(answers(ev.has_pair, "2D 5C 8S JH KD"))


def test_rainbow_hands():
    assert all(answers(ev.has_rainbow, "2D 5C 8H JS KD, 2C 5S 8D JD KH"))
    assert not any(answers(ev.has_rainbow, "2S 5S 8S JS KS, 2S 5H 8D JS KH"))


def test_two_pair_hands():
    assert all(answers(ev.has_two_pair, "3D 3C 8H 8S KD, 3C 8D KC 3S 8H"))
    assert not any(answers(ev.has_two_pair, "2D 5C 8H JS KD, 2C 2D 2S 2H 9D"))


def test_three_of_a_kind_hands():
    assert all(answers(ev.has_three_of_a_kind, "7C 7H 7D 2S 9C, 7S 2C 7H 9S 7D"))
    assert not any(answers(ev.has_three_of_a_kind, "2D 5C 8S JH KD, 3S 3C 8D 8H KS"))


def test_odd_straight_hands():
    assert all(answers(ev.has_odd_straight, "AC 3S 5D 7H 9C, 9D AS 5C 3H 7D"))
    assert not any(answers(ev.has_odd_straight, "2D 5S 8H JC KD, 7D 9H JS KC AD"))


def test_even_straight_hands():
    assert all(answers(ev.has_even_straight, "2S 4H 6C 8D 10S, AS 8D QC 6H 10S"))
    assert not any(answers(ev.has_even_straight, "2H 5S 8D JC KH, 8D 10H QC AS 2D"))


def test_flush_hands():
    assert all(answers(ev.has_flush, "2H 5H 8H JH KH, 2D 5D 8D JD KD"))
    assert not any(answers(ev.has_flush, "2H 5D 8C JS KD, 2C 5C 8C JC KD"))


def test_full_house_hands():
    assert all(answers(ev.has_full_house, "AS AD AH JD JS, 4D 9S 4C 9H 9D"))
    assert not any(answers(ev.has_full_house, "2S 5H 8C JD KS, 2S 2C 2H 2D 9C"))


def test_four_of_a_kind_hands():
    assert all(answers(ev.has_four_of_a_kind, "2S 2C 2D 2H 9C, 5C 5D 9S 5H 5S"))
    assert not any(answers(ev.has_four_of_a_kind, "2S 5C 8D JH KS, AD AC AS JC JD"))


def test_straight_rainbow_hands():
    assert all(answers(ev.has_straight_rainbow, "3C 5H 7D 9S JC, 9C AD 5S 3H 7C"))
    assert not any(answers(ev.has_straight_rainbow, "2D 5S 8C JD KD, AH 3D 5S 7H 9H"))


def test_straight_flush_hands():
    assert all(answers(ev.has_straight_flush, "3D 5D 7D 9D JD, AD 7D 5D 3D 9D"))
    assert not any(answers(ev.has_straight_flush, "2H 5D 8S JC KH, AS 3S 5S 7S 9C"))
