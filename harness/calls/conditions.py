"""The conditions that sort calls into kinds, each with the words for a hint.

Stored bug sets name them, so a condition may be added, but never renamed or changed. Within a table the plainer ones
come first, because of two that pick out the same calls the first is used.

In the words, {a} and {b} stand for values, {item} for "item of {a}" or a field of those items, and {detail} for a
method's name or a value.
"""

import collections
import itertools
import string
from collections.abc import Callable
from typing import Any, NamedTuple

from harness.calls.history import History
from harness.calls.values import is_number

_LONG = 6


class Condition(NamedTuple):
    """A test of one or two values. It may raise TypeError for values that it does not fit."""

    holds: Callable[..., Any]
    words: str


def _counts(items: list[Any]) -> list[int]:
    """How often each different item appears, from the commonest down."""
    return sorted(collections.Counter(map(repr, items)).values(), reverse=True)


def _has_repeat(items: list[Any]) -> bool:
    return len(_counts(items)) < len(items)


def _repeats_side_by_side(items: list[Any]) -> bool:
    return any(first == second for first, second in itertools.pairwise(items))


def _repeats_apart(items: list[Any]) -> bool:
    return _has_repeat([item for item, _ in itertools.groupby(items)])


def _rises(items: list[Any]) -> bool:
    return len(_counts(items)) > 1 and items == sorted(items)


def _falls(items: list[Any]) -> bool:
    return _rises(items[::-1])


def _is_unordered(items: list[Any]) -> bool:
    return len(_counts(items)) > 1 and not _rises(items) and not _falls(items)


def _stands_at(position: int, choose: Callable[[list[Any]], Any]) -> Callable[[list[Any]], bool]:
    return lambda items: len(_counts(items)) > 1 and items[position] == choose(items)


def _has_any_of(characters: str) -> Callable[[str], bool]:
    return lambda text: any(character in characters for character in text)


# Of a value's length.
SIZE = {
    "empty": Condition(lambda size: size == 0, "{a} is empty"),
    "one item": Condition(lambda size: size == 1, "{a} has length 1"),
    "two items": Condition(lambda size: size == 2, "{a} has length 2"),
    "a few items": Condition(lambda size: 2 < size < _LONG, f"{{a}} has a length from 3 to {_LONG - 1}"),
    "many items": Condition(lambda size: size >= _LONG, f"{{a}} has a length of {_LONG} or more"),
}

# Of a list of items.
CONTENT = {
    "repeat": Condition(_has_repeat, "some {item} appears more than once"),
    "no repeat": Condition(lambda items: len(items) > 1 and not _has_repeat(items), "every {item} is different"),
    "all alike": Condition(lambda items: len(items) > 1 and len(_counts(items)) == 1, "every {item} is the same"),
    "twice": Condition(lambda items: 2 in _counts(items), "some {item} appears exactly twice"),
    "three times": Condition(lambda items: max(_counts(items), default=0) >= 3, "some {item} appears three times"),
    "two repeats": Condition(
        lambda items: sum(count > 1 for count in _counts(items)) > 1, "more than one {item} is repeated"
    ),
    "negative item": Condition(lambda items: any(item < 0 for item in items), "some {item} is negative"),
    "zero item": Condition(lambda items: any(is_number(item) and item == 0 for item in items), "some {item} is 0"),
}

# Of a list of items whose order matters.
ORDER = {
    "rising": Condition(_rises, "each {item} is at least the one before it"),
    "falling": Condition(_falls, "each {item} is at most the one before it"),
    "unordered": Condition(_is_unordered, "one {item} after another goes both up and down"),
    "repeat side by side": Condition(_repeats_side_by_side, "some {item} appears twice in a row"),
    "repeat apart": Condition(_repeats_apart, "some {item} appears again later, with others in between"),
    "first repeated": Condition(lambda items: items and items[0] in items[1:], "the first {item} appears again"),
    "last repeated": Condition(lambda items: items and items[-1] in items[:-1], "the last {item} also appears earlier"),
    "largest first": Condition(_stands_at(0, max), "the largest {item} comes first"),
    "largest last": Condition(_stands_at(-1, max), "the largest {item} comes last"),
    "smallest first": Condition(_stands_at(0, min), "the smallest {item} comes first"),
    "smallest last": Condition(_stands_at(-1, min), "the smallest {item} comes last"),
}

NUMBER = {
    "zero": Condition(lambda number: number == 0, "{a} is 0"),
    "negative": Condition(lambda number: number < 0, "{a} is negative"),
    "one": Condition(lambda number: number == 1, "{a} is 1"),
    "above one": Condition(lambda number: number > 1, "{a} is more than 1"),
    "fraction": Condition(lambda number: number % 1, "{a} is not a whole number"),
}

