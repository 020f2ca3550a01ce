"""Builds the release tests' hands.

The structure under test is enumerated. What should not matter (the suits of a pair, the values of a flush) is drawn
from a generator that the hand itself seeds, so every run and every order of tests sees the same hands.
"""

from itertools import combinations, permutations, product
from random import Random

from card import ACE, JACK, KING, QUEEN, SUITS, VALUES, Card

ODD_STRAIGHTS = [(ACE, 3, 5, 7, 9), (3, 5, 7, 9, JACK), (5, 7, 9, JACK, KING)]
EVEN_STRAIGHTS = [(2, 4, 6, 8, 10), (4, 6, 8, 10, QUEEN), (6, 8, 10, QUEEN, ACE)]
STRAIGHTS = ODD_STRAIGHTS + EVEN_STRAIGHTS

# A shape lists how often each value occurs.
NO_MATCH, PAIR, TWO_PAIR, TRIPLE, FULL_HOUSE, FOUR = (1, 1, 1, 1, 1), (2, 1, 1, 1), (2, 2, 1), (3, 1, 1), (3, 2), (4, 1)

SUIT_SEQUENCES = list(product(SUITS, repeat=5))


def cards_of(values, suits):
    return [Card(value, suit) for value, suit in zip(values, suits, strict=True)]


def in_any_suits(values):
    """Five different cards with these values, in this order."""
    random = Random(str(values))
    unused = {value: random.sample(SUITS, 4) for value in values}
    return [Card(value, unused[value].pop()) for value in values]


def in_all_suits(values):
    """Five different cards with these values, in this order, that hold all four suits."""
    random = Random(str(values))
    while True:
        suits = random.sample([*SUITS, random.choice(SUITS)], 5)
        if len(set(zip(values, suits, strict=True))) == 5:
            return cards_of(values, suits)


def in_one_suit(values):
    return cards_of(values, [sum(values) % 4] * 5)


def with_any_values(suits):
    """Five different cards with these suits, in this order. Values may repeat."""
    random = Random(str(suits))
    unused = {suit: random.sample(VALUES, 5) for suit in suits}
    return [Card(unused[suit].pop(), suit) for suit in suits]


def with_suit_count(*counts):
    """One hand for every sequence of suits that holds one of these numbers of different suits."""
    return [with_any_values(suits) for suits in SUIT_SEQUENCES if len(set(suits)) in counts]


def shaped(shape, values):
    """A hand in ascending order that holds each of the values as often as the shape says."""
    return in_any_suits(sorted(value for value, count in zip(values, shape, strict=True) for _ in range(count)))


def of_every_value(*shapes):
    """For each shape, one hand with each value as its largest group."""
    hands = []
    for shape, main in product(shapes, VALUES):
        others = Random(f"{shape} {main}").sample([value for value in VALUES if value != main], len(shape) - 1)
        hands.append(shaped(shape, [main, *others]))
    return hands


def of_every_two_values(shape):
    """One hand for each choice of values for the shape's two largest groups."""
    choices = combinations(VALUES, 2) if shape[0] == shape[1] else permutations(VALUES, 2)
    hands = []
    for chosen in choices:
        others = Random(str(chosen)).sample([value for value in VALUES if value not in chosen], len(shape) - 2)
        hands.append(shaped(shape, [*chosen, *others]))
    return hands


def of_every_suit_choice(shape):
    """One hand for each way to choose and order the suits of the shape's largest group."""
    hands = []
    for number, suits in enumerate(permutations(SUITS, shape[0])):
        values = [VALUES[(number + 3 * group) % 13] for group in range(len(shape))]
        others = [card for card in shaped(shape, values) if card.value != values[0]]
        hands.append([Card(values[0], suit) for suit in suits] + others)
    return hands


def flushes():
    """Hands of one suit that between them hold each value in each suit."""
    return [
        cards_of([VALUES[(start + step) % 13] for step in (0, 1, 2, 3, 4)], [suit] * 5)
        for suit, start in product(SUITS, (0, 5, 10))
    ]


def suits_that_equal_values():
    """Hands with no two values alike, whose low values are also the numbers of their suits."""
    return [cards_of((1, 2, 3, 8, 12), suits) for suits in ((1, 2, 3, 0, 0), (2, 3, 1, 1, 1), (3, 1, 2, 2, 3))]


def one_value_off(straights):
    """Each straight with each value replaced by each other one. The wrong card visits every position."""
    misses = []
    for straight, index in product(straights, range(5)):
        for value in VALUES:
            values = [*straight[:index], *straight[index + 1 :]]
            values.insert((index + value) % 5, value)
            misses.append(tuple(values))
    return without_straights(misses)


def evenly_spaced():
    """Ordinary straights and runs in steps of 2 and 3, including those that wrap around past the king."""
    runs = [tuple(VALUES[(start + step * i) % 13] for i in range(5)) for step in (1, 2, 3) for start in range(13)]
    return without_straights(runs)


def same_parity():
    """All choices of five different odd values, and of five different even values or aces."""
    return without_straights([*combinations(VALUES[0::2], 5), *combinations((*VALUES[1::2], ACE), 5)])


def without_straights(choices):
    straights = [sorted(straight) for straight in STRAIGHTS]
    return [values for values in choices if sorted(values) not in straights]


def all_different(choices):
    return [values for values in choices if len(set(values)) == 5]
