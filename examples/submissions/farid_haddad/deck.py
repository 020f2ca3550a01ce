import card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._my_cards = other._my_cards[:]
        else:
            self._my_cards = [card.Card(i % 13 + 1, i // 13) for i in range(52)]

    def get_card_at(self, position):
        return self._my_cards[position]

    def get_num_cards(self):
        return len(self._my_cards)

    def shuffle(self):
        half = (self.get_num_cards() + 1) // 2
        upper = self._my_cards[:half]
        lower = self._my_cards[half:]
        for i in range(self.get_num_cards()):
            if i % 2 == 0:
                self._my_cards[i] = upper[i // 2]
            else:
                self._my_cards[i] = lower[i // 2]

    def cut(self, position)
        above = self._my_cards[:position]
        del self._my_cards[:position]
        self._my_cards.extend(above)

    def deal(self, num_cards):
        result = self._my_cards[:num_cards]
        del self._my_cards[:num_cards]
        return result
