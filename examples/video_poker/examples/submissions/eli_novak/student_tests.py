from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import VideoPoker


def test_jacks_break_even():
    game = VideoPoker(PokerDeck(make_cards("JS JC 3D 6H 8S")))
    game.deal(10)
    game.draw()
    assert game.get_money() == 100
