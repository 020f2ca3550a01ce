"""The arithmetic of the class report."""

from fractions import Fraction

import pytest
from helpers.page_fixtures import banned, graded, own_tests, suite, ungraded
from msgspec.structs import replace

from harness.reports.pages import class_summary
from harness.results.details import ScoringRule, StudentTestsDetails
from harness.results.model import Cause, Hold


def ids(results):
    return [result.student for result in results]


def test_attention_lists_held_then_missing_then_flagged_and_says_each_reason_once():
    fault = Hold(cause=Cause.FAULT, reason="No display.")
    results = [
        graded("a", details={"style": banned()}),
        ungraded("b", submitted=False),
        ungraded("c", hold=fault),
        graded("d"),
        ungraded("e", hold=fault),
    ]
    found = [(entry.label, ids(entry.students)) for entry in class_summary.attention(results)]
    assert found == [("held", ["c", "e"]), ("missing", ["b"]), ("banned construct", ["a"])]


@pytest.mark.parametrize(("total", "band"), [("0", 0), ("9.999", 0), ("10", 1), ("89.99", 8), ("100", 9), ("115", 9)])
def test_a_total_falls_in_its_band(total, band):
    bands = class_summary.distribution([replace(graded("a"), total=Fraction(total))]).bands
    assert bands == [int(index == band) for index in range(10)]


def test_students_without_a_grade_are_not_zeros():
    totals = [replace(graded(str(total)), total=Fraction(total)) for total in (40, 90, 50, 100)]
    spread = class_summary.distribution([*totals, ungraded("held"), ungraded("missing", submitted=False)])
    assert (spread.lowest, spread.median, spread.mean, spread.highest, sum(spread.bands)) == (40, 70, 70, 100, 4)
    assert class_summary.distribution([ungraded("held")]) is None


def test_pass_rates_put_the_hardest_test_first():
    results = [
        graded("a", details={"secret": suite("secret", {1, 2})}),
        graded("b", details={"secret": suite("secret", {2})}),
    ]
    rates = class_summary.pass_rates([*results, ungraded("held")])["secret"]
    assert [(rate.id[-1], rate.successes, rate.tries) for rate in rates] == [
        ("2", 0, 2),
        ("1", 1, 2),
        ("0", 2, 2),
        ("3", 2, 2),
    ]


@pytest.mark.parametrize(("successes", "percent"), [(0, 0), (1, 1), (500, 50), (999, 99), (1000, 100)])
def test_a_rate_shows_none_or_all_only_when_true(successes, percent):
    assert class_summary.Rate("t", "", successes=successes, tries=1000).percent == percent


def test_catch_rates_leave_out_students_whose_tests_were_not_scored():
    none = StudentTestsDetails(rule=ScoringRule.NO_FILE, explanation="", functions=own_tests(0).functions)
    results = [
        graded(name, details={"student_tests": own})
        for name, own in [("a", own_tests(1)), ("b", own_tests(2)), ("c", none)]
    ]
    assert [(r.id, r.successes, r.tries) for r in class_summary.catch_rates(results)] == [
        ("bug1", 1, 2),
        ("bug0", 2, 2),
    ]
