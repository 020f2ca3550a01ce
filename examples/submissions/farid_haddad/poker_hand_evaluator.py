def _values_low_to_high(cards):
    remaining = [card.value for card in cards]
    ordered = []
    while remaining:
        ordered.append(min(remaining))
        remaining.remove(ordered[-1])
    return ordered


def _same_in_a_row(cards, length):
    values = _values_low_to_high(cards)
    return any(values[i] == values[i + length - 1] for i in range(6 - length))


def has_pair(cards):
    return _same_in_a_row(cards, 2)


def has_rainbow(cards):
    letters = "".join("SHCD"[card.suit] for card in cards)
    return "S" in letters and "H" in letters and "C" in letters and "D" in letters


def has_two_pair(cards):
    values = _values_low_to_high(cards)
    # after sorting, each pair has to cover one of these two spots
    second, fourth = values[1], values[3]
    return second != fourth and values.count(second) > 1 and values.count(fourth) > 1


def has_three_of_a_kind(cards):
    return _same_in_a_row(cards, 3)


def has_odd_straight(cards):
    return _values_low_to_high(cards) in [[1, 3, 5, 7, 9], [3, 5, 7, 9, 11], [5, 7, 9, 11, 13]]


def has_even_straight(cards):
    return _values_low_to_high(cards) in [[2, 4, 6, 8, 10], [4, 6, 8, 10, 12], [1, 6, 8, 10, 12]]


def has_flush(cards):
    return [card.suit for card in cards] == [cards[0].suit] * 5


def has_full_house(cards):
    return _same_in_a_row(cards, 3) and has_two_pair(cards)


def has_four_of_a_kind(cards):
    return _same_in_a_row(cards, 4)


def has_straight_rainbow(cards):
    return has_rainbow(cards) and (has_odd_straight(cards) or has_even_straight(cards))


def has_straight_flush(cards):
    return has_flush(cards) and (has_odd_straight(cards) or has_even_straight(cards))
