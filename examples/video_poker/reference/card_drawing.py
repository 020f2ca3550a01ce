"""Draws cards on a Tk canvas. This file is provided: do not change it."""

import math
import tkinter as tk

from poker_card import ACE, CLUBS, DIAMONDS, HEARTS, JACK, SPADES, VALUE_NAMES, PokerCard

CARD_WIDTH = 79
CARD_HEIGHT = 123

# The tests find a card by two tags on its rectangle: this one, and "shows:AS" or "shows:back".
CARD_TAG = "playing-card"

# For each value, the heights of the suit symbols in the two side columns and in the middle one, from -1 to 1.
_SYMBOLS: dict[int, tuple[list[float], list[float]]] = {
    2: ([], [-1, 1]),
    3: ([], [-1, 0, 1]),
    4: ([-1, 1], []),
    5: ([-1, 1], [0]),
    6: ([-1, 0, 1], []),
    7: ([-1, 0, 1], [-0.5]),
    8: ([-1, 0, 1], [-0.5, 0.5]),
    9: ([-1, -0.33, 0.33, 1], [0]),
    10: ([-1, -0.33, 0.33, 1], [-0.67, 0.67]),
}


def draw_card(canvas: tk.Canvas, card: PokerCard, x: float, y: float) -> None:
    """Draw a card face up, with its top left corner at (x, y)."""
    _draw_blank(canvas, x, y, str(card))
    color = "#c01c28" if card.suit in (HEARTS, DIAMONDS) else "#1a1a1a"
    name = VALUE_NAMES[card.value]
    small = ("Helvetica", -15, "bold")
    canvas.create_text(x + 5, y + 4, text=name, anchor="nw", font=small, fill=color)
    canvas.create_text(x + CARD_WIDTH - 5, y + CARD_HEIGHT - 3, text=name, anchor="se", font=small, fill=color)
    middle_x, middle_y = x + CARD_WIDTH // 2, y + CARD_HEIGHT // 2
    if card.value == ACE:
        _draw_suit(canvas, card.suit, middle_x, middle_y, 20, color)
    elif card.value >= JACK:
        canvas.create_text(middle_x, middle_y - 14, text=name, font=("Times", -40, "bold"), fill=color)
        _draw_suit(canvas, card.suit, middle_x, middle_y + 24, 12, color)
    else:
        sides, middle = _SYMBOLS[card.value]
        for across, heights in [(-17, sides), (0, middle), (17, sides)]:
            for height in heights:
                _draw_suit(canvas, card.suit, middle_x + across, middle_y + 31 * height, 8, color)


def draw_face_down_card(canvas: tk.Canvas, x: float, y: float) -> None:
    """Draw the back of a card, with its top left corner at (x, y)."""
    _draw_blank(canvas, x, y, "back")
    canvas.create_rectangle(x + 5, y + 5, x + CARD_WIDTH - 5, y + CARD_HEIGHT - 5, fill="#24478f", width=0)
    for across in range(5):
        for down in range(7):
            _draw_suit(canvas, DIAMONDS, x + 15 + 12 * across, y + 16 + 15 * down, 6, "#7d9bd9")


def _draw_blank(canvas: tk.Canvas, x: float, y: float, shows: str) -> None:
    corners = (x, y, x + CARD_WIDTH - 1, y + CARD_HEIGHT - 1)
    canvas.create_rectangle(*corners, fill="white", outline="#1a1a1a", tags=(CARD_TAG, f"shows:{shows}"))


def _draw_suit(canvas: tk.Canvas, suit: int, x: float, y: float, size: float, color: str) -> None:
    """Draw shapes, because not every computer has a font with the four suits."""
    for shape in _SHAPES[suit]:
        canvas.create_polygon([(x + size * across, y + size * down) for across, down in shape], fill=color)


def _circle(x: float, y: float, radius: float) -> list[tuple[float, float]]:
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in _ANGLES]


_ANGLES = [math.tau * step / 24 for step in range(24)]
_STEM: list[tuple[float, float]] = [(0, 0), (0.35, 1), (-0.35, 1)]
_SHAPES: dict[int, list[list[tuple[float, float]]]] = {
    SPADES: [
        _circle(-0.42, 0.22, 0.45),
        _circle(0.42, 0.22, 0.45),
        [(-0.78, -0.05), (0, -1), (0.78, -0.05), (0, 0.3)],
        _STEM,
    ],
    HEARTS: [_circle(-0.44, -0.4, 0.5), _circle(0.44, -0.4, 0.5), [(-0.86, -0.12), (0, -0.4), (0.86, -0.12), (0, 1)]],
    DIAMONDS: [[(0, -1), (0.8, 0), (0, 1), (-0.8, 0)]],
    CLUBS: [_circle(0, -0.52, 0.44), _circle(-0.5, 0.2, 0.44), _circle(0.5, 0.2, 0.44), _circle(0, 0, 0.25), _STEM],
}
