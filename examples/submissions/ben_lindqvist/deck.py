import card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._stack = other._stack[:]
        else:
            self._stack = [card.Card(i % 13 + 1, i // 13) for i in range(52)]

    def get_card_at(self, position):
        return self._stack[position]

    def get_num_cards(self):
        return len(self._stack)

    def shuffle(self):
        half = (self.get_num_cards() + 1) // 2
        upper = self._stack[:half]
        lower = self._stack[half:]
        for i in range(self.get_num_cards()):
            if i % 2 == 0:
                self._stack[i] = upper[i // 2]
            else:
                self._stack[i] = lower[i // 2]

    def cut(self, position):
        above = self._stack[:position]
        del self._stack[:position]
        self._stack.extend(above)

    def deal(self, num_cards):
        result = self._stack[:num_cards]
        del self._stack[:num_cards]
        return result
