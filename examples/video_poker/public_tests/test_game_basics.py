"""One simple case of each move."""

import pytest
from games import LOSING_HAND, dealt_game, new_game
from poker_card import make_cards
from video_poker import InvalidBetError, VideoPoker, WrongTimeError


def test_new_game():
    """A new VideoPoker has 100 in money, no cards and no game in progress."""
    game = VideoPoker()
    assert game.get_money() == 100
    assert game.get_cards() == []
    assert game.is_in_progress() is False


def test_deal_takes_the_bet():
    """The bet leaves the player's money at the deal, and the game is then in progress."""
    game = dealt_game(bet=10)
    assert game.get_money() == 90
    assert game.is_in_progress() is True


def test_deal_gives_five_cards():
    """The deal shuffles the deck and lays out its top five cards, face up."""
    game = dealt_game()
    assert game.get_cards() == make_cards(LOSING_HAND)
    for position in range(5):
        assert game.is_face_up(position) is True


def test_toggle_turns_a_card_over():
    """toggle_card turns a card face down, and then face up again."""
    game = dealt_game()
    game.toggle_card(2)
    assert game.is_face_up(2) is False
    game.toggle_card(2)
    assert game.is_face_up(2) is True


def test_draw_replaces_a_card():
    """The draw replaces a face-down card with the next card of the deck."""
    game = dealt_game("3S 9H KD 5C 7H QC")
    game.toggle_card(1)
    game.draw()
    assert game.get_cards() == make_cards("3S QC KD 5C 7H")


def test_losing_hand():
    """A hand with nothing in it wins 0, and the draw ends the game."""
    game = dealt_game(LOSING_HAND, bet=10)
    assert game.draw() == 0
    assert game.get_money() == 90
    assert game.is_in_progress() is False


def test_winning_hand():
    """Two pair pays twice the bet."""
    game = dealt_game("4S 4H 9D 9C KS", bet=10)
    assert game.draw() == 20
    assert game.get_money() == 110


def test_bet_too_large():
    """A bet of more than the player has raises InvalidBetError."""
    game = new_game()
    with pytest.raises(InvalidBetError):
        game.deal(500)
    assert game.get_money() == 100


def test_draw_before_deal():
    """A draw before the deal raises WrongTimeError."""
    game = new_game()
    with pytest.raises(WrongTimeError):
        game.draw()
