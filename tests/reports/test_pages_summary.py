"""The arithmetic of the class report."""

from fractions import Fraction

import pytest
from helpers.page_fixtures import banned, checked, graded, own_tests, suite, ungraded
from msgspec.structs import replace

from harness.records import Failure
from harness.reports.pages import class_summary
from harness.results.details import ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.model import Cause, Hold


def ids(results):
    return [result.student for result in results]


def failing(student, *tests):
    return graded(student, details={"public": SuiteDetails(tests=tests)})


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


def test_the_same_wrong_answer_is_one_mistake_and_another_answer_is_another():
    answers = {"a": "None", "b": "3", "c": "None", "d": "3", "e": "3", "f": "4"}
    results = [graded(name, details={"public": suite("public", {0}, actual)}) for name, actual in answers.items()]
    mistakes = class_summary.common_mistakes(results, limit=10)
    assert [(m.example.failure.actual, ids(m.students)) for m in mistakes] == [
        ("3", ["b", "d", "e"]),
        ("None", ["a", "c"]),
    ]
    assert len(class_summary.common_mistakes(results, limit=1)) == 1


def test_line_numbers_addresses_and_prints_do_not_split_a_mistake():
    def failure(n):
        return Failure(message=f"line {n}: oops", actual=f"<Node at 0x7f{n}>", where=f"s.py, line {n}", output=str(n))

    results = [failing(str(n), checked("test_top", failure(n))) for n in (1, 2)]
    assert [ids(mistake.students) for mistake in class_summary.common_mistakes(results, 10)] == [["1", "2"]]


def test_one_mistake_that_fails_several_tests_is_listed_once():
    results = [graded(name, details={"release": suite("release", {0, 1, 3})}) for name in "ab"]
    [mistake] = class_summary.common_mistakes(results, limit=1)
    assert [test.name[-1] for test in (mistake.example, *mistake.also)] == ["0", "1", "3"]


def test_a_dropped_test_is_no_mistake():
    results = [failing(name, checked("test_bad", Failure(actual="1"), weight="0")) for name in "ab"]
    assert class_summary.common_mistakes(results, 10) == []
    assert class_summary.pass_rates(results)["public"][0].dropped
