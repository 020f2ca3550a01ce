"""A deck of 52 cards. This file is provided: do not change it."""

import random
from collections.abc import Iterable

from poker_card import SUITS, VALUES, PokerCard

_ALL_CARDS = tuple(PokerCard(value, suit) for suit in SUITS for value in VALUES)


class PokerDeck:
    """The 52 cards. A new deck is in order, so shuffle it before you deal."""

    def __init__(self, stacked: Iterable[PokerCard] = ()) -> None:
        """Make a deck. For a test, give the cards to stack it with: see `stack`."""
        self._dealt: list[PokerCard] = []
        self._top: list[PokerCard] = []
        self._stacked: list[PokerCard] = []
        self.stack(stacked)

    def stack(self, cards: Iterable[PokerCard]) -> None:
        """Rig the deck: from now on, every shuffle puts these cards on top, with the others in order below them."""
        cards = list(cards)
        for card in cards:
            if not isinstance(card, PokerCard):
                raise TypeError(f'a deck is stacked with cards, such as make_cards("AS 10H"), not with {card!r}')
            if cards.count(card) > 1:
                raise ValueError(f"a deck has only one {card}")
        self._stacked = cards

    def shuffle(self) -> None:
        """Take back all the dealt cards, and mix the deck."""
        self._dealt = []
        self._top = list(self._stacked) or random.sample(_ALL_CARDS, len(_ALL_CARDS))

    def deal_card(self) -> PokerCard:
        """Remove the top card and return it. Raise ValueError if no card is left."""
        for card in [*self._top, *_ALL_CARDS]:
            if card not in self._dealt:
                self._dealt.append(card)
                return card
        raise ValueError("the deck has no cards left")

    def cards_left(self) -> int:
        """Return the number of cards that have not been dealt since the last shuffle."""
        return len(_ALL_CARDS) - len(self._dealt)

    def __repr__(self) -> str:
        names = " ".join(str(card) for card in self._stacked)
        return f'PokerDeck(make_cards("{names}"))' if names else "PokerDeck()"
