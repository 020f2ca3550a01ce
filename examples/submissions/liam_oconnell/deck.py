import card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._order = other._order[:]
        else:
            self._order = [card.Card(i % 13 + 1, i // 13) for i in range(52)]

    def get_card_at(self, position):
        return self._order[position]

    def get_num_cards(self):
        return len(self._order)

    def shuffle(self):
        half = (self.get_num_cards() + 1) // 2
        upper = self._order[:half]
        lower = self._order[half:]
        for i in range(self.get_num_cards()):
            if i % 2 == 0:
                self._order[i] = upper[i // 2]
            else:
                self._order[i] = lower[i // 2]

    def cut(self, position):
        above = self._order[:position]
        del self._order[:position]
        self._order.extend(above)

    def deal(self, num_cards):
        result = self._order[:num_cards]
        del self._order[:num_cards]
        return result
