from poker_deck import PokerDeck
from poker_rank import get_poker_rank


class InvalidBetError(Exception):
    "the bet is wrong"


class WrongTimeError(Exception):
    "the time is wrong"


class VideoPoker:
    # shared by the methods
    faceDown = []

    def __init__(self, deck=None):
        self.myDeck = PokerDeck() if deck is None else deck
        self.dollars = 100
        self.hand = ()
        self.started = False

    def get_money(self):
        return self.dollars

    def get_cards(self):
        return list(self.hand)

    def is_in_progress(self):
        return self.started

    def is_face_up(self, position):
        return not self.faceDown[position]

    def deal(self, bet):
        if bet < 1 or self.dollars < bet:
            raise InvalidBetError("no")
        if self.started:
            raise WrongTimeError("no")
        self.myDeck.shuffle()
        self.hand = []
        while len(self.hand) < 5:
            self.hand += [self.myDeck.deal_card()]
        self.faceDown[:] = [False] * 5
        self.started = True
        self.dollars -= bet
        self.lastBet = bet

    def toggle_card(self, position):
        self.faceDown[position] = not self.faceDown[position]

    def draw(self):
        if not self.started:
            raise WrongTimeError("no")
        i = 0
        while i < 5:
            if self.faceDown[i]:
                self.hand[i] = self.myDeck.deal_card()
            i += 1
        self.started = False
        times = (0, 1, 2, 3, 4, 6, 9, 25, 50, 250)[get_poker_rank(self.hand)]
        if times > 0:
            self.dollars += self.lastBet  # they get their bet back too
        self.dollars += times * self.lastBet
        return times * self.lastBet
