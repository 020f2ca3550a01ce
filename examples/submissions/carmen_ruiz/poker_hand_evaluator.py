def _matches(cards):
    """How many pairs of cards have the same value."""
    total = 0
    for i in range(5):
        for j in range(i + 1, 5):
            if cards[i].value == cards[j].value:
                total = total + 1
    return total


def _has_value(cards, value):
    for card in cards:
        if card.value == value:
            return True
    return False


def _has_all(cards, values):
    missing = [value for value in values if not _has_value(cards, value)]
    return missing == []


def has_pair(cards):
    return _matches(cards) > 0


def has_rainbow(cards):
    found = [False, False, False, False]
    for card in cards:
        found[card.suit] = True
    return all(found)


def has_two_pair(cards):
    return _matches(cards) == 2


def has_three_of_a_kind(cards):
    return _matches(cards) == 3 or _matches(cards) == 4


def has_odd_straight(cards):
    if not _has_all(cards, [5, 7, 9]):
        return False
    return _has_all(cards, [1, 3]) or _has_all(cards, [3, 11]) or _has_all(cards, [11, 13])


def has_even_straight(cards):
    for others in [[2, 4], [4, 12], [12, 1]]:
        if _has_all(cards, [6, 8, 10] + others):
            return True
    return False


def has_flush(cards):
    return cards[0].suit == cards[1].suit == cards[2].suit == cards[3].suit == cards[4].suit


def has_full_house(cards):
    return _matches(cards) == 4


def has_four_of_a_kind(cards):
    return _matches(cards) == 6


def has_straight_rainbow(cards):
    straight = has_odd_straight(cards) or has_even_straight(cards)
    return straight and has_rainbow(cards)


def has_straight_flush(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_flush(cards)
