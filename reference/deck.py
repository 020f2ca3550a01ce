"""A deck of playing cards."""

from card import SUITS, VALUES, Card


class Deck:
    """A pile of cards, kept in one private list. The front of the list is the top of the deck."""

    def __init__(self, other: "Deck | None" = None) -> None:
        """Make a new deck of 52 cards or, given another deck, an independent copy of it.

        A new deck holds spades, hearts, clubs and diamonds, in that order, each from ace to king.
        """
        if other is None:
            self._cards = [Card(value, suit) for suit in SUITS for value in VALUES]
        else:
            self._cards = list(other._cards)

    def get_card_at(self, position: int) -> Card:
        """Return the card at this position, leaving it in the deck. The top card is at position 0."""
        return self._cards[position]

    def get_num_cards(self) -> int:
        """Return how many cards are left."""
        return len(self._cards)

    def shuffle(self) -> None:
        """Do one perfect riffle, with no randomness: abcdef becomes adbecf, and abcde becomes adbec."""
        middle = (len(self._cards) + 1) // 2
        top_packet, bottom_packet = self._cards[:middle], self._cards[middle:]
        self._cards[0::2] = top_packet
        self._cards[1::2] = bottom_packet

    def cut(self, position: int) -> None:
        """Move the cards above this position to the bottom, keeping their order."""
        self._cards = self._cards[position:] + self._cards[:position]

    def deal(self, num_cards: int) -> list[Card]:
        """Remove this many cards from the top and return them as a list, top card first."""
        dealt = self._cards[:num_cards]
        self._cards = self._cards[num_cards:]
        return dealt
