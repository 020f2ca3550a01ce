"""Writes a student's own tests. Like a real student's, they hold only cases that the student's code gets right."""

import functools
import random
import runpy
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import ROOT
from benchmarks.evaluator_pieces import FUNCTIONS

Hand = tuple[tuple[int, int], ...]  # Values and suits.
Case = tuple[Hand, bool]

_GROUPS = ((1, 1, 1, 1, 1), (2, 1, 1, 1), (2, 2, 1), (3, 1, 1), (3, 2), (4, 1))
_SYMBOLS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_TITLES = ("basic", "simple", "mixed", "example", "other_cards", "again", "edge", "more", "tricky", "another")
_DRAWS = 400  # After so many hands that the student's code gets wrong, the student gives up on a case.


def draw_hand(chance: random.Random) -> Hand:
    """A hand of the sort that people test: groups, straights and near misses, in flushes, rainbows or neither."""
    if chance.random() < 0.5:
        sizes = chance.choice(_GROUPS)
        groups = zip(chance.sample(range(1, 14), len(sizes)), sizes, strict=True)
        cards = [(value, suit) for value, size in groups for suit in chance.sample(range(4), size)]
    else:
        low, step = chance.randint(1, 6), chance.choice((2, 2, 2, 1))
        values = [(low + step * i - 1) % 13 + 1 for i in range(5)]
        if chance.random() < 0.25:
            values[chance.randrange(5)] = chance.choice([value for value in range(1, 14) if value not in values])
        main = chance.randrange(4)
        suits = chance.choice(([main] * 5, [0, 1, 2, 3, main], [main] * 4 + [3 - main], chance.choices(range(4), k=5)))
        cards = list(zip(values, chance.sample(suits, 5), strict=True))
    return tuple(chance.sample(cards, 5) if chance.random() < 0.6 else cards)


@functools.cache
def _card_module() -> dict[str, Any]:
    return runpy.run_path(str(ROOT / "reference" / "card.py"))


def load(source: str) -> dict[str, Any]:
    """The names that a generated file, or the reference, defines. Never give it a real submission."""
    names = {**_card_module(), "__name__": "generated"}
    exec("\n".join(line for line in source.splitlines() if not line.startswith("from card ")), names)
    return names


def answer(function: Callable[[list[Any]], object], hand: Hand) -> object:
    try:
        return function([_card_module()["Card"](*card) for card in hand])
    except IndexError as error:
        return error


@functools.cache
def _known_hands() -> dict[tuple[str, bool], list[Hand]]:
    """Hands by function and right answer."""
    reference = load((ROOT / "reference" / "poker_hand_evaluator.py").read_text(encoding="utf-8"))
    chance = random.Random(0)
    known: dict[tuple[str, bool], list[Hand]] = {}
    for hand in (draw_hand(chance) for _ in range(3000)):
        for name in FUNCTIONS:
            known.setdefault((name, bool(answer(reference[name], hand))), []).append(hand)
    return known


class OwnTests:
    def __init__(self, chance: random.Random, evaluator: str) -> None:
        self._chance, self._theirs = chance, load(evaluator)
        self._form = chance.choices(("plain", "unittest", "parametrize"), (70, 15, 15))[0]
        self._prefix = chance.choice(("", "", "poker_hand_evaluator."))
        self._spells_cards = chance.random() < 0.25
        self._checks = chance.choice((("{}", "not {}"), ("{} == True", "{} == False"), ("{} is True", "{} is False")))

    def source(self) -> str:
        """From 30 to 60 tests, as pytest counts them."""
        count, names = self._chance.randint(30, 60), list(FUNCTIONS)
        shares = [*names, *names, *self._chance.choices(names, k=count - 2 * len(names))]
        write = {"plain": self._plain, "unittest": self._unittest, "parametrize": self._parametrized}[self._form]
        blocks = [block for name in names for block in write(name, shares.count(name))]
        return "\n\n\n".join([self._imports(), *blocks]) + "\n"

    def _imports(self) -> str:
        library = {"plain": "", "unittest": "import unittest\n\n", "parametrize": "import pytest\n"}[self._form]
        listed = "".join(f"    {name},\n" for name in FUNCTIONS)
        evaluator = "import poker_hand_evaluator" if self._prefix else f"from poker_hand_evaluator import (\n{listed})"
        return f"{library}from card import {'Card' if self._spells_cards else 'hand'}\n{evaluator}"

    def _case(self, name: str, expected: bool) -> Case:
        for wanted in (expected, not expected):
            for _ in range(_DRAWS):
                hand = self._chance.choice(_known_hands()[name, wanted])
                given = answer(self._theirs[name], hand)
                if given is wanted:
                    return hand, wanted
        raise UnusableSolution(name)

    def _spelled(self, hand: Hand) -> str:
        if self._spells_cards:
            return f"[{', '.join(f'Card({value}, {suit})' for value, suit in hand)}]"
        text = " ".join(_SYMBOLS[value - 1] + "SHCD"[suit] for value, suit in hand)
        return f'hand("{text}")'

    def _tests(self, name: str, count: int) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
        """Each test's name, and its calls with their answers."""
        for number in range(count):
            asserts = self._chance.choices((1, 2, 3, 4), (55, 25, 15, 5))[0]
            cases = [self._case(name, number % 2 == 0) for _ in range(asserts)]
            title = f"test_{name.removeprefix('has_')}_{self._chance.choice(_TITLES)}_{number + 1}"
            yield title, [(f"{self._prefix}{name}({self._spelled(hand)})", expected) for hand, expected in cases]

    def _plain(self, name: str, count: int) -> Iterator[str]:
        for title, calls in self._tests(name, count):
            lines = [f"    assert {self._checks[not expected].format(call)}" for call, expected in calls]
            yield "\n".join([f"def {title}():", *lines])

    def _unittest(self, name: str, count: int) -> Iterator[str]:
        methods = [
            "\n".join([f"    def {title}(self):", *(f"        self.assert{right}({call})" for call, right in calls)])
            for title, calls in self._tests(name, count)
        ]
        yield f"class Test{name.title().replace('_', '')}(unittest.TestCase):\n" + "\n\n".join(methods)

    def _parametrized(self, name: str, count: int) -> Iterator[str]:
        cases = [self._case(name, number % 2 == 0) for number in range(count)]
        rows = "".join(f"    ({self._spelled(hand)}, {expected}),\n" for hand, expected in cases)
        yield (
            f'@pytest.mark.parametrize("cards, expected", [\n{rows}])\n'
            f"def test_{name}(cards, expected):\n    assert {self._prefix}{name}(cards) == expected"
        )


class UnusableSolution(Exception):
    """The named function gets no hand right, so no test of it could pass."""
