"""Evaluators and decks in several beginners' manners. The style check must find nothing in any of them."""

COUNTING = """
from card import Card

NUM_SUITS = 4
J, Q, K = 11, 12, 13


def count_value(cards, value):
    count = 0
    for card in cards:
        if card.value == value:
            count += 1
    return count


def count_suit(cards, suit):
    count = 0
    for card in cards:
        if card.suit == suit:
            count += 1
    return count


def has_pair(cards):
    found = False
    for i in range(len(cards)):
        matches = count_value(cards, cards[i].value)
        if matches >= 2:
            found = True
            break
    return found


def has_three_of_a_kind(cards):
    found = False
    for i in range(len(cards)):
        matches = count_value(cards, cards[i].value)
        if matches >= 3:
            found = True
            break
    return found


def has_values(cards, values):
    for value in values:
        if count_value(cards, value) == 0:
            return False
    return True


def has_odd_straight(cards):
    if has_values(cards, [1, 3, 5, 7, 9]):
        return True
    elif has_values(cards, [3, 5, 7, 9, 11]):
        return True
    elif has_values(cards, [5, 7, 9, 11, 13]):
        return True
    else:
        return False


def has_even_straight(cards):
    if has_values(cards, [2, 4, 6, 8, 10]):
        return True
    elif has_values(cards, [4, 6, 8, 10, 12]):
        return True
    elif has_values(cards, [6, 8, 10, 12, 1]):
        return True
    else:
        return False
"""

SORTING = '''
"""My evaluator. I may not use sorted(), .sort() or a {set}, so it has its own sort."""


def _swap(values, i, j):
    temp = values[i]
    values[i] = values[j]
    values[j] = temp


def sort(values):
    n = len(values)
    for i in range(n):
        j = i
        while j > 0 and values[j - 1] > values[j]:
            _swap(values, j, j - 1)
            j -= 1
    return values


def _counts(cards):
    HIGHEST = 13
    counts = [0] * (HIGHEST + 1)
    for card in cards:
        counts[card.value] += 1
    return counts


def has_pair(cards):
    counts = _counts(cards)
    for count in counts:
        if count >= 2:
            return True
    return False


def has_four_of_a_kind(cards):
    counts = _counts(cards)
    for count in counts:
        if count >= 4:
            return True
    return False


def has_two_pair(cards):
    counts = _counts(cards)
    pairs = 0
    for count in counts:
        if count >= 2:
            pairs += 1
    return pairs == 2


def has_full_house(cards):
    sorted = sort([card.value for card in cards])  # sorted(cards) is banned
    if sorted[0] == sorted[4]: return False
    return (sorted[0] == sorted[1] and
            sorted[3] == sorted[4] and
              sorted[2] in (sorted[0], sorted[4]))
'''

TYPED = """
from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

import card as cards_module

T = TypeVar("T")
Hand = Sequence[cards_module.Card]


def _distinct(items: list[T] | set[T], key: Callable[[T], int]) -> int:
    keys: list[int] = []
    for _, item in enumerate(items):
        if key(item) not in keys:
            keys.append(key(item))
    return len(keys)


def has_rainbow(cards: Hand) -> bool:
    return _distinct(list(cards), lambda c: c.suit) == 4


def has_flush(cards: Hand) -> bool:
    return all(a.suit == b.suit for a, b in zip(cards, cards[1:]))


def _name(value: int) -> str:
    if value == 1:
        name = "ace"
    elif value == 2:
        name = "two"
    elif value == 3:
        name = "three"
    elif value == 4:
        name = "four"
    elif value == 5:
        name = "five"
    elif value == 11:
        name = "jack"
    elif value == 12:
        name = "queen"
    elif value == 13:
        name = "king"
    else:
        name = f"{value}"
    return name
"""

DECK = """
from card import Card


class Deck:
    SIZE = 52

    def __init__(self, other=None):
        self.__cards = []
        if other is None:
            for suit in range(4):
                for value in range(1, 14):
                    self.__cards.append(Card(value, suit))
        else:
            for i in range(other.get_num_cards()):
                self.__cards.append(other.get_card_at(i))

    def get_card_at(self, position):
        return self.__cards[position]

    def get_num_cards(self):
        return len(self.__cards)

    def shuffle(self):
        mid = (len(self.__cards) + 1) // 2
        top = []
        bottom = []
        for i in range(mid):
            top.append(self.__cards[i])
        for i in range(mid, len(self.__cards)):
            bottom.append(self.__cards[i])
        new_cards = []
        k = 0
        while k < len(top):
            new_cards.append(top[k])
            if k < len(bottom):
                new_cards.append(bottom[k])
            k = k + 1
        self.__cards = new_cards

    def cut(self, position):
        top = []
        bottom = []
        for i in range(position):
            top.append(self.__cards[i])
        for i in range(position, len(self.__cards)):
            bottom.append(self.__cards[i])
        self.__cards = bottom + top

    def deal(self, num_cards):
        dealt = []
        for _ in range(num_cards):
            dealt.append(self.__cards.pop(0))
        return dealt
"""
