"""A playing card, and a short way to spell a hand. This file is provided: do not change it."""

from dataclasses import dataclass

ACE, JACK, QUEEN, KING = 1, 11, 12, 13
SPADES, HEARTS, CLUBS, DIAMONDS = 0, 1, 2, 3

VALUES = tuple(range(ACE, KING + 1))
SUITS = (SPADES, HEARTS, CLUBS, DIAMONDS)

_VALUE_SYMBOLS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_VALUE_NAMES = ("ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king")
_SUIT_LETTERS = ("S", "H", "C", "D")
_SUIT_NAMES = ("spades", "hearts", "clubs", "diamonds")


@dataclass(frozen=True, repr=False)
class Card:
    """A card that never changes. Two cards are equal when their values and their suits are."""

    value: int
    suit: int

    def __post_init__(self) -> None:
        if not (isinstance(self.value, int) and ACE <= self.value <= KING):
            raise ValueError(f"a card's value is a whole number from 1 to 13, not {self.value!r}")
        if not (isinstance(self.suit, int) and SPADES <= self.suit <= DIAMONDS):
            raise ValueError(f"a card's suit is a whole number from 0 to 3, not {self.suit!r}")

    def __repr__(self) -> str:
        """The short spelling that `hand` reads, such as QH."""
        return _VALUE_SYMBOLS[self.value - 1] + _SUIT_LETTERS[self.suit]

    def __str__(self) -> str:
        """The name in words, such as "queen of hearts"."""
        return f"{_VALUE_NAMES[self.value - 1]} of {_SUIT_NAMES[self.suit]}"


def hand(text: str) -> list[Card]:
    """Return a new list of the cards that the text spells, as in hand("AD 2S 10H JC KD")."""
    return [_read_card(word) for word in text.replace(",", " ").split()]


def _read_card(word: str) -> Card:
    symbol, letter = word[:-1].upper(), word[-1].upper()
    if symbol == "T":
        symbol = "10"
    if symbol not in _VALUE_SYMBOLS or letter not in _SUIT_LETTERS:
        raise ValueError(f"{word!r} is not a card: write A, 2 to 10, J, Q or K and then S, H, C or D, as in 10H")
    return Card(_VALUE_SYMBOLS.index(symbol) + 1, _SUIT_LETTERS.index(letter))
