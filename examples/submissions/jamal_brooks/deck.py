import card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._cards_left = other._cards_left[:]
        else:
            self._cards_left = [card.Card(i % 13 + 1, i // 13) for i in range(52)]

    def get_card_at(self, position):
        return self._cards_left[position]

    def get_num_cards(self):
        return len(self._cards_left)

    def shuffle(self):
        half = (self.get_num_cards() + 1) // 2
        upper = self._cards_left[:half]
        lower = self._cards_left[half:]
        for i in range(self.get_num_cards()):
            if i % 2 == 0:
                self._cards_left[i] = upper[i // 2]
            else:
                self._cards_left[i] = lower[i // 2]

    def cut(self, position):
        above = self._cards_left[:position]
        del self._cards_left[:position]
        self._cards_left.extend(above)

    def deal(self, num_cards):
        dealt_cards = self._cards_left[:num_cards]
        del self._cards_left[:num_cards]
        return dealt_cards
