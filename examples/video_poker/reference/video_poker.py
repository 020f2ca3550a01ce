"""The rules of Video Poker. Nothing in this file prints, asks for input or opens a window."""

from poker_card import PokerCard
from poker_deck import PokerDeck
from poker_rank import PokerRank, get_poker_rank

STARTING_MONEY = 100
HAND_SIZE = 5

_PAYOUTS = {
    PokerRank.NOTHING: 0,
    PokerRank.PAIR: 1,
    PokerRank.TWO_PAIR: 2,
    PokerRank.TRIPLE: 3,
    PokerRank.STRAIGHT: 4,
    PokerRank.FLUSH: 6,
    PokerRank.FULL_HOUSE: 9,
    PokerRank.FOUR_OF_A_KIND: 25,
    PokerRank.STRAIGHT_FLUSH: 50,
    PokerRank.ROYAL_FLUSH: 250,
}


class InvalidBetError(Exception):
    """The bet is not an int from 1 to the player's money."""


class WrongTimeError(Exception):
    """The move is not allowed at this point of the game."""


class VideoPoker:
    """One player's money and cards, over any number of games. A call that raises an exception changes nothing."""

    def __init__(self, deck: PokerDeck | None = None) -> None:
        """Start with 100 in money, no cards and no game in progress.

        All cards come from `deck`. If it is None, make a new PokerDeck.
        """
        self._deck = PokerDeck() if deck is None else deck
        self._money = STARTING_MONEY
        self._cards: list[PokerCard] = []
        self._face_down: set[int] = set()
        self._bet: int | None = None

    def get_money(self) -> int:
        """Return the player's money, as an int."""
        return self._money

    def get_cards(self) -> list[PokerCard]:
        """Return a new list of the five cards from left to right, face up or not. Before the first deal it is empty."""
        return list(self._cards)

    def is_in_progress(self) -> bool:
        """Return True after a deal and until its draw, and False at any other time."""
        return self._bet is not None

    def is_face_up(self, position: int) -> bool:
        """Return True if the card at `position` is face up, and False if it is face down.

        Raise IndexError if `position` is not from 0 to 4, or if no cards have been dealt yet.
        """
        self._check_position(position)
        return position not in self._face_down

    def deal(self, bet: int) -> None:
        """Start a game: take the bet from the money, shuffle the deck, and deal five cards face up, left to right.

        Raise WrongTimeError if a game is in progress, whatever the bet.
        Otherwise raise InvalidBetError if `bet` is not an int from 1 to the player's money.
        """
        if self.is_in_progress():
            raise WrongTimeError("Finish this game before you deal again.")
        if type(bet) is not int or not 1 <= bet <= self._money:
            raise InvalidBetError("The bet must be a whole number, from 1 to all of your money.")
        self._money -= bet
        self._bet = bet
        self._deck.shuffle()
        self._cards = [self._deck.deal_card() for _ in range(HAND_SIZE)]

    def toggle_card(self, position: int) -> None:
        """Turn the card at `position` over: face down if it was face up, and face up if it was face down.

        Raise WrongTimeError if no game is in progress, whatever the position.
        Otherwise raise IndexError if `position` is not from 0 to 4.
        """
        if not self.is_in_progress():
            raise WrongTimeError("Deal before you turn a card over.")
        if self.is_face_up(position):
            self._face_down.add(position)
        else:
            self._face_down.remove(position)

    def draw(self) -> int:
        """End the game: replace the face-down cards, add the winnings to the money, and return the winnings.

        The new cards are the next ones in the deck, and fill the places from left to right, face up.
        The winnings are the bet times what the final hand pays.
        Raise WrongTimeError if no game is in progress.
        """
        if self._bet is None:
            raise WrongTimeError("Deal before you draw.")
        for position in sorted(self._face_down):
            self._cards[position] = self._deck.deal_card()
        self._face_down.clear()
        winnings = self._bet * _PAYOUTS[get_poker_rank(self._cards)]
        self._money += winnings
        self._bet = None
        return winnings

    def _check_position(self, position: int) -> None:
        if position not in range(len(self._cards)):
            raise IndexError("There is no card at that position.")
