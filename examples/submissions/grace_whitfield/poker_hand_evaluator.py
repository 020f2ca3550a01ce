from collections import Counter


def _group_sizes(cards):
    return sorted(Counter(card.value for card in cards).values(), reverse=True)


def _gaps(values):
    values.sort()
    return [high - low for low, high in zip(values, values[1:])]


def has_pair(cards):
    return _group_sizes(cards)[0] >= 2


def has_rainbow(cards):
    return len({card.suit for card in cards}) == 4


def has_two_pair(cards):
    return _group_sizes(cards)[1] == 2


def has_three_of_a_kind(cards):
    return _group_sizes(cards)[0] >= 3


def has_odd_straight(cards):
    values = [card.value for card in cards]
    return _gaps(values) == [2, 2, 2, 2] and 7 in values


def has_even_straight(cards):
    values = [14 if card.value == 1 else card.value for card in cards]
    return 8 in values and _gaps(values) == [2, 2, 2, 2]


def has_flush(cards):
    return len({card.suit for card in cards}) == 1


def has_full_house(cards):
    return _group_sizes(cards) == [3, 2]


def has_four_of_a_kind(cards):
    return _group_sizes(cards) == [4, 1]


def has_straight_rainbow(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_rainbow(cards)


def has_straight_flush(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_flush(cards)
