from card import hand
import poker_hand_evaluator as poker


def test_pair():
    assert poker.has_pair(hand("2S 2H 5C 9D KS"))
    assert poker.has_pair(hand("5C 9D KS 2S 2H"))
    assert poker.has_pair(hand("2S 5C 9D KS 2H"))
    assert poker.has_pair(hand("AS 4H AD 9C JS"))
    assert poker.has_pair(hand("AD AS AH JS JD"))
    assert poker.has_pair(hand("2D 2S 2H 2C 9S"))
    assert poker.has_pair(hand("3S 3H 8C 8D KS"))
    assert not poker.has_pair(hand("2S 5H 8C JD KS"))
    assert not poker.has_pair(hand("2H 5H 8H JH KH"))
    assert poker.has_pair(hand("KS 4H 9C KD 2S"))


def test_rainbow():
    assert poker.has_rainbow(hand("2S 5H 8C JD KS"))
    assert poker.has_rainbow(hand("2S 3S 8H JC KD"))
    assert poker.has_rainbow(hand("2D 2S 2H 2C 9S"))
    assert not poker.has_rainbow(hand("2S 5H 8C JS KH"))
    assert not poker.has_rainbow(hand("2H 5H 8H JH KH"))
    assert not poker.has_rainbow(hand("AD AS AH JS JD"))
    assert not poker.has_rainbow(hand("2S 4S 6H 8H 9H"))
    assert not poker.has_rainbow(hand("2H 5H 8C JD KD"))
    assert not poker.has_rainbow(hand("2S 5S 8C JD KD"))
    assert not poker.has_rainbow(hand("2S 5H 8H JD KD"))
    assert poker.has_rainbow(hand("9D 4C 6H 7S 2S"))


def test_two_pair():
    assert poker.has_two_pair(hand("3S 3H 8C 8D KS"))
    assert poker.has_two_pair(hand("3S 8C KS 3H 8D"))
    assert poker.has_two_pair(hand("KS 3S 3H 8C 8D"))
    assert poker.has_two_pair(hand("AD AS AH JS JD"))
    assert not poker.has_two_pair(hand("2D 2S 2H 2C 9S"))
    assert not poker.has_two_pair(hand("7S 7H 7C 2D 9S"))
    assert not poker.has_two_pair(hand("2S 2H 5C 9D KS"))
    assert not poker.has_two_pair(hand("2S 5H 8C JD KS"))
    assert poker.has_two_pair(hand("3S 3H 5C KD KS"))
    assert poker.has_two_pair(hand("AS AH 4C 4D 9S"))


def test_three_of_a_kind():
    assert poker.has_three_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert poker.has_three_of_a_kind(hand("7S 2D 7H 9S 7C"))
    assert poker.has_three_of_a_kind(hand("2D 9S KS KH KC"))
    assert poker.has_three_of_a_kind(hand("AD AS AH JS JD"))
    assert poker.has_three_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert not poker.has_three_of_a_kind(hand("3S 3H 8C 8D KS"))
    assert not poker.has_three_of_a_kind(hand("2S 2H 5C 9D KS"))
    assert not poker.has_three_of_a_kind(hand("2S 5H 8C JD KS"))
    assert poker.has_three_of_a_kind(hand("4S 4H 9C 9D 9S"))


def test_odd_straight():
    assert poker.has_odd_straight(hand("AS 3H 5C 7D 9S"))
    assert poker.has_odd_straight(hand("3S 5H 7C 9D JS"))
    assert poker.has_odd_straight(hand("5S 7H 9C JD KS"))
    assert poker.has_odd_straight(hand("9S AH 5C 3D 7S"))
    assert not poker.has_odd_straight(hand("2S 4H 6C 8D 10S"))
    assert not poker.has_odd_straight(hand("5S 6H 7C 8D 9S"))
    assert not poker.has_odd_straight(hand("7S 9H JC KD AS"))
    assert not poker.has_odd_straight(hand("AS 3H 5C 7D JS"))
    assert not poker.has_odd_straight(hand("3S 3H 5C 7D 9S"))
    assert not poker.has_odd_straight(hand("2S 5H 8C JD KS"))


def test_even_straight():
    assert poker.has_even_straight(hand("2S 4H 6C 8D 10S"))
    assert poker.has_even_straight(hand("4S 6H 8C 10D QS"))
    assert poker.has_even_straight(hand("6S 8H 10C QD AS"))
    assert poker.has_even_straight(hand("AS 8H QC 6D 10S"))
    assert not poker.has_even_straight(hand("AS 3H 5C 7D 9S"))
    assert not poker.has_even_straight(hand("5S 6H 7C 8D 9S"))
    assert not poker.has_even_straight(hand("8S 10H QC AD 2S"))
    assert not poker.has_even_straight(hand("2S 4H 6C 8D QS"))
    assert not poker.has_even_straight(hand("2S 2H 4C 6D 8S"))
    assert not poker.has_even_straight(hand("2S 4H 7C 8D 10S"))


