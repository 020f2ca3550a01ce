from card import Card


class Deck:
    def __init__(self, other=None):
        self._remaining = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self._remaining.append(Card(value, suit))
        else:
            for position in range(other.get_num_cards()):
                self._remaining.append(other.get_card_at(position))

    def get_card_at(self, position):
        return self._remaining[position]

    def get_num_cards(self):
        return len(self._remaining)

    def shuffle(self):
        top_size = len(self._remaining) - len(self._remaining) // 2
        shuffled = []
        for i in range(top_size):
            shuffled.append(self._remaining[i])
            if top_size + i < len(self._remaining):
                shuffled.append(self._remaining[top_size + i])
        self._remaining = shuffled

    def cut(self, position):
        for _ in range(position):
            self._remaining.append(self._remaining.pop(0))

    def deal(self, num_cards):
        taken = []
        while len(taken) < num_cards:
            taken.append(self._remaining.pop(0))
        return taken
