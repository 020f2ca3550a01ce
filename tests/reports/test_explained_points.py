"""What a grade says about its points, its lateness and its hold, on a page and in the terminal alike."""

import dataclasses
from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from bs4 import BeautifulSoup
from helpers.sample_results import DEADLINE, RUBRIC, adjustment, details, own_tests, scored, suite
from helpers.shown_points import printed
from msgspec.structs import replace

from harness.assignment.model import View
from harness.gradescope import results_json
from harness.reports.pages.student_page import feedback_page, instructor_page
from harness.results import json_files
from harness.results.details import Finding, ScoringRule, StudentTestsDetails, StyleDetails, StyleLoss
from harness.results.model import Cause, Hold, Result
from harness.results.wording import format_time


def words_of(page):
    return " ".join(BeautifulSoup(page, "html.parser").main.get_text().split())


@pytest.fixture(params=["page", "terminal"])
def read(request):
    """The words of a result that was stored and read back, without the brackets that only the terminal has."""

    def read(result, view=View.ALL, rubric=RUBRIC):
        result = json_files.decode(json_files.encode(result), Result)
        if request.param == "terminal":
            text = " ".join(printed(result, rubric, view).split())
        elif view is View.ALL:
            text = words_of(instructor_page(result, {}, rubric, "index.html"))
        else:
            text = words_of(feedback_page(result, {}, rubric, view))
        return text.replace("(", "").replace(")", "")

    return read


def with_part(**parts):
    return scored(parts=details() | parts)


def test_equal_failures_differ_by_a_hundredth_and_the_report_says_why(read):
    text = read(with_part(public=suite("A", False, False, False)))
    assert (text.count("cost: 6.67 points"), text.count("cost: 6.66 points")) == (2, 1)
    assert text.count("equal ones may differ by 0.01") == 1
    assert "may differ" not in read(scored())


def test_gradescope_says_why_equal_failures_differ():
    report = results_json.graded(with_part(public=suite("A", False, False, False)), RUBRIC, (), "")
    assert [entry.max_score for entry in report.tests[:3]] == [6.67, 6.67, 6.66]
    assert "equal ones may differ by 0.01" in report.tests[2].output


def test_a_cost_too_small_to_show_is_not_called_nothing(read):
    rubric = dataclasses.replace(RUBRIC, suites=(dataclasses.replace(RUBRIC.suites[0], points=Fraction("0.01")),))
    result = scored(parts=details() | {"public": suite("A", False, False)}, rubric=rubric)
    assert "cost: less than 0.01 points" in read(result, rubric=rubric)


def test_style_gives_each_rules_cost_in_each_file_above_its_findings(read):
    faults = [("a.py", "names", "Vague."), ("b.py", "names", "Short."), ("b.py", "free", "Harmless.")]
    style = StyleDetails(
        share="7/10",
        findings=tuple(Finding(file=file, line=2, rule=rule, message=text) for file, rule, text in faults),
        losses=(StyleLoss(file="a.py", rule="names", share="1/5"), StyleLoss(file="b.py", rule="names", share="1/10")),
    )
    text = read(with_part(style=style)).replace("- ", "")
    assert "a.py: names cost: 1 point a.py, line 2: Vague. b.py: names cost: 0.5 points b.py, line 2: Short." in text
    assert "Harmless" in text.partition("not charged")[2]


def test_with_hints_withheld_a_student_still_has_counts_and_the_rule(read):
    text = read(with_part(student_tests=replace(own_tests(True, False, False, False), test_count=7)), View.RELEASE)
    assert "Your 7 tests caught 1 of 4 bugs. Your tests were scored." in text
    assert "Bugs that were not caught cost: 7.5 points Hints are withheld" in text
    assert "BUGS" not in text


def test_tests_that_were_not_scored_cost_the_whole_part_and_have_no_hints_to_withhold(read):
    own = StudentTestsDetails(rule=ScoringRule.OWN_CODE_FAILS, explanation="Your code fails one.", test_count=3)
    text = read(with_part(student_tests=own), View.PUBLIC)
    assert "Found 3 tests. No bugs were tried. Your code fails one. No tests could be scored cost: 10 points" in text
    assert "Hints" not in text


def test_a_hidden_suite_says_what_it_cost_and_no_more(read):
    text = read(scored(), View.RELEASE)
    assert "Hidden tests that did not pass cost: 10 points These tests are hidden" in text
    assert "SECRET" not in text and "of 3 tests" not in text


