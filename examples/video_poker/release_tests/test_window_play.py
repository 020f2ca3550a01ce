"""Each rule of the window, in ordinary play."""

import tkinter as tk

import pytest
from card_drawing import CARD_HEIGHT, CARD_WIDTH
from player import Player


@pytest.fixture
def root():
    root = tk.Tk()
    yield root
    root.destroy()


def test_buttons_take_turns(root):
    """Only DRAW is enabled during a game, and only DEAL after it."""
    player = Player(root)
    player.deal("10")
    assert player.enabled_buttons() == ["DRAW"]
    player.click_card(0)
    assert player.enabled_buttons() == ["DRAW"]
    player.draw()
    assert player.enabled_buttons() == ["DEAL"]


def test_every_card_turns_both_ways(root):
    """A click turns each of the five cards face down, and another click turns it back."""
    hand = ["3S", "9H", "KD", "5C", "7H"]
    player = Player(root, " ".join(hand))
    player.deal("10")
    for position in range(5):
        player.click_card(position)
        assert player.cards() == " ".join([*hand[:position], "back", *hand[position + 1 :]])
        player.click_card(position)
        assert player.cards() == " ".join(hand)


def test_winnings_are_shown(root):
    """After DRAW the money label includes the winnings, and the message has changed."""
    player = Player(root, "4S 4H 9D 9C KS")
    player.deal("15")
    before = player.message()
    player.draw()
    assert player.money() == 115
    assert player.message() not in ("", before), "message_label should tell the player how the game ended."


@pytest.mark.parametrize("bet", ["ten", "101"])
def test_bad_bet_shows_a_message(root, bet):
    """A bet that is not a number, or is too large, shows a message and starts no game."""
    player = Player(root)
    before = player.message()
    player.deal(bet)
    assert player.message() not in ("", before), f"message_label should say what is wrong with the bet {bet!r}."
    assert player.money() == 100
    assert player.enabled_buttons() == ["DEAL"]


def test_layout(root):
    """The five cards fit on the canvas without overlapping, and the bet field is below them."""
    player = Player(root)
    player.deal("10")
    canvas, corners = player.window.canvas, player.corners()
    assert len(corners) == 5, f"The canvas should show 5 cards, but it shows {len(corners)}."
    free_from = 0
    for position, (x, y) in enumerate(corners):
        inside = 0 <= x <= canvas.winfo_width() - CARD_WIDTH and 0 <= y <= canvas.winfo_height() - CARD_HEIGHT
        assert inside, f"Card {position} does not fit on the canvas."
        assert x >= free_from, f"Card {position} overlaps the card on its left."
        free_from = x + CARD_WIDTH
        below = player.window.bet_entry.winfo_rooty() >= canvas.winfo_rooty() + y + CARD_HEIGHT
        assert below, "The bet field should be below the cards."
