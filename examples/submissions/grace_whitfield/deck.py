from card import SUITS, VALUES, Card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._deck = other._deck.copy()
        else:
            self._deck = []
            for suit in SUITS:
                self._deck += [Card(value, suit) for value in VALUES]

    def get_card_at(self, position):
        return self._deck[position]

    def get_num_cards(self):
        return len(self._deck)

    def shuffle(self):
        size = len(self._deck)
        extra = size % 2
        self._deck = [self._deck[i // 2 + (i % 2) * (size // 2 + extra)] for i in range(size)]

    def cut(self, position):
        self._deck[:] = self._deck[position:] + self._deck[:position]

    def deal(self, num_cards):
        top_cards, self._deck = self._deck[:num_cards], self._deck[num_cards:]
        return top_cards
