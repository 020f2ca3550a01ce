"""Long or nested values are shown by their first differences."""

from dataclasses import dataclass

import pytest

from harness.runner.explain.diff import diff_text
from harness.runner.explain.hints import hint_from_values

SQUARES = {number: number**2 for number in range(300)}
NUMBERS = list(range(2000))


@dataclass
class Shelf:
    books: list


@pytest.mark.parametrize(
    ("expected", "actual", "lines"),
    [
        (SQUARES, SQUARES | {150: 22501}, ["at [150]:", "- 22500", "+ 22501"]),
        (SQUARES, SQUARES | {-1: 1, 0: 0.0}, ["extra at [-1]:", "+ 1"]),
        (SQUARES | {"a": 1}, SQUARES, ["missing at ['a']:", "- 1"]),
        ([[1, 2], [3, 4]], [[1, 2], [3, 5]], ["at [1][1]:", "- 4", "+ 5"]),
        ([1, 2, 3, 4], [1, 2, 4, 4], ["at [2]:", "- 3", "+ 4"]),
        (["*1 1*"], ["*1  *"], ["at [0]:", "- '*1 1*'", "+ '*1  *'"]),
        ([[1], [2]], [[1], (2,)], ["at [1]:", "- [2]", "+ (2,)"]),
        (NUMBERS, NUMBERS[:700] + NUMBERS[701:], ["length:", "- 2000", "+ 1999", "missing at [700]:", "- 700"]),
        (NUMBERS, [*NUMBERS, 5], ["length:", "- 2000", "+ 2001", "extra at [2000]:", "+ 5"]),
        (set(NUMBERS), {*NUMBERS[1:], -1}, ["missing:", "- 0", "extra:", "+ -1"]),
        (Shelf([["a"], ["b"]]), Shelf([["a"], ["c"]]), ["at .books[1][0]:", "- 'b'", "+ 'c'"]),
        (pytest.approx([0.3] * 9), [0.1 + 0.2] * 8 + [0.4], ["at [8]:", "- 0.3 ± 3.0e-07", "+ 0.4"]),
        ("a b", "a  b", ["- a b", "+ a··b"]),
        ("a b", "a\tb", ["- a b", "+ a→b"]),
        ("a b", "a\xa0b", ["- a b", r"+ a\xa0b"]),
        ("a\nb\n", "a\nb", ["at line 2:", "- b↵", "+ b"]),
        ("a\nb\n", "a\r\nb\n", ["at line 1:", "- a", r"+ a\r"]),
        ("a\nb\n", "a\n\nb\n", ["extra at line 2:", "+ ↵"]),
        ("x" * 300 + "a", "x" * 300 + "b", [f"- ...{'x' * 30}a", f"+ ...{'x' * 30}b"]),
        ("x" * 50_000 + "a" + "x" * 50_000, "x" * 100_001, [f"- ...{'x' * 30}a{'x' * 66}...", f"+ ...{'x' * 97}..."]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_first_differences(expected, actual, lines):
    assert [line for line in diff_text(expected, actual).split("\n") if not line.startswith("(")] == lines


def test_marks_are_explained():
    assert diff_text("a\nb\n", "a\nb ").endswith("\n(· is a space, ↵ ends a line)")


@pytest.mark.parametrize(
    ("expected", "actual"), [(1, 2), ([1, 2], [2, 1]), ("cat", "dog"), (NUMBERS, None), (NUMBERS, [])]
)
def test_values_that_speak_for_themselves_have_no_diff(expected, actual):
    assert diff_text(expected, actual) == ""


def test_a_diff_stays_short():
    lines = diff_text(NUMBERS, [-number for number in NUMBERS]).split("\n")
    assert lines[:3] == ["at [1]:", "- 1", "+ -1"]
    assert lines[-1] == "There are more differences."
    assert len(lines) <= 20


class Plain:
    pass


@pytest.mark.parametrize(
    ("op", "expected", "actual", "words"),
    [
        ("==", 5, "5", "type `str`, and the expected one `int`"),
        ("is", True, 1, "type `int`, and the expected one `bool`"),
        ("is", [1], [1], "the very same object"),
        ("==", Plain(), Plain(), "`Plain` has no `__eq__`"),
        ("==", "it's", "it\u2019s", "right single quotation mark, in place of the apostrophe"),
        ("==", 0, hint_from_values, "a function or a method itself"),
        ("==", 1.0, float("nan"), "`nan`"),
    ],
)
def test_hints(op, expected, actual, words):
    assert words in hint_from_values(op, expected, actual)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [(2, 2.5), (SQUARES, SQUARES | {150: 0}), ("x" * 50_000 + "a" + "x" * 50_000, "x" * 100_001), ({1}, frozenset())],
    ids=["numbers", "dicts", "texts", "sets"],
)
def test_values_that_simply_differ_get_no_hint(expected, actual):
    assert hint_from_values("==", expected, actual) == ""