def test_flush():
    assert poker.has_flush(hand("2H 5H 8H JH KH"))
    assert poker.has_flush(hand("2S 5S 8S JS KS"))
    assert poker.has_flush(hand("2C 5C 8C JC KC"))
    assert poker.has_flush(hand("2D 5D 8D JD KD"))
    assert poker.has_flush(hand("AH 3H 5H 7H 9H"))
    assert not poker.has_flush(hand("2H 5H 8H JH KS"))
    assert not poker.has_flush(hand("2S 5H 8H JH KH"))
    assert not poker.has_flush(hand("2S 5H 8C JD KS"))
    assert not poker.has_flush(hand("2H 5H 8S JH KH"))


def test_full_house():
    assert poker.has_full_house(hand("AD AS AH JS JD"))
    assert poker.has_full_house(hand("4S 4H 9C 9D 9S"))
    assert poker.has_full_house(hand("4S 9C 4H 9D 9S"))
    assert not poker.has_full_house(hand("2D 2S 2H 2C 9S"))
    assert not poker.has_full_house(hand("7S 7H 7C 2D 9S"))
    assert not poker.has_full_house(hand("3S 3H 8C 8D KS"))
    assert not poker.has_full_house(hand("2S 5H 8C JD KS"))
    assert poker.has_full_house(hand("KS KH KC 2D 2S"))


def test_four_of_a_kind():
    assert poker.has_four_of_a_kind(hand("2D 2S 2H 2C 9S"))
    assert poker.has_four_of_a_kind(hand("9S KD KS KH KC"))
    assert poker.has_four_of_a_kind(hand("5S 5H 9D 5C 5D"))
    assert not poker.has_four_of_a_kind(hand("AD AS AH JS JD"))
    assert not poker.has_four_of_a_kind(hand("7S 7H 7C 2D 9S"))
    assert not poker.has_four_of_a_kind(hand("3S 3H 8C 8D KS"))
    assert poker.has_four_of_a_kind(hand("AS AH AC AD 3S"))


def test_straight_rainbow():
    assert poker.has_straight_rainbow(hand("AS 3H 5C 7D 9S"))
    assert poker.has_straight_rainbow(hand("2S 4H 6C 8D 10S"))
    assert poker.has_straight_rainbow(hand("AS 8H QC 6D 10S"))
    assert not poker.has_straight_rainbow(hand("AS 3H 5C 7S 9S"))
    assert not poker.has_straight_rainbow(hand("2S 5H 8C JD KS"))
    assert not poker.has_straight_rainbow(hand("AH 3H 5H 7H 9H"))
    assert not poker.has_straight_rainbow(hand("5S 6H 7C 8D 9S"))
    assert poker.has_straight_rainbow(hand("3S 5H 7C 9D JS"))
    assert poker.has_straight_rainbow(hand("5D 7H 9C JS KS"))
    assert poker.has_straight_rainbow(hand("4S 6H 8C 10D QD"))
    assert not poker.has_straight_rainbow(hand("2H 4H 6C 8D 10D"))
    assert not poker.has_straight_rainbow(hand("2S 4S 6C 8D 10D"))
    assert not poker.has_straight_rainbow(hand("AS 3H 5C 7D JS"))


def test_straight_flush():
    assert poker.has_straight_flush(hand("AH 3H 5H 7H 9H"))
    assert poker.has_straight_flush(hand("2S 4S 6S 8S 10S"))
    assert poker.has_straight_flush(hand("AC 8C QC 6C 10C"))
    assert not poker.has_straight_flush(hand("AH 3H 5H 7H 9S"))
    assert not poker.has_straight_flush(hand("2H 5H 8H JH KH"))
    assert not poker.has_straight_flush(hand("5S 6S 7S 8S 9S"))
    assert not poker.has_straight_flush(hand("2S 4H 6C 8D 10S"))
    assert poker.has_straight_flush(hand("3D 5D 7D 9D JD"))
    assert poker.has_straight_flush(hand("5S 7S 9S JS KS"))
    assert poker.has_straight_flush(hand("4H 6H 8H 10H QH"))
    assert not poker.has_straight_flush(hand("2H 4S 6S 8S 10S"))
    assert not poker.has_straight_flush(hand("AD 3D 5D 7D JD"))
