"""Says what a hand of five cards is. This file is provided: do not change it."""

import enum

from poker_card import ACE, JACK, PokerCard


class PokerRank(enum.IntEnum):
    """The types of hand, from the worst to the best."""

    NOTHING = 0
    PAIR = 1
    TWO_PAIR = 2
    TRIPLE = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9


def get_poker_rank(cards: list[PokerCard]) -> PokerRank:
    """Return the PokerRank of five different cards, in any order. A pair below jacks is NOTHING."""
    if len(cards) != 5 or len(set(cards)) != 5:
        raise ValueError(f"a hand is five different cards, not {cards!r}")
    values = sorted(card.value for card in cards)
    if len(set(values)) < 5:
        return _rank_with_repeats(values)
    flush = len({card.suit for card in cards}) == 1
    straight = values[4] - values[0] == 4 or values == [2, 3, 4, 5, ACE]
    if straight and flush:
        return PokerRank.ROYAL_FLUSH if values[0] == 10 else PokerRank.STRAIGHT_FLUSH
    if flush:
        return PokerRank.FLUSH
    return PokerRank.STRAIGHT if straight else PokerRank.NOTHING


def _rank_with_repeats(values: list[int]) -> PokerRank:
    commonest = max(values, key=values.count)
    copies = values.count(commonest)
    different = len(set(values))
    if different == 2:
        return PokerRank.FOUR_OF_A_KIND if copies == 4 else PokerRank.FULL_HOUSE
    if different == 3:
        return PokerRank.TRIPLE if copies == 3 else PokerRank.TWO_PAIR
    return PokerRank.PAIR if commonest >= JACK else PokerRank.NOTHING
