def _by_value(cards):
    piles = [[] for _ in range(13)]
    for card in cards:
        piles[card.value - 1].append(card)
    return piles


def _piles_with(cards, minimum):
    return len([pile for pile in _by_value(cards) if len(pile) >= minimum])


def _picture(cards):
    # one letter for each value from ace to king, then the ace again
    row = "".join("x" if pile else "." for pile in _by_value(cards))
    return row + row[0]


def _in_suit(cards, suit):
    return [card for card in cards if card.suit == suit]


def has_pair(cards):
    return _piles_with(cards, 2) > 0


def has_rainbow(cards):
    return all(_in_suit(cards, suit) for suit in range(4))


def has_two_pair(cards):
    return _piles_with(cards, 2) == 2


def has_three_of_a_kind(cards):
    return _piles_with(cards, 3) == 1


def has_odd_straight(cards):
    return "xxxxx" in _picture(cards)[0::2]


def has_even_straight(cards):
    return "xxxxx" in _picture(cards)[1::2]


def has_flush(cards):
    return len(_in_suit(cards, cards[0].suit)) == 5


def has_full_house(cards):
    return _piles_with(cards, 3) == 1 and _piles_with(cards, 2) == 2


def has_four_of_a_kind(cards):
    return _piles_with(cards, 4) == 1


def has_straight_rainbow(cards):
    return has_rainbow(cards) and (has_odd_straight(cards) or has_even_straight(cards))


def has_straight_flush(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_flush(cards)
