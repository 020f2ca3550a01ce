from card import Card


class Deck:
    def __init__(self, other=None):
        if other is None:
            self._cards = [Card(value, suit) for suit in range(4) for value in range(1, 14)]
        else:
            self._cards = other._cards

    def get_card_at(self, position):
        return self._cards[position]

    def get_num_cards(self):
        return len(self._cards)

    def shuffle(self):
        top = self._cards[:(len(self._cards) + 1) // 2]
        bottom = self._cards[len(top):]
        self._cards.clear()
        while top:
            self._cards.append(top.pop(0))
            if bottom:
                self._cards.append(bottom.pop(0))

    def cut(self, position):
        self._cards[:] = self._cards[position:] + self._cards[:position]

    def deal(self, num_cards):
        return [self._cards.pop(0) for _ in range(num_cards)]
