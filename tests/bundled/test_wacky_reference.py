"""Wacky Poker's Card and reference evaluator, against the assignment's text."""

import copy
from collections import Counter
from dataclasses import FrozenInstanceError, dataclass
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

import poker_hand_evaluator as evaluator
import pytest
from card import HEARTS, QUEEN, SUITS, VALUES, Card, hand
from helpers.support import ROOT

COUNTS = {
    "has_pair": 1_281_072,
    "has_rainbow": 685_464,
    "has_two_pair": 127_296,
    "has_three_of_a_kind": 59_280,
    "has_odd_straight": 3_072,
    "has_even_straight": 3_072,
    "has_flush": 5_148,
    "has_full_house": 3_744,
    "has_four_of_a_kind": 624,
    "has_straight_rainbow": 1_440,
    "has_straight_flush": 24,
}


class Peeked(Exception):
    """A function looked at the half of a card that was hidden from it."""


@dataclass(eq=False)
class HalfCard:
    """Shows a card's value or its suit, and objects to any other look at it."""

    side: str
    number: int

    def __getattr__(self, name):
        if name != self.side:
            raise Peeked
        return self.number

    def __eq__(self, other):
        raise Peeked


def answers_to_all_hands(function, side):
    """Count a function's answers over every hand, grouping the hands by their values or by their suits.

    If it answers without seeing the other side, that answer holds for the whole group. If not, each hand is tried.
    """
    shown, hidden = (VALUES, SUITS) if side == "value" else (SUITS, VALUES)
    answers = Counter()
    for numbers in combinations_with_replacement(shown, 5):
        repeats = Counter(numbers).values()
        try:
            answers[function([HalfCard(side, n) for n in numbers])] += prod(comb(len(hidden), n) for n in repeats)
        except Peeked:
            for choice in product(*(combinations(hidden, n) for n in repeats)):
                pairs = zip(numbers, sum(choice, ()), strict=True)
                answers[function([Card(*pair) if side == "value" else Card(*pair[::-1]) for pair in pairs])] += 1
    return answers


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_reference_matches_the_table_over_all_hands(name, count):
    side = "suit" if name in ("has_rainbow", "has_flush") else "value"
    assert answers_to_all_hands(getattr(evaluator, name), side) == {True: count, False: 2_598_960 - count}


def test_the_text_gives_the_same_table():
    lines = (ROOT / "reference" / "ASSIGNMENT.md").read_text(encoding="utf-8").splitlines()
    for rank, (name, count) in enumerate(COUNTS.items(), 1):
        assert any(line.startswith(f"| {rank} | `{name}` |") and line.endswith(f"| {count:,} |") for line in lines)


@pytest.mark.parametrize(
    ("text", "present"),
    [
        ("8S 8S 8S 8S 8S", "pair three_of_a_kind four_of_a_kind flush"),
        ("KH KH KH QH QH", "pair two_pair three_of_a_kind full_house flush"),
        ("3S 3S 7H 9C JD", "pair rainbow"),
    ],
)
def test_definitions_apply_as_written_to_a_repeated_card(text, present):
    found = {name.removeprefix("has_") for name in COUNTS if getattr(evaluator, name)(hand(text))}
    assert found == set(present.split())


def test_reference_leaves_the_order_alone():
    cards = hand("9D AS 5H 3C 7S")
    for name in COUNTS:
        getattr(evaluator, name)(cards)
        assert cards == hand("9D AS 5H 3C 7S")


def test_card_is_an_immutable_value():
    queen = Card(QUEEN, HEARTS)
    assert {queen, Card(12, 1), copy.deepcopy(queen)} == {queen}
    assert (repr(queen), str(queen)) == ("QH", "queen of hearts")
    with pytest.raises(FrozenInstanceError):
        queen.value = 3


@pytest.mark.parametrize(("value", "suit"), [(0, 0), (14, 0), (1, -1), (1, 4), ("A", 0), (1, "S"), (2.0, 0), (1, None)])
def test_card_refuses_what_is_out_of_range(value, suit):
    with pytest.raises(ValueError, match="whole number from"):
        Card(value, suit)


def test_hand_reads_what_cards_print():
    cards = [Card(value, suit) for value in VALUES for suit in SUITS]
    assert hand(repr(cards).strip("[]")) == cards
    assert hand("th 10H") == [Card(10, HEARTS)] * 2


@pytest.mark.parametrize("word", ["1S", "11H", "AX", "A", "SA", "ASAH"])
def test_hand_names_the_word_that_is_not_a_card(word):
    with pytest.raises(ValueError, match=f"'{word}' is not a card"):
        hand(f"2S {word}")
