from card import Card


class Deck:
    def __init__(self, other=None):
        if other is None:
            self._my_cards = [Card(value, suit) for suit in range(4) for value in range(1, 14)]
        else:
            self._my_cards = other._my_cards[:]

    def get_card_at(self, position):
        return self._my_cards[position]

    def get_num_cards(self):
        return len(self._my_cards)

    def shuffle(self):
        old = self._my_cards[:]
        split = len(old) // 2 + len(old) % 2
        for i in range(len(old)):
            spot = 2 * i if i < split else 2 * (i - split) + 1
            self._my_cards[spot] = old[i]

    def cut(self, position)
        moved = self.deal(position)
        self._my_cards += moved

    def deal(self, num_cards):
        top_cards, self._my_cards = self._my_cards[:num_cards], self._my_cards[num_cards:]
        return top_cards
