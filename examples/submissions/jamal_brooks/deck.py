from card import Card


class Deck:
    def __init__(self, other=None):
        self._cards_left = []
        if other is not None:
            self._cards_left.extend(other._cards_left)
            return
        for number in range(52):
            suit, offset = divmod(number, 13)
            self._cards_left.append(Card(offset + 1, suit))

    def get_card_at(self, position):
        return self._cards_left[position]

    def get_num_cards(self):
        return len(self._cards_left)

    def shuffle(self):
        top = self._cards_left[:(len(self._cards_left) + 1) // 2]
        bottom = self._cards_left[len(top):]
        self._cards_left.clear()
        while top:
            self._cards_left.append(top.pop(0))
            if bottom:
                self._cards_left.append(bottom.pop(0))

    def cut(self, position):
        rotated = []
        for i in range(52):
            rotated.append(self._cards_left[(position + i) % 52])
        self._cards_left = rotated

    def deal(self, num_cards):
        dealt = []
        for _ in range(num_cards):
            dealt.append(self._cards_left[0])
            self._cards_left = self._cards_left[1:]
        return dealt
