"""The first differences between an expected and an actual value, in lines that begin with "- " and "+ "."""

import dataclasses
import difflib
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

import pytest

from harness.bridge.protocol import value_types
from harness.bridge.test_side.stand_ins import StandInType
from harness.runner.explain import library_diff
from harness.runner.explain.library_diff import EXACT, Difference, Tolerance, as_plain, has_items
from harness.runner.explain.value_text import (
    attributes_of,
    describe_at_length,
    has_own_repr,
    in_reading_order,
    repr_shows_fields,
    tidy_text,
)
from harness.text import common_start_length, printable, show_odd_spaces

_SHORT = 40  # Characters. Two flat values up to this length are compared at a glance.
_FEW_ITEMS = 3
_MOST_LINES = 15
_MOST_ITEMS_IN_A_ROW = 3
_MOST_ALIGNED = 500  # Items. difflib's time grows with the square of this.
_WIDTH = 100
_BEFORE_DIFFERENCE = 30  # Characters that are kept before the first difference in a long line.
_APPROX = type(pytest.approx(0)).__mro__[1]
_ODD_SPACES = re.compile(r"^ +| +$| {2,}")
_MARKS = {"·": "· is a space", "→": "→ is a tab", "↵": "↵ ends a line"}


def diff_text(expected: object, actual: object, *, in_any_order: bool = False, tolerance: Tolerance = EXACT) -> str:
    """The differences, or "" if the two values are so short that they show them as well.

    `tolerance` is that of a test which compares them as arrays.
    """
    texts = (describe_at_length(expected), describe_at_length(actual))
    if not _needs_diff(expected, actual, texts):
        return ""
    differences = _differences(expected, actual, "", depth=0)
    if has_items(expected) or has_items(actual) or (tolerance != EXACT and type(actual) in (list, tuple)):
        differences = _array_differences(expected, actual, tolerance)
    if in_any_order:
        differences = _member_differences(expected, actual, "")
    lines: list[str] = []
    for difference in differences:
        block = _block(difference)
        if lines and len(lines) + len(block) > _MOST_LINES:
            lines.append("There are more differences.")
            break
        lines += block
    if not lines:
        return ""
    text = "\n".join(lines)
    meanings = [meaning for mark, meaning in _MARKS.items() if mark in text and mark not in "".join(texts)]
    if meanings:
        text += f"\n({', '.join(meanings)})"
    return tidy_text(text, _MOST_LINES * 2 * _WIDTH)


def _needs_diff(expected: Any, actual: Any, texts: tuple[str, str]) -> bool:
    if has_items(expected) or has_items(actual):
        return True
    lengths = [len(value) for value in (expected, actual) if type(value) in (list, tuple, dict, set, str)]
    if 0 in lengths:
        return False
    if max(map(len, texts)) > _SHORT or (type(actual) is not str and max(lengths, default=0) > _FEW_ITEMS):
        return True
    if type(expected) is str and type(actual) is str:
        return "\n" in expected + actual or expected.split() == actual.split()
    if type(expected) in (list, tuple) and all(type(item) is str for item in expected) and " " in "".join(expected):
        return True
    return any(sum(map(text.count, "[({")) > 1 for text in texts)


def _block(difference: Difference) -> list[str]:
    expected = list(difference.expected)
    actual = list(difference.actual)
    for row, (ours, theirs) in enumerate(zip(expected, actual, strict=False)):
        start = common_start_length(ours, theirs) - _BEFORE_DIFFERENCE
        if start > 0 and max(len(ours), len(theirs)) > _WIDTH:
            expected[row] = f"...{ours[start:]}"
            actual[row] = f"...{theirs[start:]}"
    heading = [f"{difference.place}:"] if difference.place else []
    return [*heading, *_signed("-", expected), *_signed("+", actual)]


