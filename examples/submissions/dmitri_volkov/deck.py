from card import Card


class Deck:
    def __init__(self, other=None):
        self._pile = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self._pile.append(Card(value, suit))
        else:
            for position in range(other.get_num_cards()):
                self._pile.append(other.get_card_at(position))

    def get_card_at(self, position):
        return self._pile[position]

    def get_num_cards(self):
        return len(self._pile)

    def shuffle(self):
        top_size = len(self._pile) // 2
        mixed = []
        for i in range(top_size):
            mixed.append(self._pile[i])
            mixed.append(self._pile[top_size + i])
        self._pile = mixed

    def cut(self, position):
        for _ in range(position):
            self._pile.append(self._pile.pop(0))

    def deal(self, num_cards):
        taken = []
        while len(taken) < num_cards:
            taken.append(self._pile.pop(0))
        return taken
