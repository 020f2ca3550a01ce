"""The limits of each rule, and what must not change."""

import pytest
from games import LOSING_HAND, dealt_game, new_game
from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import InvalidBetError, VideoPoker, WrongTimeError


@pytest.mark.parametrize(
    ("hand", "winnings"),
    [
        ("10S 10H AD KC QS", 0),
        ("AS 2H 3D 4C 5S", 12),
        ("QS KH AD 2C 3S", 0),
        ("AH 2H 3H 4H 5H", 150),
        ("9S 10S JS QS KS", 150),
    ],
)
def test_borderline_hands(hand, winnings):
    """Low pairs, low aces and near-royal flushes pay what their rank says."""
    game = dealt_game(hand, bet=3)
    assert game.draw() == winnings


@pytest.mark.parametrize("bet", [2.5, 10.0, "10", None])
def test_bet_is_not_an_int(bet):
    """A bet that is not an int raises InvalidBetError and starts no game."""
    game = new_game()
    with pytest.raises(InvalidBetError):
        game.deal(bet)
    assert game.get_money() == 100
    assert game.is_in_progress() is False


@pytest.mark.parametrize(("hand", "money"), [(LOSING_HAND, 60), ("4S 4H 9D 9C KS", 140)])
def test_limit_follows_the_money(hand, money):
    """The largest bet is the money that the player has now, after a loss or a win."""
    game = dealt_game(hand, bet=40)
    game.draw()
    with pytest.raises(InvalidBetError):
        game.deal(money + 1)
    assert game.get_cards() == make_cards(hand)
    game.deal(money)
    assert game.get_money() == 0


def test_no_money_left():
    """A player who bets everything can finish that game, and after losing it cannot bet again."""
    game = dealt_game(bet=100)
    game.toggle_card(0)
    assert game.draw() == 0
    for bet in (0, 1):
        with pytest.raises(InvalidBetError):
            game.deal(bet)
    assert game.get_money() == 0


def test_refused_deal_changes_nothing():
    """A deal during a game leaves the bet, the cards, the face-down cards and the deck as they were."""
    game = dealt_game("4S 4H 9D 2C KS 9C", bet=10)
    game.toggle_card(3)
    with pytest.raises(WrongTimeError):
        game.deal(20)
    assert game.is_face_up(3) is False
    assert game.draw() == 20
    assert game.get_cards() == make_cards("4S 4H 9D 9C KS")


def test_wrong_time_comes_first():
    """A move at the wrong time raises WrongTimeError, whatever its bet or position."""
    game = new_game()
    for position in (0, 7):
        with pytest.raises(WrongTimeError):
            game.toggle_card(position)
    game.deal(10)
    for bet in (0, 500, "ten"):
        with pytest.raises(WrongTimeError):
            game.deal(bet)


@pytest.mark.parametrize("position", [-1, 5])
def test_toggle_outside_the_hand(position):
    """toggle_card raises IndexError for a position that is not from 0 to 4, and turns nothing."""
    game = dealt_game()
    with pytest.raises(IndexError):
        game.toggle_card(position)
    for other in range(5):
        assert game.is_face_up(other) is True


def test_is_face_up_without_a_card():
    """is_face_up raises IndexError before the first deal, and for a position that is not from 0 to 4."""
    game = new_game()
    with pytest.raises(IndexError):
        game.is_face_up(0)
    game.deal(10)
    for position in (-1, 5):
        with pytest.raises(IndexError):
            game.is_face_up(position)


def test_new_cards_go_left_to_right():
    """New cards fill the face-down places from left to right, in whatever order they were turned."""
    game = dealt_game("3S 9H KD 5C 7H QC 2D 10S 8D")
    for position in (4, 1, 0, 2, 1):
        game.toggle_card(position)
    game.draw()
    assert game.get_cards() == make_cards("QC 9H 2D 5C 10S")


def test_next_game_starts_face_up():
    """Cards that were turned in one game have no effect on the next."""
    game = dealt_game()
    game.toggle_card(0)
    game.toggle_card(4)
    game.draw()
    game.deal(10)
    for position in range(5):
        assert game.is_face_up(position) is True
    game.draw()
    assert game.get_cards() == make_cards(LOSING_HAND)


def test_get_cards_returns_a_new_list():
    """Changing the list from get_cards does not change the hand."""
    game = dealt_game()
    game.get_cards().reverse()
    assert game.get_cards() == make_cards(LOSING_HAND), "The test reversed the list that it got. Return a copy."


def test_players_share_nothing():
    """Two VideoPoker objects have their own money and cards."""
    first = dealt_game(LOSING_HAND, bet=10)
    first.toggle_card(1)
    second = VideoPoker(PokerDeck(make_cards("4S 4H 9D 9C KS")))
    assert second.get_cards() == []
    second.deal(25)
    assert second.is_face_up(1) is True
    assert first.is_face_up(1) is False
    assert first.get_cards() == make_cards(LOSING_HAND)
    assert first.get_money() == 90


def test_many_games_without_a_given_deck():
    """With no deck given, game after game is dealt from a full, shuffled deck."""
    game = VideoPoker()
    hands = set()
    for _ in range(12):
        game.deal(1)
        hands.add(frozenset(game.get_cards()))
        game.draw()
    assert [len(hand) for hand in hands if len(hand) != 5] == [], "A hand should be five different cards."
    assert len(hands) > 6, "The same hands keep coming back. Is the deck shuffled for each game?"