def _signed(sign: str, texts: list[str]) -> Iterator[str]:
    for text in texts[:_MOST_ITEMS_IN_A_ROW]:
        ellipsis = "..." if len(text) > _WIDTH else ""
        yield f"{sign} {show_odd_spaces(printable(text[:_WIDTH]))}{ellipsis}".rstrip(" ")
    if more := len(texts[_MOST_ITEMS_IN_A_ROW:]):
        yield f"{sign} (and {more} more)"


def _differences(expected: Any, actual: Any, path: str, depth: int) -> Iterator[Difference]:
    expected = _inside_approx(as_plain(expected))
    actual = as_plain(actual)
    kinds = (type(expected), type(actual))
    if depth > _MOST_LINES or any(isinstance(kind, StandInType) for kind in kinds):
        yield from _whole(expected, actual, path)
    elif has_items(actual) and (kinds[0] is kinds[1] or kinds[0] in (list, tuple)):
        yield from library_diff.differences(expected, actual, path, EXACT)
    elif kinds == (str, str) and (not path or "\n" in expected + actual):
        yield from _line_differences(expected, actual, path)
    elif all(issubclass(kind, dict) for kind in kinds):
        yield from _key_differences(expected, actual, path, depth)
    elif all(issubclass(kind, (set, frozenset)) for kind in kinds):
        yield from _member_differences(expected, actual, path)
    elif any(all(issubclass(kind, base) for kind in kinds) for base in (list, tuple, deque)):
        yield from _item_differences(list(expected), list(actual), path, depth)
    elif kinds[0] is kinds[1] and _shows_its_attributes(expected):
        theirs = attributes_of(actual)
        for name, ours in attributes_of(expected).items():
            if name in theirs:
                yield from _differences(ours, theirs[name], f"{path}.{name}", depth + 1)
    else:
        yield from _whole(expected, actual, path)


def _array_differences(expected: Any, actual: Any, tolerance: Tolerance) -> Iterator[Difference]:
    if isinstance(expected, _APPROX):
        approx: Any = expected
        expected = approx.expected
        tolerance = Tolerance(approx.rel or 1e-6 * (approx.abs is None), approx.abs or 1e-12)
    return library_diff.differences(expected, actual, "", tolerance)


def _inside_approx(value: Any) -> Any:
    """`approx([1, 2])` as `[approx(1), approx(2)]`, and likewise for a dict."""
    if not isinstance(value, _APPROX):
        return value
    approx: Any = value

    def near(number: Any) -> Any:
        return pytest.approx(number, rel=approx.rel, abs=approx.abs, nan_ok=approx.nan_ok)

    if type(approx.expected) is dict:
        return {key: near(number) for key, number in approx.expected.items()}
    if type(approx.expected) in (list, tuple):
        return type(approx.expected)(map(near, approx.expected))
    return value


def _shows_its_attributes(value: Any) -> bool:
    if dataclasses.is_dataclass(value):
        return repr_shows_fields(value)
    return not has_own_repr(value)


def _whole(expected: Any, actual: Any, path: str) -> Iterator[Difference]:
    if path and not _are_alike(expected, actual):
        yield Difference(f"at {path}", [describe_at_length(expected)], [describe_at_length(actual)])


def _are_alike(expected: Any, actual: Any) -> bool:
    """Only plain values are asked with `==`, which for any other could run code that changes something."""
    expected, actual = as_plain(expected), as_plain(actual)
    is_plain = type(expected) in value_types.ATOMS or isinstance(expected, _APPROX)
    if is_plain and type(actual) in value_types.ATOMS:
        return bool(expected == actual)
    return describe_at_length(expected) == describe_at_length(actual)


def _key_differences(expected: Any, actual: Any, path: str, depth: int) -> Iterator[Difference]:
    theirs = {_key_of(key): (key, item) for key, item in actual.items()}
    for key, item in expected.items():
        place = f"{path}[{describe_at_length(key)}]"
        if found := theirs.pop(_key_of(key), None):
            yield from _differences(item, found[1], place, depth + 1)
        else:
            yield Difference(f"missing at {place}", [describe_at_length(item)], [])
    for key, item in theirs.values():
        yield Difference(f"extra at {path}[{describe_at_length(key)}]", [], [describe_at_length(item)])


