import unittest

import poker_hand_evaluator as phe
from card import hand


class StudentTests(unittest.TestCase):
    def test_has_pair(self):
        self.assertTrue(phe.has_pair(hand("AS AH 5C 9D KS")))
        self.assertFalse(phe.has_pair(hand("2S 5D 8H JC KS")))

    def test_has_rainbow(self):
        self.assertTrue(phe.has_rainbow(hand("2C 5S 8H JD KC")))
        self.assertFalse(phe.has_rainbow(hand("2H 5C 8D JH KC")))

    def test_has_two_pair(self):
        self.assertTrue(phe.has_two_pair(hand("3H 3C 8D 8S KH")))
        self.assertFalse(phe.has_two_pair(hand("2C 2D 2H 2S 9D")))

    def test_has_three_of_a_kind(self):
        self.assertTrue(phe.has_three_of_a_kind(hand("7D 7H 7C 2S 9D")))
        self.assertFalse(phe.has_three_of_a_kind(hand("3H 3C 8D 8S KH")))

    def test_has_flush(self):
        self.assertTrue(phe.has_flush(hand("2S 5S 8S JS KS")))
        self.assertFalse(phe.has_flush(hand("2S 5S 8S JS KD")))

    def test_has_full_house(self):
        self.assertTrue(phe.has_full_house(hand("AS AH AC JH JS")))
        self.assertFalse(phe.has_full_house(hand("7C 7D 7S 2H 9C")))

    def test_has_four_of_a_kind(self):
        self.assertTrue(phe.has_four_of_a_kind(hand("2C 2H 2S 2D 9H")))
        self.assertFalse(phe.has_four_of_a_kind(hand("AS AH AD JH JS")))


if __name__ == "__main__":
    unittest.main()
