from card import Card


class Deck:
    def __init__(self, other=None):
        self._list = []
        if other is not None:
            self._list.extend(other._list)
            return
        for number in range(52):
            suit, offset = divmod(number, 13)
            self._list.append(Card(offset + 1, suit))

    def get_card_at(self, position):
        return self._list[position]

    def get_num_cards(self):
        return len(self._list)

    def shuffle(self):
        half = len(self._list) // 2
        new_order = []
        for i in range(half):
            new_order.append(self._list[i])
            new_order.append(self._list[half + i])
        self._list = new_order

    def cut(self, position):
        size = len(self._list)
        self._list = [self._list[(i + position) % size] for i in range(size)]

    def deal(self, num_cards):
        top_cards, self._list = self._list[:num_cards], self._list[num_cards:]
        return top_cards
