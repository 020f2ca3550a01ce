"""Clicks that must do nothing, odd bets, and a second game."""

import tkinter as tk

import pytest
from card_drawing import CARD_HEIGHT, CARD_WIDTH
from player import Player

NEAR = 3  # Pixels. Nobody loses points over which side of its edge a card's outline is on.


@pytest.fixture
def root():
    root = tk.Tk()
    yield root
    root.destroy()


def test_whole_card_can_be_clicked(root):
    """A click near any corner of a card turns it over."""
    player = Player(root, "3S 9H KD 5C 7H")
    player.deal("10")
    for position, turned in [(0, "back 9H KD 5C 7H"), (4, "3S 9H KD 5C back")]:
        for across in (NEAR, CARD_WIDTH - NEAR):
            player.click_card(position, across, NEAR)
            assert player.cards() == turned, f"A click near a top corner of card {position} should turn it."
            player.click_card(position, across, CARD_HEIGHT - NEAR)
            assert player.cards() == "3S 9H KD 5C 7H", (
                f"A click near a bottom corner of card {position} should turn it."
            )


def test_click_beside_the_cards(root):
    """A click above, below or between the cards does nothing."""
    player = Player(root, "3S 9H KD 5C 7H")
    player.deal("10")
    player.click_card(2)
    corners = player.corners()
    middle_x, middle_y = CARD_WIDTH // 2, CARD_HEIGHT // 2
    misses = [(middle_x, -NEAR), (middle_x, CARD_HEIGHT + NEAR), (-NEAR, middle_y), (CARD_WIDTH + NEAR, middle_y)]
    for position, (left, top) in enumerate(corners):
        for across, down in misses:
            if not any(is_near_card(left + across - x, top + down - y) for x, y in corners):
                player.click_card(position, across, down)
                where = f"{across} pixels across and {down} down from the top left corner of card {position}"
                assert player.cards() == "3S 9H back 5C 7H", f"A click {where} should change nothing."


def is_near_card(across, down):
    return -NEAR < across < CARD_WIDTH + NEAR and -NEAR < down < CARD_HEIGHT + NEAR


def test_click_between_games(root):
    """A click does nothing before the first deal or after the draw."""
    player = Player(root, "3S 9H KD 5C 7H")
    before, canvas = player.cards(), player.window.canvas
    player.click(canvas.winfo_width() // 2, canvas.winfo_height() // 2)
    assert player.cards() == before
    player.deal("10")
    player.draw()
    player.click_card(2)
    assert player.cards() == "3S 9H KD 5C 7H"


@pytest.mark.parametrize("bet", ["", "2.5", "0", "-5"])
def test_play_goes_on_after_a_bad_bet(root, bet):
    """An empty, fractional, zero or negative bet shows a message, and a good bet still works afterwards."""
    player = Player(root)
    before = player.message()
    player.deal(bet)
    assert player.message() not in ("", before), f"message_label should say what is wrong with the bet {bet!r}."
    assert player.enabled_buttons() == ["DEAL"]
    player.deal("20")
    assert player.money() == 80


def test_second_game_in_the_window(root):
    """A second game reads the bet field again, and its cards can be turned and drawn."""
    player = Player(root, "3S 9H KD 5C 7H QC")
    player.deal("10")
    player.click_card(0)
    player.draw()
    player.deal("25")
    assert player.money() == 65
    assert player.cards() == "3S 9H KD 5C 7H"
    player.click_card(3)
    player.draw()
    assert player.cards() == "3S 9H KD QC 7H"
