"""A playing card. This file is provided: do not change it."""

from dataclasses import dataclass

SPADES, HEARTS, DIAMONDS, CLUBS = 0, 1, 2, 3
JACK, QUEEN, KING, ACE = 11, 12, 13, 14

SUITS = (SPADES, HEARTS, DIAMONDS, CLUBS)
VALUES = tuple(range(2, ACE + 1))

SUIT_NAMES = ("SPADES", "HEARTS", "DIAMONDS", "CLUBS")
VALUE_NAMES = dict(zip(VALUES, ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"], strict=True))


@dataclass(frozen=True)
class PokerCard:
    """A card that never changes. Two cards are equal when their values and their suits are."""

    value: int
    suit: int

    def __post_init__(self) -> None:
        if self.value not in VALUES:
            raise ValueError(f"a card's value is from 2 to 14, not {self.value!r}")
        if self.suit not in SUITS:
            raise ValueError(f"a card's suit is from 0 to 3, not {self.suit!r}")

    def __str__(self) -> str:
        return VALUE_NAMES[self.value] + SUIT_NAMES[self.suit][0]

    def __repr__(self) -> str:
        return f"PokerCard({self.value}, {SUIT_NAMES[self.suit]})"


_BY_NAME = {str(card): card for card in [PokerCard(value, suit) for suit in SUITS for value in VALUES]}


def make_cards(names: str) -> list[PokerCard]:
    """Return a list of the named cards: "AS 10H 2C" is the ace of spades, the ten of hearts and the two of clubs."""
    for name in names.split():
        if name not in _BY_NAME:
            raise ValueError(f"{name!r} is not a card. Write 2 to 10, J, Q, K or A, and then S, H, D or C.")
    return [_BY_NAME[name] for name in names.split()]
