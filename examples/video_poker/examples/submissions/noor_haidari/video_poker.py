import poker_deck
import poker_rank

# In the order of PokerRank, from NOTHING to ROYAL_FLUSH.
MULTIPLES = [0, 1, 2, 3, 4, 6, 9, 25, 50, 250]


class InvalidBetError(ValueError):
    pass


class WrongTimeError(RuntimeError):
    pass


class VideoPoker:
    def __init__(self, deck=None):
        self._deck = deck or poker_deck.PokerDeck()
        self._deck.shuffle()
        self._purse = 100
        self._stake = 0
        self._hand = []
        self._showing = []

    def get_money(self):
        return self._purse

    def get_cards(self):
        return self._hand[:]

    def is_in_progress(self):
        return self._stake > 0

    def is_face_up(self, position):
        if position < 0:
            raise IndexError(position)
        return self._showing[position]

    def deal(self, bet):
        self._require(playing=False)
        if not isinstance(bet, int):
            raise InvalidBetError("Whole numbers only, please.")
        if bet < 1 or bet > self._purse:
            raise InvalidBetError(f"You can bet from 1 to {self._purse}.")
        self._deck.shuffle()
        self._hand = [self._deck.deal_card() for i in range(5)]
        self._showing = [True] * 5
        self._purse, self._stake = self._purse - bet, bet

    def toggle_card(self, position):
        self._require(playing=True)
        self._showing[position] = not self.is_face_up(position)

    def draw(self):
        self._require(playing=True)
        self._hand = [card if kept else self._deck.deal_card() for card, kept in zip(self._hand, self._showing)]
        self._showing = [True] * 5
        prize = self._stake * MULTIPLES[poker_rank.get_poker_rank(self._hand)]
        self._purse, self._stake = self._purse + prize, 0
        return prize

    def _require(self, playing):
        if self.is_in_progress() != playing:
            raise WrongTimeError("You can't do that now.")
