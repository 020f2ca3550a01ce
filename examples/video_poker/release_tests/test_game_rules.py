"""Each rule of the game, in ordinary play."""

import pytest
from games import LOSING_HAND, dealt_game, new_game
from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import InvalidBetError, VideoPoker, WrongTimeError


@pytest.mark.parametrize(("hand", "winnings"), [("JS JH 2D 5C 9S", 7), ("3S 8H 3D 8C AS", 14), ("6S 6H 2D 6C QS", 21)])
def test_small_payouts(hand, winnings):
    """A high pair, two pair and a triple pay 1, 2 and 3 times the bet."""
    game = dealt_game(hand, bet=7)
    assert game.draw() == winnings
    assert game.get_money() == 93 + winnings


@pytest.mark.parametrize(("hand", "winnings"), [("8S 5H 7D 6C 9S", 28), ("2H 9H JH 4H KH", 42), ("4S QH 4D QC 4H", 63)])
def test_middle_payouts(hand, winnings):
    """A straight, a flush and a full house pay 4, 6 and 9 times the bet."""
    game = dealt_game(hand, bet=7)
    assert game.draw() == winnings
    assert game.get_money() == 93 + winnings


@pytest.mark.parametrize(
    ("hand", "winnings"), [("8S 8H 2D 8C 8D", 175), ("9C 6C 7C 5C 8C", 350), ("KD 10D AD JD QD", 1750)]
)
def test_large_payouts(hand, winnings):
    """Four of a kind, a straight flush and a royal flush pay 25, 50 and 250 times the bet."""
    game = dealt_game(hand, bet=7)
    assert game.draw() == winnings
    assert game.get_money() == 93 + winnings


def test_final_hand_decides():
    """The winnings come from the hand after the draw, not from the hand that was dealt."""
    game = dealt_game("KS KH 2D 5C 9S KD", bet=10)
    game.toggle_card(3)
    assert game.draw() == 30
    game = dealt_game("KS KH 2D 5C 9S 7D", bet=10)
    game.toggle_card(0)
    assert game.draw() == 0


@pytest.mark.parametrize("turned", range(5))
def test_toggle_turns_only_one_card(turned):
    """toggle_card turns over the card at its position and no other, and the cards stay where they are."""
    game = dealt_game()
    game.toggle_card(turned)
    for position in range(5):
        assert game.is_face_up(position) == (position != turned)
    assert game.get_cards() == make_cards(LOSING_HAND)


def test_draw_no_cards():
    """A draw with every card face up keeps the hand."""
    game = dealt_game()
    game.draw()
    assert game.get_cards() == make_cards(LOSING_HAND)


def test_draw_all_cards():
    """A draw can replace all five cards, and leaves them face up."""
    game = dealt_game("3S 9H KD 5C 7H QC 2D 10S 8D 4H")
    for position in range(5):
        game.toggle_card(position)
    game.draw()
    assert game.get_cards() == make_cards("QC 2D 10S 8D 4H")
    for position in range(5):
        assert game.is_face_up(position) is True


@pytest.mark.parametrize("bet", [1, 100])
def test_smallest_and_largest_bet(bet):
    """A player may bet as little as 1, or all of their money."""
    game = dealt_game(bet=bet)
    assert game.get_money() == 100 - bet
    assert game.is_in_progress() is True


@pytest.mark.parametrize("bet", [0, -5, 101])
def test_bet_out_of_range(bet):
    """A bet below 1 or above the player's money raises InvalidBetError and starts no game."""
    game = new_game()
    with pytest.raises(InvalidBetError):
        game.deal(bet)
    assert game.get_money() == 100
    assert game.is_in_progress() is False
    assert game.get_cards() == []


def test_deal_during_a_game():
    """A deal during a game raises WrongTimeError and takes no money."""
    game = dealt_game(bet=10)
    with pytest.raises(WrongTimeError):
        game.deal(20)
    assert game.get_money() == 90
    assert game.is_in_progress() is True


def test_moves_after_the_draw():
    """After the draw, toggle_card and a second draw raise WrongTimeError and change nothing."""
    game = dealt_game("4S 4H 9D 9C KS", bet=10)
    game.draw()
    money = game.get_money()
    with pytest.raises(WrongTimeError):
        game.toggle_card(0)
    assert game.is_face_up(0) is True
    with pytest.raises(WrongTimeError):
        game.draw()
    assert game.get_money() == money


def test_second_game():
    """The next game has a newly shuffled deck and its own bet, and the money carries over."""
    deck = PokerDeck(make_cards(LOSING_HAND))
    game = VideoPoker(deck)
    game.deal(30)
    game.draw()
    deck.stack(make_cards("4S 4H 9D 9C KS"))
    game.deal(5)
    assert game.get_cards() == make_cards("4S 4H 9D 9C KS"), "The test stacked the deck anew. Does every deal shuffle?"
    assert game.get_money() == 65
    assert game.draw() == 10
    assert game.get_money() == 75
