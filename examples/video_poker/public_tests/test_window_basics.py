"""One simple game in the window."""

import tkinter as tk

import pytest
from player import Player


@pytest.fixture
def root():
    root = tk.Tk()
    yield root
    root.destroy()


def test_window_opens(root):
    """A new window shows all six widgets and 100 in money, and only DEAL is enabled."""
    player = Player(root)
    for name in ["canvas", "money_label", "message_label", "bet_entry", "deal_button", "draw_button"]:
        assert getattr(player.window, name).winfo_viewable(), f"{name} is not on the screen. Did you pack or grid it?"
    assert player.money() == 100
    assert player.enabled_buttons() == ["DEAL"]


def test_deal_button(root):
    """DEAL takes the bet from the bet field, and shows the five cards and the money that is left."""
    player = Player(root, "3S 9H KD 5C 7H")
    player.deal("15")
    assert player.cards() == "3S 9H KD 5C 7H"
    assert player.money() == 85


def test_click_on_a_card(root):
    """A click on a card shows it face down."""
    player = Player(root, "3S 9H KD 5C 7H")
    player.deal("10")
    player.click_card(1)
    assert player.cards() == "3S back KD 5C 7H"


def test_draw_button(root):
    """DRAW shows a new card in place of the one that was face down."""
    player = Player(root, "3S 9H KD 5C 7H QC")
    player.deal("10")
    player.click_card(1)
    player.draw()
    assert player.cards() == "3S QC KD 5C 7H"