def test_gradescope_tells_nothing_about_the_bugs_before_the_grades_are_published():
    def at_once(*caught):
        report = results_json.graded(with_part(student_tests=own_tests(*caught)), RUBRIC, (), "")
        return [report.output, *(entry for entry in report.tests if entry.visibility == "visible")]

    assert at_once(True, True) == at_once(False, False, False)
    assert "withheld until the grades are published" in at_once(True)[-1].output


@pytest.mark.parametrize("view", list(View))
def test_a_result_without_a_grade_is_shown_even_if_the_rubric_has_since_lost_a_part(read, view):
    """A regrade that is stopped leaves such results behind."""
    result = scored(adjustment("excuse"), adjustment("set", 1, "student_tests"))
    assert "in place of the 5" in read(result, view, dataclasses.replace(RUBRIC, student_tests=None))


@pytest.mark.parametrize("view", list(View))
def test_a_mark_by_hand_shows_what_it_replaced(read, view):
    text = read(scored(adjustment("set", 12, "secret"), adjustment("set", 80, "total")), view)
    assert "Set by hand to 12, in place of the 5 that grading gave." in text
    assert "Total set by hand: appeal 80 in place of 57" in text


def test_a_mark_by_hand_that_replaced_nothing_says_so(read):
    text = read(scored(adjustment("set", 12, "secret"), adjustment("set", 80, "total"), parts={}))
    assert "Set by hand to 12. This part had not been graded." in text and "80 in place of no grade" in text


@pytest.mark.parametrize(
    ("rule", "hours", "extension", "words"),
    [
        ({}, -1, 0, "Submitted 2027-03-01 22:59 EST, due 2027-03-01 23:59 EST: on time."),
        ({}, 25, 0, "2 days late. Each day or part of a day costs 10% of the points earned, which makes 20%."),
        ({"percent_per_day": 40}, 60, 0, "costs 40% of the points earned, up to the cap of 100%."),
        ({}, 80, 0, "4 days late. Work that is more than 3 days late earns nothing."),
        ({"max_days": 0}, 1, 0, "1 day late. Late work earns nothing."),
        ({"percent_per_day": 0}, 1, 0, "1 day late. The late rule takes nothing off"),
        ({"grace_minutes": 90}, 1, 0, "on time. It came within the grace period of 90 minutes."),
        ({"grace_minutes": 15}, 1, 0, "after the grace period of 15 minutes, so the days count from the due time."),
        (
            {},
            1,
            20,
            "03-21 23:59 EDT: on time. An extension of 20 days moved the deadline from 2027-03-01",
        ),
    ],
)
def test_lateness_names_its_rule_and_its_zone(read, rule, hours, extension, words):
    rubric = dataclasses.replace(RUBRIC, deadline=dataclasses.replace(DEADLINE, **rule))
    extensions = [adjustment("extend", extension)] if extension else []
    result = scored(*extensions, rubric=rubric, submitted_at=DEADLINE.due + timedelta(hours=hours))
    assert words in read(result, View.PUBLIC, rubric)


@pytest.mark.parametrize(("zone", "name"), [("America/Sao_Paulo", "UTC-03:00"), ("Asia/Kathmandu", "UTC+05:45")])
def test_a_zone_without_an_abbreviation_is_given_by_its_offset(zone, name):
    assert format_time(datetime(2027, 3, 1, 9, tzinfo=ZoneInfo(zone))) == f"2027-03-01 09:00 {name}"


@pytest.mark.parametrize(
    ("cause", "to_instructor", "to_student"),
    [
        (Cause.INTAKE, "harness grade FOLDER --mend STUDENT", "harness check --zip"),
        (Cause.GRADING, "harness adjust STUDENT --set style=POINTS --reason", "look for slow code"),
        (Cause.FAULT, "retries this student", "not yours"),
        (Cause.OUTDATED, "the stored files are graded", "you need do nothing"),
    ],
)
def test_a_hold_tells_each_reader_what_to_do(read, cause, to_instructor, to_student):
    parts = {name: found for name, found in details().items() if name != "style"}
    result = scored(parts=parts, hold=Hold(cause=cause, reason="Stuck."))
    assert to_instructor in read(result) and to_student not in read(result)
    for text in (read(result, View.PUBLIC), words_of(feedback_page(result, {}, RUBRIC, View.ALL))):
        assert to_student in text and "not a zero" in text and to_instructor not in text
