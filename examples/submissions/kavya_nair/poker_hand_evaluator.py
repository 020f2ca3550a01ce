from card import SUITS, VALUES

ODD_LADDER = [1, 3, 5, 7, 9, 11, 13]
EVEN_LADDER = [2, 4, 6, 8, 10, 12, 1]


def _frequencies(cards):
    return [sum(1 for card in cards if card.value == value) for value in VALUES]


def _suits_used(cards):
    return sum(1 for suit in SUITS if any(card.suit == suit for card in cards))


def _five_rungs(cards, ladder):
    streak = 0
    for value in ladder:
        streak = streak + 1 if _frequencies(cards)[value - 1] else 0
        if streak == 5:
            return True
    return False


def has_pair(cards):
    return _frequencies(cards).count(1) < 5


def has_rainbow(cards):
    return _suits_used(cards) == len(SUITS)


def has_two_pair(cards):
    return sum(times // 2 for times in _frequencies(cards)) == 2


def has_three_of_a_kind(cards):
    return any(times >= 3 for times in _frequencies(cards))


def has_odd_straight(cards):
    return _five_rungs(cards, ODD_LADDER)


def has_even_straight(cards):
    return _five_rungs(cards, EVEN_LADDER)


def has_flush(cards):
    return _suits_used(cards) == 1


def has_full_house(cards):
    frequencies = _frequencies(cards)
    return 2 in frequencies and 3 in frequencies


def has_four_of_a_kind(cards):
    return 4 in _frequencies(cards)


def has_straight_rainbow(cards):
    is_straight = has_odd_straight(cards) or has_even_straight(cards)
    return is_straight and _suits_used(cards) == 4


def has_straight_flush(cards):
    return _suits_used(cards) == 1 and (has_odd_straight(cards) or has_even_straight(cards))
