from poker_deck import PokerDeck
from poker_rank import get_poker_rank

PAYS = {"PAIR": 1, "TWO_PAIR": 2, "TRIPLE": 3, "STRAIGHT": 4, "FLUSH": 6, "FULL_HOUSE": 9,
        "FOUR_OF_A_KIND": 25, "STRAIGHT_FLUSH": 50, "ROYAL_FLUSH": 250}


class InvalidBetError(Exception):
    """Bad bet."""


class WrongTimeError(Exception):
    """Bad timing."""


class VideoPoker:
    def __init__(self, deck=None):
        self._deck = deck if deck is not None else PokerDeck()
        self._deck.shuffle()
        self._state = "waiting"
        self._chips = 100
        self._table = []
        self._discards = []

    def get_money(self):
        return self._chips

    def get_cards(self):
        return self._table

    def is_in_progress(self):
        return self._state == "choosing"

    def is_face_up(self, position):
        if not 0 <= position < len(self._table):
            raise IndexError("no such card")
        return position not in self._discards

    def deal(self, bet):
        if self._state != "waiting":
            raise WrongTimeError("already dealt")
        if bet <= 0 or bet > self._chips:
            raise InvalidBetError("bet out of range")
        print("dealing with bet", bet)
        self._table = [self._deck.deal_card() for _ in range(5)]
        self._wager = bet
        self._chips -= bet
        self._state = "choosing"

    def toggle_card(self, position):
        if self._state != "choosing":
            raise WrongTimeError("deal first")
        if self.is_face_up(position):
            self._discards.append(position)
        else:
            self._discards.remove(position)

    def draw(self):
        if self._state != "choosing":
            raise WrongTimeError("deal first")
        while self._discards:
            self._table[self._discards.pop(0)] = self._deck.deal_card()
        won = self._wager * PAYS.get(get_poker_rank(self._table).name, 0)
        self._chips += won
        self._state = "waiting"
        return won
