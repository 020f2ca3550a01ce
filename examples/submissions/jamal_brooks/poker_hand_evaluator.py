def _counts(cards):
    counts = [0] * 14
    for card in cards:
        counts[card.value] += 1
    return counts


def _suit_counts(cards):
    suits = [card.suit for card in cards]
    return [suits.count(suit) for suit in range(4)]


def _straight_from(cards, starts):
    counts = _counts(cards)
    counts.append(counts[1])  # ace can be 14 too
    for start in starts:
        if counts[start:start + 9:2] == [1, 1, 1, 1, 1]:
            return True
    return False


def has_pair(cards):
    return max(_counts(cards)) > 1


def has_rainbow(cards):
    return 0 not in _suit_counts(cards)


def has_two_pair(cards):
    pairs = 0
    for count in _counts(cards):
        if count >= 2:
            pairs += 1
    return pairs == 2


def has_three_of_a_kind(cards):
    return max(_counts(cards)) > 2


def has_odd_straight(cards):
    return _straight_from(cards, [1, 3, 5])


def has_even_straight(cards):
    return _straight_from(cards, [2, 4, 6])


def has_flush(cards):
    return 5 in _suit_counts(cards)


def has_full_house(cards):
    counts = _counts(cards)
    return 3 in counts and 2 in counts


def has_four_of_a_kind(cards):
    return max(_counts(cards)) > 3


def has_straight_rainbow(cards):
    return _straight_from(cards, range(1, 7)) and has_rainbow(cards)


def has_straight_flush(cards):
    if not has_flush(cards):
        return False
    return _straight_from(cards, range(1, 7))
