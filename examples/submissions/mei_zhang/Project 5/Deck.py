from card import Card


class Deck:
    def __init__(self, other=None):
        self._all_cards = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self._all_cards.append(Card(value, suit))
        else:
            for position in range(other.get_num_cards()):
                self._all_cards.append(other.get_card_at(position))

    def get_card_at(self, position):
        return self._all_cards[position]

    def get_num_cards(self):
        return len(self._all_cards)

    def shuffle(self):
        top_size = len(self._all_cards) - len(self._all_cards) // 2
        mixed = []
        for i in range(top_size):
            mixed.append(self._all_cards[i])
            if top_size + i < len(self._all_cards):
                mixed.append(self._all_cards[top_size + i])
        self._all_cards = mixed

    def cut(self, position):
        for _ in range(position):
            self._all_cards.append(self._all_cards.pop(0))

    def deal(self, num_cards):
        taken = []
        while len(taken) < num_cards:
            taken.append(self._all_cards.pop(0))
        return taken
