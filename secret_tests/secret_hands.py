"""Builds the secret tests' hands: every order, and the ends of the range of values."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product
from random import Random

from card import ACE, KING, QUEEN, SUITS, VALUES, Card

ODD = [tuple(range(low, low + 9, 2)) for low in (1, 3, 5)]
EVEN = [(2, 4, 6, 8, 10), (4, 6, 8, 10, QUEEN), (6, 8, 10, QUEEN, ACE)]
RAINBOWS = [suits for suits in product(SUITS, repeat=5) if len(set(suits)) == 4]


def suited(values, suits):
    return list(map(Card, values, suits))


def dealt(values):
    """The first cards with these values that a shuffled deck would yield, in the order of the values."""
    deck = [Card(value, suit) for value in sorted(set(values)) for suit in SUITS]
    Random(str(values)).shuffle(deck)
    cards = []
    for value in values:
        cards.append(next(card for card in deck if card.value == value and card not in cards))
    return cards


def shape(cards):
    """How often the values occur, as digits: "32" is a full house, and "2111" is one pair."""
    return "".join(str(count) for _, count in Counter(card.value for card in cards).most_common())


def every_ordering():
    """One hand for each of the 540 ways in which five values can be equal, lower and higher than one another."""
    hands = []
    for ranks in product(range(5), repeat=5):
        different = len(set(ranks))
        if different > 1 and max(ranks) == different - 1:
            values = sorted(Random(str(ranks)).sample(VALUES, different))
            hands.append(dealt([values[rank] for rank in ranks]))
    return hands


def extreme_values():
    """Every choice of five values from ace, 2, 10, queen and king that a deck can deal, in a mixed order."""
    choices = [values for values in combinations_with_replacement((ACE, 2, 10, QUEEN, KING), 5) if len(set(values)) > 1]
    return [dealt(Random(str(values)).sample(values, 5)) for values in choices]


def in_every_order(choices):
    return [order for values in choices for order in permutations(values)]


def in_many_orders(straights):
    """Every order of a straight with an ace. The other straights share the orders between them."""
    plain = [straight for straight in straights if ACE not in straight]
    shared = [order for turn, straight in enumerate(plain) for order in in_every_order([straight])[turn :: len(plain)]]
    return in_every_order(straight for straight in straights if ACE in straight) + shared


def rotations(items):
    """Each item in each position, forwards and backwards."""
    return [[*way[start:], *way[:start]] for way in (items, items[::-1]) for start in range(len(items))]


def near_straights(straights):
    """Values that share a straight's two ends and are not one: with its sum too, or with repeats between the ends."""
    misses = []
    for low, *middle, high in straights:
        between = range(middle[0] - 1, middle[-1] + 2)
        same_sum = [inner for inner in combinations(between, 3) if sum(inner) == sum(middle)]
        repeats = combinations_with_replacement((low, *middle, high), 3)
        misses += [(low, *inner, high) for inner in (*same_sum, *repeats) if list(inner) != middle]
    return misses


def misplaced_aces():
    """Values that would be a straight if the ace or the king could stand where it may not, in several orders."""
    misses = [(7, 9, 11, KING, ACE), (11, KING, ACE, 3, 5), (ACE, 2, 4, 6, 8), (ACE, 4, 6, 8, 10)]
    misses += [(8, 10, QUEEN, ACE, 2), (10, QUEEN, ACE, 2, 4), (6, 8, 10, QUEEN, KING), (KING, 2, 4, 6, 8)]
    return [order for values in misses for order in rotations(values)[::3]]
