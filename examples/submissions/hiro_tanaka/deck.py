import card


class Deck:
    def __init__(self, other=None):
        if other is not None:
            self.Cards = other.Cards[:]
        else:
            self.Cards = [card.Card(i % 13 + 1, i // 13) for i in range(52)]

    def get_card_at(self, position):
        return self.Cards[position]

    def get_num_cards(self):
        return len(self.Cards)

    def shuffle(self):
        H = (self.get_num_cards() + 1) // 2
        a = self.Cards[:H]
        b = self.Cards[H:]
        for i in range(self.get_num_cards()):
            if i % 2 == 0:
                self.Cards[i] = a[i // 2]
            else:
                self.Cards[i] = b[i // 2]

    def cut(self, position):
        tmp = self.Cards[:position]
        del self.Cards[:position]
        self.Cards.extend(tmp)

    def deal(self, num_cards):
        result = self.Cards[:num_cards]
        del self.Cards[:num_cards]
        return result
