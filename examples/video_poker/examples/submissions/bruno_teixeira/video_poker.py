from poker_deck import PokerDeck
from poker_rank import PokerRank, get_poker_rank


class InvalidBetError(Exception):
    pass


class WrongTimeError(Exception):
    pass


class VideoPoker:
    def __init__(self, deck=None):
        if deck == None:
            deck = PokerDeck()
        self.deck = deck
        self.money = 100
        self.cards = []
        self.up = []
        self.playing = False

    def get_money(self):
        return self.money

    def get_cards(self):
        return self.cards

    def is_in_progress(self):
        return self.playing

    def is_face_up(self, position):
        return self.up[position]

    def deal(self, bet):
        if self.playing:
            raise WrongTimeError()
        if bet < 1 or bet > self.money:
            raise InvalidBetError()
        self.bet = bet
        self.money = self.money - bet
        self.playing = True
        self.deck.shuffle()
        self.cards = []
        self.up = []
        for i in range(5):
            self.cards.append(self.deck.deal_card())
            self.up.append(True)

    def toggle_card(self, position):
        if not self.playing:
            raise WrongTimeError()
        self.up[position] = not self.up[position]

    def draw(self):
        if not self.playing:
            raise WrongTimeError()
        for i in range(5):
            if self.up[i] == False:
                self.cards[i] = self.deck.deal_card()
                self.up[i] = True
        r = get_poker_rank(self.cards)
        if r == PokerRank.ROYAL_FLUSH:
            w = 250
        elif r == PokerRank.STRAIGHT_FLUSH:
            w = 50
        elif r == PokerRank.FOUR_OF_A_KIND:
            w = 25
        elif r == PokerRank.FULL_HOUSE:
            w = 9
        else:
            w = int(r)
        self.money = self.money + w * self.bet
        self.playing = False
        return w * self.bet
