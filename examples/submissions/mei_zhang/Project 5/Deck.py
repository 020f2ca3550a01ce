from card import Card


class Deck:
    def __init__(self, other=None):
        self._all_cards = []
        if other is not None:
            self._all_cards.extend(other._all_cards)
            return
        for number in range(52):
            suit, offset = divmod(number, 13)
            self._all_cards.append(Card(offset + 1, suit))

    def get_card_at(self, position):
        return self._all_cards[position]

    def get_num_cards(self):
        return len(self._all_cards)

    def shuffle(self):
        size = len(self._all_cards)
        extra = size % 2
        self._all_cards = [self._all_cards[i // 2 + (i % 2) * (size // 2 + extra)] for i in range(size)]

    def cut(self, position):
        moved = self.deal(position)
        self._all_cards += moved

    def deal(self, num_cards):
        return [self._all_cards.pop(0) for _ in range(num_cards)]
