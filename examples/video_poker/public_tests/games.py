"""Sets up games with known cards, for the tests."""

from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import VideoPoker

LOSING_HAND = "3S 9H KD 5C 7H"
SPARE_CARDS = "QC 2D 10S 8D 4H"  # With any of these in place of its own cards, LOSING_HAND still pays nothing.


def new_game(names=f"{LOSING_HAND} {SPARE_CARDS}"):
    """A VideoPoker whose deck gives the named cards first, after every shuffle."""
    return VideoPoker(PokerDeck(make_cards(names)))


def dealt_game(names=f"{LOSING_HAND} {SPARE_CARDS}", bet=10):
    """The same, just after the deal."""
    game = new_game(names)
    game.deal(bet)
    return game
