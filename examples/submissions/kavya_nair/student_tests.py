import poker_hand_evaluator as ev
from card import hand


def answers(function, text):
    return [function(hand(line)) for line in text.split(",")]


def test_pair_hands():
    assert all(answers(ev.has_pair, "2C 2D 5H 9S KC, AS 5C 9D KS AH"))
    assert not any(answers(ev.has_pair, "2D 5S 8C JH KD"))


def test_rainbow_hands():
    assert all(answers(ev.has_rainbow, "2D 5C 8S JH KD, 2S 5C 8H JH KD"))
    assert not any(answers(ev.has_rainbow, "2C 5C 8C JC KC, 2S 5D 8H JS KD"))


def test_two_pair_hands():
    assert all(answers(ev.has_two_pair, "3H 3S 8C 8D KH, 3C 8D KC 3S 8H, 2S 2H 2D 2C 9H"))
    assert not any(answers(ev.has_two_pair, "2H 5S 8C JD KH"))


def test_three_of_a_kind_hands():
    assert all(answers(ev.has_three_of_a_kind, "7C 7H 7S 2D 9C, 7S 2D 7C 9S 7H"))
    assert not any(answers(ev.has_three_of_a_kind, "2C 5S 8H JD KC, 3C 3H 8D 8S KC"))


def test_odd_straight_hands():
    assert all(answers(ev.has_odd_straight, "AC 3S 5H 7D 9C, 9C AH 5S 3D 7C"))
    assert not any(answers(ev.has_odd_straight, "2H 5S 8D JC KH, 7C 9H JS KD AC"))


def test_even_straight_hands():
    assert all(answers(ev.has_even_straight, "2S 4C 6D 8H 10S, AC 8D QH 6S 10C"))
    assert not any(answers(ev.has_even_straight, "2S 5D 8H JC KS, 8S 10C QH AD 2S"))


def test_flush_hands():
    assert all(answers(ev.has_flush, "2H 5H 8H JH KH, 2C 5C 8C JC KC"))
    assert not any(answers(ev.has_flush, "2C 5D 8H JS KD, 2H 5H 8H JH KC"))


def test_full_house_hands():
    assert all(answers(ev.has_full_house, "AS AH AC JH JS, 4D 9C 4S 9H 9D"))
    assert not any(answers(ev.has_full_house, "2H 5C 8S JD KH, 2S 2C 2H 2D 9C"))


def test_four_of_a_kind_hands():
    assert all(answers(ev.has_four_of_a_kind, "2H 2S 2C 2D 9S, 5D 5S 9H 5C 5H"))
    assert not any(answers(ev.has_four_of_a_kind, "2C 5S 8D JH KC, AH AC AS JC JH"))


def test_straight_rainbow_hands():
    assert all(answers(ev.has_straight_rainbow, "3C 5S 7H 9D JC, 9C AH 5D 3S 7C"))
    assert not any(answers(ev.has_straight_rainbow, "2D 5H 8C JD KD, AH 3S 5D 7H 9H"))


def test_straight_flush_hands():
    assert all(answers(ev.has_straight_flush, "3H 5H 7H 9H JH, AD 7D 5D 3D 9D"))
    assert not any(answers(ev.has_straight_flush, "2D 5H 8C JS KD, AD 3D 5D 7D 9C"))
