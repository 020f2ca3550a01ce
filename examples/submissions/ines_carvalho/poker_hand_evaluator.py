"""Recognizes the hands of Wacky Poker.

Each function takes a list of five different cards, in any order, and returns True or False. It says whether its hand
is present, even when a better hand is present too. It may reorder the list but must leave the same five cards in it.
"""

from card import Card


def has_pair(cards: list[Card]) -> bool:
    """Return whether at least two cards share a value."""
    raise NotImplementedError


def has_rainbow(cards: list[Card]) -> bool:
    """Return whether all four suits occur."""
    raise NotImplementedError


def has_two_pair(cards: list[Card]) -> bool:
    """Return whether two different values each occur at least twice. Four of a kind is not two pair."""
    raise NotImplementedError


def has_three_of_a_kind(cards: list[Card]) -> bool:
    """Return whether at least three cards share a value."""
    raise NotImplementedError


def has_odd_straight(cards: list[Card]) -> bool:
    """Return whether the values are A-3-5-7-9, 3-5-7-9-J or 5-7-9-J-K."""
    raise NotImplementedError


def has_even_straight(cards: list[Card]) -> bool:
    """Return whether the values are 2-4-6-8-10, 4-6-8-10-Q or 6-8-10-Q-A."""
    raise NotImplementedError


def has_flush(cards: list[Card]) -> bool:
    """Return whether all five cards share a suit."""
    raise NotImplementedError


def has_full_house(cards: list[Card]) -> bool:
    """Return whether there are three cards of one value and two of another."""
    raise NotImplementedError


def has_four_of_a_kind(cards: list[Card]) -> bool:
    """Return whether at least four cards share a value."""
    raise NotImplementedError


def has_straight_rainbow(cards: list[Card]) -> bool:
    """Return whether the cards are an odd or even straight in which all four suits occur."""
    raise NotImplementedError


def has_straight_flush(cards: list[Card]) -> bool:
    """Return whether the cards are an odd or even straight, all in one suit."""
    raise NotImplementedError
