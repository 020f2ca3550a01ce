def _find_group(cards, size, skip=0):
    """Gives the value that shows up size times, or 0 if there isn't one."""
    for value in range(1, 14):
        group = [card for card in cards if card.value == value]
        if value != skip and len(group) >= size:
            return value
    return 0


def _steps_of_two(values):
    expected = range(min(values), min(values) + 10, 2)
    return all(value in values for value in expected)


def has_pair(cards):
    return _find_group(cards, 2) != 0


def has_rainbow(cards):
    needed = [0, 1, 2, 3]
    for card in cards:
        if card.suit in needed:
            needed.remove(card.suit)
    return len(needed) == 0


def has_two_pair(cards):
    first_pair = _find_group(cards, 2)
    return _find_group(cards, 2, first_pair) != 0


def has_three_of_a_kind(cards):
    return _find_group(cards, 3) != 0


def has_odd_straight(cards):
    return cards[0].value % 2 == 1 and _steps_of_two([card.value for card in cards])


def has_even_straight(cards):
    values = [card.value for card in cards]
    if 1 in values:
        values[values.index(1)] = 14
    return values[0] % 2 == 0 and _steps_of_two(values)


def has_flush(cards):
    return not any(card.suit != cards[4].suit for card in cards)


def has_full_house(cards):
    return has_three_of_a_kind(cards) and has_pair(cards)


def has_four_of_a_kind(cards):
    return _find_group(cards, 4) != 0


def has_straight_rainbow(cards):
    if has_odd_straight(cards) or has_even_straight(cards):
        return has_rainbow(cards)
    else:
        return False


def has_straight_flush(cards):
    return has_flush(cards) and (has_odd_straight(cards) or has_even_straight(cards))
