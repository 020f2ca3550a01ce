from card import SUITS, VALUES, Card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._card_list = other._card_list.copy()
        else:
            self._card_list = []
            for suit in SUITS:
                self._card_list += [Card(value, suit) for value in VALUES]

    def get_card_at(self, position):
        return self._card_list[position]

    def get_num_cards(self):
        return len(self._card_list)

    def shuffle(self):
        old = self._card_list[:]
        split = len(old) // 2 + len(old) % 2
        for i in range(len(old)):
            spot = 2 * i if i < split else 2 * (i - split) + 1
            self._card_list[spot] = old[i]

    def cut(self, position):
        size = len(self._card_list)
        self._card_list = [self._card_list[(i + position) % size] for i in range(size)]

    def deal(self, num_cards):
        return [self._card_list.pop(0) for _ in range(num_cards)]
