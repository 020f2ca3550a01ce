import unittest

import poker_hand_evaluator as phe
from card import hand


class StudentTests(unittest.TestCase):
    def test_has_pair(self):
        self.assertTrue(phe.has_pair(hand("AS AH 5C 9D KS")))
        self.assertFalse(phe.has_pair(hand("2S 5H 8C JD KS")))
        self.assertTrue(phe.has_pair(hand("AS 5C 9D KS AH")))

    def test_has_rainbow(self):
        self.assertTrue(phe.has_rainbow(hand("2S 5H 8C JD KS")))
        self.assertFalse(phe.has_rainbow(hand("2S 5H 8C JS KH")))
        self.assertTrue(phe.has_rainbow(hand("2H 5S 8C JC KD")))

    def test_has_two_pair(self):
        self.assertTrue(phe.has_two_pair(hand("3S 3H 8C 8D KS")))
        self.assertFalse(phe.has_two_pair(hand("2D 2S 2H 2C 9S")))
        self.assertTrue(phe.has_two_pair(hand("3S 8C KS 3H 8D")))

    def test_has_three_of_a_kind(self):
        self.assertTrue(phe.has_three_of_a_kind(hand("7S 7H 7C 2D 9S")))
        self.assertFalse(phe.has_three_of_a_kind(hand("3S 3H 8C 8D KS")))
        self.assertTrue(phe.has_three_of_a_kind(hand("7S 2D 7H 9S 7C")))

    def test_has_odd_straight(self):
        self.assertTrue(phe.has_odd_straight(hand("AS 3H 5C 7D 9S")))
        self.assertFalse(phe.has_odd_straight(hand("AS 3H 5C 7D JS")))
        self.assertTrue(phe.has_odd_straight(hand("9S AH 5C 3D 7S")))
        self.assertFalse(phe.has_odd_straight(hand("7S 9H JC KD AS")))

    def test_has_even_straight(self):
        self.assertTrue(phe.has_even_straight(hand("2S 4H 6C 8D 10S")))
        self.assertFalse(phe.has_even_straight(hand("2S 4H 6C 8D QS")))
        self.assertTrue(phe.has_even_straight(hand("AS 8H QC 6D 10S")))
        self.assertFalse(phe.has_even_straight(hand("8S 10H QC AD 2S")))

    def test_has_flush(self):
        self.assertTrue(phe.has_flush(hand("2S 5S 8S JS KS")))
        self.assertFalse(phe.has_flush(hand("2H 5H 8H JH KS")))

    def test_has_full_house(self):
        self.assertTrue(phe.has_full_house(hand("AD AS AH JS JD")))
        self.assertFalse(phe.has_full_house(hand("7S 7H 7C 2D 9S")))
        self.assertTrue(phe.has_full_house(hand("4S 9C 4H 9D 9S")))
        self.assertFalse(phe.has_full_house(hand("2D 2S 2H 2C 9S")))

    def test_has_four_of_a_kind(self):
        self.assertTrue(phe.has_four_of_a_kind(hand("2D 2S 2H 2C 9S")))
        self.assertFalse(phe.has_four_of_a_kind(hand("AD AS AH JS JD")))
        self.assertTrue(phe.has_four_of_a_kind(hand("5S 5H 9D 5C 5D")))

    def test_has_straight_rainbow(self):
        self.assertTrue(phe.has_straight_rainbow(hand("AS 3H 5C 7D 9S")))
        self.assertFalse(phe.has_straight_rainbow(hand("AS 3H 5C 7S 9S")))
        self.assertTrue(phe.has_straight_rainbow(hand("9S AH 5C 3D 7S")))

    def test_has_straight_flush(self):
        self.assertTrue(phe.has_straight_flush(hand("AH 3H 5H 7H 9H")))
        self.assertFalse(phe.has_straight_flush(hand("AH 3H 5H 7H 9S")))
        self.assertTrue(phe.has_straight_flush(hand("AH 7H 5H 3H 9H")))


if __name__ == "__main__":
    unittest.main()
