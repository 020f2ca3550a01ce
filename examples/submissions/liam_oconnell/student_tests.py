import unittest

import poker_hand_evaluator as phe
from card import hand


class StudentTests(unittest.TestCase):
    def test_has_pair(self):
        self.assertTrue(phe.has_pair(hand("AS AH 5C 9D KS")))
        self.assertFalse(phe.has_pair(hand("2S 5H 8C JD KS")))

    def test_has_rainbow(self):
        self.assertTrue(phe.has_rainbow(hand("2S 5H 8C JD KS")))
        self.assertFalse(phe.has_rainbow(hand("2S 5H 8C JS KH")))

    def test_has_two_pair(self):
        self.assertTrue(phe.has_two_pair(hand("3S 3H 8C 8D KS")))
        self.assertFalse(phe.has_two_pair(hand("2D 2S 2H 2C 9S")))

    def test_has_three_of_a_kind(self):
        self.assertTrue(phe.has_three_of_a_kind(hand("7S 7H 7C 2D 9S")))
        self.assertFalse(phe.has_three_of_a_kind(hand("3S 3H 8C 8D KS")))

    def test_has_odd_straight(self):
        self.assertTrue(phe.has_odd_straight(hand("AS 3H 5C 7D 9S")))
        self.assertFalse(phe.has_odd_straight(hand("AS 3H 5C 7D JS")))

    def test_has_even_straight(self):
        self.assertTrue(phe.has_even_straight(hand("2S 4H 6C 8D 10S")))
        self.assertFalse(phe.has_even_straight(hand("2S 4H 6C 8D QS")))

    def test_has_flush(self):
        self.assertTrue(phe.has_flush(hand("2S 5S 8S JS KS")))
        self.assertFalse(phe.has_flush(hand("2H 5H 8H JH KS")))

    def test_has_full_house(self):
        self.assertTrue(phe.has_full_house(hand("AD AS AH JS JD")))
        self.assertFalse(phe.has_full_house(hand("7S 7H 7C 2D 9S")))

    def test_has_four_of_a_kind(self):
        self.assertTrue(phe.has_four_of_a_kind(hand("2D 2S 2H 2C 9S")))
        self.assertFalse(phe.has_four_of_a_kind(hand("AD AS AH JS JD")))

    def test_has_straight_rainbow(self):
        self.assertTrue(phe.has_straight_rainbow(hand("AS 3H 5C 7D 9S")))
        self.assertFalse(phe.has_straight_rainbow(hand("AS 3H 5C 7S 9S")))

    def test_has_straight_flush(self):
        self.assertTrue(phe.has_straight_flush(hand("AH 3H 5H 7H 9H")))
        self.assertFalse(phe.has_straight_flush(hand("AH 3H 5H 7H 9S")))


if __name__ == "__main__":
    unittest.main()
