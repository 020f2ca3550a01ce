import pytest
from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import InvalidBetError, VideoPoker, WrongTimeError


@pytest.fixture
def game():
    return VideoPoker(PokerDeck(make_cards("AS AH 3D 8C 6S AD AC 2H 2S 2D")))


def test_keeping_a_pair_of_aces(game):
    assert not game.is_in_progress()
    game.deal(100)
    assert game.is_in_progress()
    assert game.get_money() == 0
    assert game.draw() == 100
    assert game.get_money() == 100


def test_drawing_to_four_aces(game):
    game.deal(1)
    for position in [4, 3, 2, 3]:
        game.toggle_card(position)
    assert [game.is_face_up(i) for i in range(5)] == [True, True, False, True, False]
    assert game.draw() == 25
    assert game.get_cards() == make_cards("AS AH AD 8C AC")
    assert game.is_face_up(2)


def test_bad_bets(game):
    for bet in [0, 101, 2.5, "ten"]:
        with pytest.raises(InvalidBetError):
            game.deal(bet)
    assert game.get_money() == 100


def test_wrong_times(game):
    with pytest.raises(WrongTimeError):
        game.draw()
    with pytest.raises(WrongTimeError):
        game.toggle_card(1)
    game.deal(5)
    with pytest.raises(WrongTimeError):
        game.deal(5)


def test_no_sixth_card(game):
    game.deal(5)
    with pytest.raises(IndexError):
        game.toggle_card(5)
