def _sort_by_value(cards):
    # insertion sort from lecture
    for i in range(1, len(cards)):
        j = i
        while j > 0 and cards[j - 1].value > cards[j].value:
            cards[j - 1], cards[j] = cards[j], cards[j - 1]
            j -= 1


def _longest_run(cards):
    _sort_by_value(cards)
    longest = 1
    run = 1
    for i in range(1, 5):
        if cards[i].value == cards[i - 1].value:
            run += 1
        else:
            run = 1
        longest = max(longest, run)
    return longest


def _number_of_suits(cards):
    seen = []
    for card in cards:
        if card.suit not in seen:
            seen.append(card.suit)
    return len(seen)


def _climbs_by_two(cards):
    for i in range(1, len(cards)):
        if cards[i].value != cards[i - 1].value + 2:
            return False
    return True


def has_pair(cards):
    return _longest_run(cards) >= 2


def has_rainbow(cards):
    return _number_of_suits(cards) == 4


def has_two_pair(cards):
    _sort_by_value(cards)
    paired = []
    for i in range(4):
        if cards[i].value == cards[i + 1].value and cards[i].value not in paired:
            paired.append(cards[i].value)
    return len(paired) == 2


def has_three_of_a_kind(cards):
    return _longest_run(cards) >= 3


def has_odd_straight(cards):
    _sort_by_value(cards)
    return cards[0].value % 2 == 1 and _climbs_by_two(cards)


def has_even_straight(cards):
    _sort_by_value(cards)
    if cards[0].value == 1:
        # the ace goes after the queen
        return cards[1].value == 6 and _climbs_by_two(cards[1:])
    return cards[0].value % 2 == 0 and _climbs_by_two(cards)


def has_flush(cards):
    return _number_of_suits(cards) == 1


def has_full_house(cards):
    return _longest_run(cards) == 3 and has_two_pair(cards)


def has_four_of_a_kind(cards):
    return _longest_run(cards) >= 4


def has_straight_rainbow(cards):
    return has_rainbow(cards) and (has_odd_straight(cards) or has_even_straight(cards))


def has_straight_flush(cards):
    return has_flush(cards) and (has_even_straight(cards) or has_odd_straight(cards))