def _key_of(value: Any) -> object:
    """What tells a key or an item from others. 1 and 1.0 are the same."""
    value = as_plain(value)
    if type(value) in value_types.ATOMS:
        return (value,)
    return describe_at_length(value)


def _member_differences(expected: Any, actual: Any, path: str) -> Iterator[Difference]:
    def only_in(members: Any, others: Any) -> list[str]:
        by_key = {_key_of(member): member for member in members}
        keys = Counter(map(_key_of, members)) - Counter(map(_key_of, others))
        return in_reading_order(describe_at_length(by_key[key]) for key in keys.elements())

    inside = f" in {path}" if path else ""
    if missing := only_in(expected, actual):
        yield Difference(f"missing{inside}", missing, [])
    if extra := only_in(actual, expected):
        yield Difference(f"extra{inside}", [], extra)


def _item_differences(expected: list[Any], actual: list[Any], path: str, depth: int) -> Iterator[Difference]:
    if len(expected) == len(actual):
        for index, (ours, theirs) in enumerate(zip(expected, actual, strict=True)):
            if type(ours) not in value_types.ATOMS or not _are_alike(ours, theirs):
                yield from _differences(ours, theirs, f"{path}[{index}]", depth + 1)
        return
    yield Difference(f"length of {path}" if path else "length", [str(len(expected))], [str(len(actual))])
    for ours, theirs in _unequal_stretches(expected, actual):
        missing = list(map(describe_at_length, expected[ours]))
        extra = list(map(describe_at_length, actual[theirs]))
        yield Difference(f"{_what(missing, extra)}at {path}[{theirs.start}]", missing, extra)


def _line_differences(expected: str, actual: str, path: str) -> Iterator[Difference]:
    our_lines = _lines(expected)
    their_lines = _lines(actual)
    inside = f" of {path}" if path else ""
    for ours, theirs in _unequal_stretches(our_lines, their_lines):
        lines = our_lines[ours] + their_lines[theirs]
        shows_ends = not all(line.strip() and line.endswith("\n") for line in lines)
        missing = [_marked(line, shows_end=shows_ends) for line in our_lines[ours]]
        extra = [_marked(line, shows_end=shows_ends) for line in their_lines[theirs]]
        place = f"{_what(missing, extra)}at line {theirs.start + 1}{inside}"
        yield Difference(place if path or len(our_lines + their_lines) > 2 else "", missing, extra)


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _what(missing: list[str], extra: list[str]) -> str:
    if missing and extra:
        return ""
    return "missing " if missing else "extra "


def _marked(line: str, *, shows_end: bool) -> str:
    """The line with a mark for each tab, and for each space but a single one between words."""
    text = _ODD_SPACES.sub(lambda spaces: "·" * len(spaces[0]), line.removesuffix("\n")).replace("\t", "→")
    if shows_end and line.endswith("\n"):
        return f"{text}↵"
    return text


def _unequal_stretches(expected: list[Any], actual: list[Any]) -> Iterator[tuple[slice, slice]]:
    """The stretches in which two sequences differ, as a slice of each, for some way past the first difference."""
    pairs = zip(expected, actual, strict=False)
    start = sum(1 for _ in itertools.takewhile(lambda pair: _are_alike(*pair), pairs))
    end = start + _MOST_ALIGNED
    our_keys = list(map(_key_of, expected[start:end]))
    their_keys = list(map(_key_of, actual[start:end]))
    changes = difflib.SequenceMatcher(None, our_keys, their_keys, autojunk=False).get_opcodes()
    if max(len(expected), len(actual)) > end and len(changes) > 1:
        changes.pop()  # The cut may be its only cause.
    for change, our_start, our_end, their_start, their_end in changes:
        ours = slice(start + our_start, start + our_end)
        theirs = slice(start + their_start, start + their_end)
        if len(changes) == 1 and max(len(expected), len(actual)) > end:
            yield slice(ours.start, None), slice(theirs.start, None)
        elif change != "equal":
            yield ours, theirs
