"""Recognizes the hands of Wacky Poker.

Each function takes a list of five different cards, in any order, and returns True or False. It says whether its hand
is present, even when a better hand is present too. It may reorder the list but must leave the same five cards in it.
"""

from card import ACE, JACK, KING, QUEEN, SUITS, VALUES, Card

_ODD_STRAIGHTS = ((ACE, 3, 5, 7, 9), (3, 5, 7, 9, JACK), (5, 7, 9, JACK, KING))
_EVEN_STRAIGHTS = ((2, 4, 6, 8, 10), (4, 6, 8, 10, QUEEN), (6, 8, 10, QUEEN, ACE))


def has_pair(cards: list[Card]) -> bool:
    """Return whether at least two cards share a value."""
    return _count_groups(cards, 2) >= 1


def has_rainbow(cards: list[Card]) -> bool:
    """Return whether all four suits occur."""
    return all(_count_suit(cards, suit) > 0 for suit in SUITS)


def has_two_pair(cards: list[Card]) -> bool:
    """Return whether two different values each occur at least twice. Four of a kind is not two pair."""
    return _count_groups(cards, 2) >= 2


def has_three_of_a_kind(cards: list[Card]) -> bool:
    """Return whether at least three cards share a value."""
    return _count_groups(cards, 3) >= 1


def has_odd_straight(cards: list[Card]) -> bool:
    """Return whether the values are A-3-5-7-9, 3-5-7-9-J or 5-7-9-J-K."""
    return any(_holds_values(cards, straight) for straight in _ODD_STRAIGHTS)


def has_even_straight(cards: list[Card]) -> bool:
    """Return whether the values are 2-4-6-8-10, 4-6-8-10-Q or 6-8-10-Q-A."""
    return any(_holds_values(cards, straight) for straight in _EVEN_STRAIGHTS)


def has_flush(cards: list[Card]) -> bool:
    """Return whether all five cards share a suit."""
    return any(_count_suit(cards, suit) == len(cards) for suit in SUITS)


def has_full_house(cards: list[Card]) -> bool:
    """Return whether there are three cards of one value and two of another."""
    return has_three_of_a_kind(cards) and has_two_pair(cards)


def has_four_of_a_kind(cards: list[Card]) -> bool:
    """Return whether at least four cards share a value."""
    return _count_groups(cards, 4) >= 1


def has_straight_rainbow(cards: list[Card]) -> bool:
    """Return whether the cards are an odd or even straight in which all four suits occur."""
    return _has_straight(cards) and has_rainbow(cards)


def has_straight_flush(cards: list[Card]) -> bool:
    """Return whether the cards are an odd or even straight, all in one suit."""
    return _has_straight(cards) and has_flush(cards)


def _count_groups(cards: list[Card], size: int) -> int:
    """Count the different values that occur at least `size` times."""
    values = [card.value for card in cards]
    return sum(values.count(value) >= size for value in VALUES)


def _count_suit(cards: list[Card], suit: int) -> int:
    return sum(card.suit == suit for card in cards)


def _holds_values(cards: list[Card], wanted: tuple[int, ...]) -> bool:
    values = [card.value for card in cards]
    return all(value in values for value in wanted)


def _has_straight(cards: list[Card]) -> bool:
    return has_odd_straight(cards) or has_even_straight(cards)
