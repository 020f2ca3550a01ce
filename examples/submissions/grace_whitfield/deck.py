from card import Card


class Deck:
    def __init__(self, other=None):
        self._deck = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self._deck.append(Card(value, suit))
        else:
            for position in range(other.get_num_cards()):
                self._deck.append(other.get_card_at(position))

    def get_card_at(self, position):
        return self._deck[position]

    def get_num_cards(self):
        return len(self._deck)

    def shuffle(self):
        top_size = len(self._deck) - len(self._deck) // 2
        mixed = []
        for i in range(top_size):
            mixed.append(self._deck[i])
            if top_size + i < len(self._deck):
                mixed.append(self._deck[top_size + i])
        self._deck = mixed

    def cut(self, position):
        for _ in range(position):
            self._deck.append(self._deck.pop(0))

    def deal(self, num_cards):
        taken = []
        while len(taken) < num_cards:
            taken.append(self._deck.pop(0))
        return taken
