from card import SUITS, VALUES, Card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self._remaining = other._remaining.copy()
        else:
            self._remaining = []
            for suit in SUITS:
                self._remaining += [Card(value, suit) for value in VALUES]

    def get_card_at(self, position):
        return self._remaining[position]

    def get_num_cards(self):
        return len(self._remaining)

    def shuffle(self):
        bottom_start = (len(self._remaining) + 1) // 2
        for i in range(len(self._remaining) // 2):
            moving = self._remaining.pop(bottom_start + i)
            self._remaining.insert(2 * i + 1, moving)

    def cut(self, position):
        moved = self.deal(position)
        self._remaining += moved

    def deal(self, num_cards):
        dealt = []
        for _ in range(num_cards):
            dealt.append(self._remaining[0])
            self._remaining = self._remaining[1:]
        return dealt
