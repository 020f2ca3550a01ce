from card import Card


class Deck:
    def __init__(self, other=None):
        if other is None:
            self._order = [Card(value, suit) for suit in range(4) for value in range(1, 14)]
        else:
            self._order = other._order + []

    def get_card_at(self, position):
        return self._order[position]

    def get_num_cards(self):
        return len(self._order)

    def shuffle(self):
        bottom_start = (len(self._order) + 1) // 2
        for i in range(len(self._order) // 2):
            moving = self._order.pop(bottom_start + i)
            self._order.insert(2 * i + 1, moving)

    def cut(self, position):
        size = len(self._order)
        self._order = [self._order[(i + position) % size] for i in range(size)]

    def deal(self, num_cards):
        return [self._order.pop(0) for _ in range(num_cards)]
