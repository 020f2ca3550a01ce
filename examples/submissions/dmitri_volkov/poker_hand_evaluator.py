def _count(hand, value):
    return len([card for card in hand if card.value == value])


def _of_a_kind(hand, needed):
    for card in hand:
        if _count(hand, card.value) >= needed:
            return True
    return False


def _straight(hand, remainder):
    lowest = min([card.value for card in hand])
    if lowest % 2 != remainder:
        return False
    for step in range(5):
        if _count(hand, lowest + 2 * step) != 1:
            return False
    return True


def has_pair(hand):
    return _of_a_kind(hand, 2)


def has_rainbow(hand):
    for suit in range(4):
        if len([card for card in hand if card.suit == suit]) == 0:
            return False
    return True


def has_two_pair(hand):
    doubles = [value for value in range(1, 14) if _count(hand, value) > 1]
    return len(doubles) > 1


def has_three_of_a_kind(hand):
    return _of_a_kind(hand, 3)


def has_odd_straight(hand):
    return _straight(hand, 1)


def has_even_straight(hand):
    return _straight(hand, 0)


def has_flush(hand):
    for card in hand[1:]:
        if card.suit != hand[0].suit:
            return False
    return True


def has_full_house(hand):
    return has_two_pair(hand) and _of_a_kind(hand, 3)


def has_four_of_a_kind(hand):
    return _of_a_kind(hand, 4)


def has_straight_rainbow(hand):
    return has_rainbow(hand) and (_straight(hand, 0) or _straight(hand, 1))


def has_straight_flush(hand):
    return has_flush(hand) and (_straight(hand, 0) or _straight(hand, 1))
