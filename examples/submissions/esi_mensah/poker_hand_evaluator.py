def _distinct(items):
    kept = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept


def _biggest_group(cards):
    values = [card.value for card in cards]
    return max(values.count(value) for value in values)


def _starts_straight(cards, start):
    wanted = [(start + gap - 1) % 13 + 1 for gap in range(0, 10, 2)]
    return len(_distinct([card.value for card in cards if card.value in wanted])) == 5


def has_pair(cards):
    return _biggest_group(cards) != 1


def has_rainbow(cards):
    return len(_distinct([card.suit for card in cards])) == 4


def has_two_pair(cards):
    kinds = len(_distinct([card.value for card in cards]))
    return kinds + _biggest_group(cards) == 5


def has_three_of_a_kind(cards):
    return _biggest_group(cards) in (3, 4)


def has_odd_straight(cards):
    return any(_starts_straight(cards, start) for start in (1, 3, 5))


def has_even_straight(cards):
    return any(_starts_straight(cards, start) for start in (2, 4, 6))


def has_flush(cards):
    return len(_distinct([card.suit for card in cards])) == 1


def has_full_house(cards):
    return has_two_pair(cards) and _biggest_group(cards) == 3


def has_four_of_a_kind(cards):
    return _biggest_group(cards) == 4


def has_straight_rainbow(cards):
    if has_rainbow(cards):
        return has_odd_straight(cards) or has_even_straight(cards)
    return False


def has_straight_flush(cards):
    if not has_flush(cards):
        return False
    start = 1
    while not _starts_straight(cards, start):
        if start < 6:
            start += 1
    return True
