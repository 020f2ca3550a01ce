from card import Card


class Deck:
    def __init__(self, other=None):
        self._card_list = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self._card_list.append(Card(value, suit))
        else:
            for position in range(other.get_num_cards()):
                self._card_list.append(other.get_card_at(position))

    def get_card_at(self, position):
        return self._card_list[position]

    def get_num_cards(self):
        return len(self._card_list)

    def shuffle(self):
        top_size = len(self._card_list) - len(self._card_list) // 2
        mixed = []
        for i in range(top_size):
            mixed.append(self._card_list[i])
            if top_size + i < len(self._card_list):
                mixed.append(self._card_list[top_size + i])
        self._card_list = mixed

    def cut(self, position):
        for _ in range(position):
            self._card_list.append(self._card_list.pop(0))

    def deal(self, num_cards):
        taken = []
        while len(taken) < num_cards:
            taken.append(self._card_list.pop(0))
        return taken
