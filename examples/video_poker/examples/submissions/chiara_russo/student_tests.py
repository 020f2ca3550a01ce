import unittest

from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import InvalidBetError, VideoPoker


class TestVideoPoker(unittest.TestCase):
    def play(self, names):
        game = VideoPoker(PokerDeck(make_cards(names)))
        game.deal(10)
        return game.draw()

    def test_flush(self):
        self.assertEqual(self.play("2S 5S 7S 9S KS"), 60)

    def test_royal(self):
        self.assertEqual(self.play("10S JS QS KS AS"), 2500)

    def test_low_pair(self):
        self.assertEqual(self.play("2S 2H 7S 9D KS"), 0)

    def test_zero_bet(self):
        self.assertRaises(InvalidBetError, VideoPoker().deal, 0)

    def test_half_a_chip(self):
        game = VideoPoker()
        game.deal(1.5)
        self.assertEqual(game.get_money(), 98.5)
