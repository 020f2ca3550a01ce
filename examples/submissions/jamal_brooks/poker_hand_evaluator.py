def _copies(cards, target):
    copies = 0
    for card in cards:
        if card.value == target.value:
            copies += 1
    return copies


def has_pair(cards):
    for i in range(4):
        if cards[i].value == cards[i + 1].value:
            return True
    return False


def has_rainbow(cards):
    suits = []
    for card in cards:
        suits.append(card.suit)
    return 0 in suits and 1 in suits and 2 in suits and 3 in suits


def has_two_pair(cards):
    matched = [card for card in cards if _copies(cards, card) in (2, 3)]
    return len(matched) >= 4


def has_three_of_a_kind(cards):
    return max(_copies(cards, card) for card in cards) >= 3


def has_odd_straight(cards):
    # ran out of time
    return False


def has_even_straight(cards):
    # ran out of time
    return False


def has_flush(cards):
    return min(card.suit for card in cards) == max(card.suit for card in cards)


def has_full_house(cards):
    return has_three_of_a_kind(cards) and has_two_pair(cards)


def has_four_of_a_kind(cards):
    return _copies(cards, cards[0]) == 4 or _copies(cards, cards[1]) == 4


def has_straight_rainbow(cards):
    # ran out of time
    return False


def has_straight_flush(cards):
    # ran out of time
    return False
