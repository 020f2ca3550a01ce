import dataclasses
from datetime import datetime
from fractions import Fraction

import pytest
from helpers.sample_results import BANNED, RUBRIC, adjustment, checked, details, scored
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.results.details import SuiteDetails
from harness.results.model import Cause, Concern, Hold, Status
from harness.results.scores import share
from harness.results.wording import points

TWO_DAYS_LATE = datetime(2027, 3, 3, 8, 0)
HOLD = Hold(cause=Cause.GRADING, reason="Out of time.")


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ([(True, "1"), (False, "1"), (False, "1")], Fraction(1, 3)),
        ([(True, "3"), (False, "1/2")], Fraction(6, 7)),
        ([(True, "1"), (False, "0")], 1),
        ([(False, "1"), (True, "0")], 0),
        ([(False, "0")], 1),
    ],
)
def test_a_suite_earns_its_share_of_the_weights(tests, expected):
    assert share(SuiteDetails(tests=tuple(checked("t", *test) for test in tests)), RUBRIC) == expected


@pytest.mark.parametrize(
    ("value", "possible", "shown"),
    [
        ("0", "10", "0"),
        ("100", "100", "100"),
        ("35/3", "20", "11.67"),
        ("12.345", "20", "12.35"),
        ("12.5", "20", "12.5"),
        ("0.0001", "10", "0.01"),
        ("9.9999", "10", "9.99"),
        ("10.0001", "10", "10.01"),
        ("4.9999", "10", "5"),
        ("-0.001", "10", "-0.01"),
        ("-2.505", "10", "-2.51"),
    ],
)
def test_rounding(value, possible, shown):
    assert points(Fraction(value), Fraction(possible)) == shown


@settings(derandomize=True, database=None, deadline=None)
@given(st.fractions(0, 1), st.integers(1, 100))
def test_rounding_shows_nothing_or_everything_only_when_true(part, possible):
    shown = Fraction(points(part * possible, Fraction(possible)))
    assert (shown == 0, shown == possible) == (part == 0, part == 1)
    assert abs(shown - part * possible) < Fraction(1, 100)


@pytest.mark.parametrize(
    ("adjustments", "facts", "total"),
    [
        ([], {}, 50),
        ([("set", 2, "style")], {}, 47),
        ([("set", 2, "style"), ("set", 4, "style")], {}, 49),
        ([("add", "2.5"), ("add", -1)], {}, Fraction("51.5")),
        ([("add", -70)], {}, 0),
        ([("add", 70)], {}, 120),
        ([("add", 5, "", "bo"), ("add", 5, "", "ada", True)], {}, 50),
        ([("add", 5), ("set", 80, "total"), ("add", 1)], {}, 81),
        ([], {"submitted_at": TWO_DAYS_LATE}, 40),
        ([("add", 5)], {"submitted_at": TWO_DAYS_LATE}, 45),
        ([("set", 0, "style")], {"submitted_at": TWO_DAYS_LATE}, 36),
        ([("set", 80, "total")], {"submitted_at": TWO_DAYS_LATE}, 80),
        ([("extend", 1)], {"submitted_at": TWO_DAYS_LATE}, 45),
        ([("extend", 1), ("extend", 1)], {"submitted_at": TWO_DAYS_LATE}, 50),
        ([], {"submitted_at": datetime(2027, 3, 5)}, 0),
        ([], {"marked_late": True}, 50),
        ([], {"parts": {**details(), "style": BANNED}}, 37),
        ([], {"parts": {**details(), "style": BANNED}, "submitted_at": TWO_DAYS_LATE}, Fraction("29.6")),
    ],
)
def test_the_total_and_the_steps_that_lead_to_it(adjustments, facts, total):
    result = scored(*(adjustment(*words) for words in adjustments), **facts)
    assert (result.status, result.total) == (Status.GRADED, total)
    assert sum(step.change for step in result.steps) == total
    assert result.steps[0].change == sum(part.earned for part in result.parts.values())


ALL_BUT_SECRET = {name: part for name, part in details().items() if name != "secret"}


@pytest.mark.parametrize(
    ("adjustments", "facts", "status", "total"),
    [
        ([], {"parts": ALL_BUT_SECRET, "hold": HOLD}, "held", None),
        ([("add", 5), ("set", 5, "style")], {"parts": ALL_BUT_SECRET, "hold": HOLD}, "held", None),
        ([("set", 15, "secret")], {"parts": ALL_BUT_SECRET, "hold": HOLD}, "graded", 60),
        ([("excuse",)], {"parts": {}, "hold": HOLD}, "excused", None),
        ([("add", 5)], {"parts": {}, "submitted": False}, "missing", None),
        ([("set", 0, "total")], {"parts": {}, "submitted": False}, "graded", 0),
        ([("excuse",), ("set", 9, "total")], {}, "excused", None),
    ],
)
def test_only_a_student_with_every_part_has_a_total(adjustments, facts, status, total):
    result = scored(*(adjustment(*words) for words in adjustments), **facts)
    assert (result.status.value, result.total) == (status, total)
    assert result.held == ("Out of time." if status == "held" else "")


@pytest.mark.parametrize(
    ("facts", "concerns"),
    [
        ({}, []),
        ({"parts": {**details(), "style": BANNED}}, [Concern.BANNED]),
        ({"marked_late": True}, [Concern.LATE]),
        ({"marked_late": True, "submitted_at": TWO_DAYS_LATE}, []),
        ({"marked_late": True, "rubric": dataclasses.replace(RUBRIC, deadline=None)}, [Concern.LATE]),
    ],
)
def test_flags(facts, concerns):
    assert [flag.concern for flag in scored(**facts).flags] == concerns
