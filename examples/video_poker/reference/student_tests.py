"""Tests of the VideoPoker class."""

import pytest
from poker_card import make_cards
from poker_deck import PokerDeck
from video_poker import InvalidBetError, VideoPoker, WrongTimeError

NOTHING = "2C 6D 9S JH KC"
SPARES = "3D 4S 7H 8C QD"
TWO_PAIR = "5C 5D QS QH 2C"


def rigged(names):
    """Return a game whose deck starts with the named cards."""
    return VideoPoker(PokerDeck(make_cards(names)))


def faces(game):
    """Return which of the five cards are face up."""
    return [game.is_face_up(position) for position in range(5)]


def test_before_the_first_deal():
    """There is money, but there are no cards to look at, turn or draw."""
    game = VideoPoker()
    assert game.get_money() == 100
    assert game.get_cards() == []
    assert not game.is_in_progress()
    with pytest.raises(IndexError):
        game.is_face_up(0)
    with pytest.raises(WrongTimeError):
        game.toggle_card(0)
    with pytest.raises(WrongTimeError):
        game.draw()


def test_deck_is_optional():
    """A game without a given deck makes its own."""
    game = VideoPoker()
    game.deal(1)
    assert len(set(game.get_cards())) == 5


@pytest.mark.parametrize("bet", [1, 37, 100])
def test_deal(bet):
    """A deal takes the bet and lays out five cards face up."""
    game = rigged(NOTHING)
    game.deal(bet)
    assert game.get_money() == 100 - bet
    assert game.is_in_progress()
    assert game.get_cards() == make_cards(NOTHING)
    assert faces(game) == [True] * 5


@pytest.mark.parametrize("bet", [0, -1, 101, 1.5, 5.0, "5", None])
def test_bad_bet(bet):
    """A bad bet is refused and changes nothing."""
    game = rigged(NOTHING)
    with pytest.raises(InvalidBetError):
        game.deal(bet)
    assert game.get_money() == 100
    assert not game.is_in_progress()


@pytest.mark.parametrize(("hand", "money"), [(NOTHING, 80), (TWO_PAIR, 120)])
def test_largest_bet_in_a_later_game(hand, money):
    """The limit is the money that the player has now."""
    game = rigged(hand)
    game.deal(20)
    game.draw()
    with pytest.raises(InvalidBetError):
        game.deal(money + 1)
    game.deal(money)
    assert game.get_money() == 0


@pytest.mark.parametrize("bet", [5, 0])
def test_deal_twice(bet):
    """A second deal is refused, and the first bet still counts."""
    game = rigged(TWO_PAIR)
    game.deal(20)
    with pytest.raises(WrongTimeError):
        game.deal(bet)
    assert game.draw() == 40


def test_hand_is_a_copy():
    """The caller cannot change the hand through get_cards."""
    game = rigged(NOTHING)
    game.deal(1)
    game.get_cards().clear()
    assert game.get_cards() == make_cards(NOTHING)


def test_toggle():
    """A card turns down and back up, and stays in the hand."""
    game = rigged(NOTHING)
    game.deal(1)
    game.toggle_card(4)
    assert faces(game) == [True, True, True, True, False]
    assert game.get_cards() == make_cards(NOTHING)
    game.toggle_card(4)
    assert faces(game) == [True] * 5


@pytest.mark.parametrize("position", [-1, 5])
def test_bad_position(position):
    """Only positions 0 to 4 hold a card."""
    game = rigged(NOTHING)
    game.deal(1)
    with pytest.raises(IndexError):
        game.toggle_card(position)
    with pytest.raises(IndexError):
        game.is_face_up(position)


@pytest.mark.parametrize(("turned", "hand"), [([], NOTHING), ([3, 0], "3D 6D 9S 4S KC"), ([0, 1, 2, 3, 4], SPARES)])
def test_draw(turned, hand):
    """New cards fill the face-down places from the left, face up."""
    game = rigged(f"{NOTHING} {SPARES}")
    game.deal(1)
    for position in turned:
        game.toggle_card(position)
    game.draw()
    assert game.get_cards() == make_cards(hand)
    assert faces(game) == [True] * 5


def test_after_the_draw():
    """The game is over, and the next one has new cards."""
    game = rigged(f"{NOTHING} {SPARES}")
    game.deal(1)
    game.toggle_card(0)
    game.draw()
    assert not game.is_in_progress()
    with pytest.raises(WrongTimeError):
        game.toggle_card(0)
    with pytest.raises(WrongTimeError):
        game.draw()
    game.deal(1)
    assert game.get_cards() == make_cards(NOTHING)


@pytest.mark.parametrize(
    ("hand", "pays"),
    [
        (NOTHING, 0),
        ("10C 10D 2S 4H 6C", 0),
        ("JC JD 2S 4H 6C", 1),
        (TWO_PAIR, 2),
        ("7C 7D 7S 4H 6C", 3),
        ("3C 4D 5S 6H 7C", 4),
        ("2C 4C 6C 8C QC", 6),
        ("7C 7D 7S 4H 4C", 9),
        ("7C 7D 7S 7H 4C", 25),
        ("3C 4C 5C 6C 7C", 50),
        ("10C JC QC KC AC", 250),
    ],
)
def test_payouts(hand, pays):
    """Every row of the table."""
    game = rigged(hand)
    game.deal(4)
    assert game.draw() == 4 * pays
    assert game.get_money() == 96 + 4 * pays


def test_new_cards_count():
    """The hand is ranked after the new cards arrive."""
    game = rigged(f"{TWO_PAIR} QD")
    game.deal(2)
    game.toggle_card(4)
    assert game.draw() == 18


def test_second_game():
    """The second game goes as the first did, and a refused move changes nothing in it."""
    game = rigged(f"{NOTHING} {SPARES}")
    game.deal(1)
    game.draw()
    game.deal(2)
    with pytest.raises(WrongTimeError):
        game.deal(2)
    game.toggle_card(0)
    assert game.get_money() == 97
    assert faces(game) == [False, True, True, True, True]
    game.draw()
    assert game.get_cards() == make_cards("3D 6D 9S JH KC")


def test_two_players():
    """Turning a card in one game turns none in another."""
    mine, yours = rigged(NOTHING), rigged(TWO_PAIR)
    mine.deal(1)
    yours.deal(1)
    mine.toggle_card(0)
    assert faces(yours) == [True] * 5