TEXT = {
    "capital": Condition(lambda text: text != text.lower(), "{a} has a capital letter"),
    "no capital": Condition(str.islower, "{a} is all in lower case"),
    "digit": Condition(_has_any_of(string.digits), "{a} has a digit"),
    "space": Condition(_has_any_of(" "), "{a} has a space"),
    "punctuation": Condition(_has_any_of(string.punctuation), "{a} has a punctuation mark"),
    "outer space": Condition(lambda text: text != text.strip(), "{a} starts or ends with white space"),
    "lines": Condition(lambda text: "\n" in text.strip(), "{a} has several lines"),
    "beyond ASCII": Condition(lambda text: not text.isascii(), "{a} has a character such as é"),
}

# Of any value, and a detail.
VALUE = {
    "equals": Condition(lambda value, detail: repr(value) == detail, "{a} is {detail}"),
    "type": Condition(lambda value, detail: type(value).__name__ == detail, "{a} is of type {detail}"),
}

# Of a list of items, and a value that is like them.
MEMBER = {
    "present": Condition(lambda items, value: value in items, "{b} equals some {item}"),
    "absent": Condition(lambda items, value: items and value not in items, "{b} equals no {item}"),
    "present once": Condition(lambda items, value: items.count(value) == 1, "{b} equals exactly one {item}"),
    "present again": Condition(lambda items, value: items.count(value) > 1, "{b} equals more than one {item}"),
    "first": Condition(lambda items, value: items[:1] == [value], "{b} equals the first {item}"),
    "last": Condition(lambda items, value: items[-1:] == [value], "{b} equals the last {item}"),
    "inner": Condition(lambda items, value: value in items[1:-1], "{b} equals some {item} in the middle"),
}

# Of a list of numbers, and a number.
RANK = {
    "below all": Condition(lambda items, value: items and value < min(items), "{b} is less than every {item}"),
    "above all": Condition(lambda items, value: items and value > max(items), "{b} is more than every {item}"),
    "between": Condition(
        lambda items, value: items and min(items) < value < max(items) and value not in items,
        "{b} lies between one {item} and another",
    ),
}

# Of a length, and a whole number.
COUNT = {
    "the length": Condition(lambda size, number: 0 < number == size, "{b} equals the length of {a}"),
    "below the length": Condition(lambda size, number: 0 < number < size, "{b} is between 0 and the length of {a}"),
    "last index": Condition(lambda size, number: 0 < number == size - 1, "{b} is one less than the length of {a}"),
    "beyond the length": Condition(lambda size, number: number > size, "{b} is more than the length of {a}"),
}

# Of two numbers.
NUMBERS = {
    "equal": Condition(lambda a, b: a == b, "{a} equals {b}"),
    "less": Condition(lambda a, b: a < b, "{a} is less than {b}"),
    "more": Condition(lambda a, b: a > b, "{a} is more than {b}"),
}

# Of two lists of items.
LISTS = {
    "same items": Condition(lambda a, b: a and a == b, "{a} equals {b}"),
    "as long": Condition(lambda a, b: a != b and len(a) == len(b), "{a} and {b} differ, but are equally long"),
    "shorter": Condition(lambda a, b: len(a) < len(b), "{a} is shorter than {b}"),
    "longer": Condition(lambda a, b: len(a) > len(b), "{a} is longer than {b}"),
    "nothing shared": Condition(
        lambda a, b: a and b and not set(map(repr, a)) & set(map(repr, b)), "{a} and {b} have nothing in common"
    ),
}


def _is_untouched(history: History, changers: str) -> bool:
    return not any(history.calls[name] for name in changers.split())


# Of an object's history, and a detail: one method's name, or for the first those of all that change the object.
PAST = {
    "new": Condition(_is_untouched, "the object is new"),
    "after one": Condition(lambda history, name: history.calls[name] == 1, "{detail} has been used once before"),
    "after several": Condition(
        lambda history, name: history.calls[name] > 1, "{detail} has been used twice or more before"
    ),
    "after an error": Condition(lambda history, _: history.has_raised, "an earlier call has raised an exception"),
}

# Of the arguments that one method was given before, and a value.
GIVEN = {
    "given": Condition(lambda given, value: value in given, "{a} was given to {detail} before"),
    "not given": Condition(
        lambda given, value: given and value not in given, "{detail} has been used before, but never with this {a}"
    ),
    "given first": Condition(
        lambda given, value: len(given) > 1 and value == next(iter(given)),
        "{a} is the first of several that were given to {detail}",
    ),
    "given last": Condition(
        lambda given, value: len(given) > 1 and value == next(reversed(given)),
        "{a} is the last of several that were given to {detail}",
    ),
}
