"""A deck of playing cards."""

from card import Card


class Deck:
    """A pile of cards, kept in one private list. The front of the list is the top of the deck."""

    def __init__(self, other: "Deck | None" = None) -> None:
        """Make a new deck of 52 cards or, given another deck, an independent copy of it.

        A new deck holds spades, hearts, clubs and diamonds, in that order, each from ace to king.
        """
        raise NotImplementedError

    def get_card_at(self, position: int) -> Card:
        """Return the card at this position, leaving it in the deck. The top card is at position 0."""
        raise NotImplementedError

    def get_num_cards(self) -> int:
        """Return how many cards are left."""
        raise NotImplementedError

    def shuffle(self) -> None:
        """Do one perfect riffle, with no randomness: abcdef becomes adbecf, and abcde becomes adbec."""
        raise NotImplementedError

    def cut(self, position: int) -> None:
        """Move the cards above this position to the bottom, keeping their order."""
        raise NotImplementedError

    def deal(self, num_cards: int) -> list[Card]:
        """Remove this many cards from the top and return them as a list, top card first."""
        raise NotImplementedError
