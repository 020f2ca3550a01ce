"""Every report's costs, as they are shown, add up to its total."""

from fractions import Fraction

import pytest
from helpers import shown_points
from helpers.generated_results import generated_result
from helpers.page_fixtures import RUBRIC, checked
from helpers.support import ROOT

from harness.checking.report import print_parts
from harness.gradescope import results_json
from harness.records import Failure
from harness.reports.terminal.printer import Terminal
from harness.results import json_files
from harness.results.details import SuiteDetails
from harness.results.model import Result
from harness.results.wording import points

SEEDS = range(50)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_pages_and_the_terminal_add_up_in_every_view(seed):
    result, rubric = generated_result(seed)
    if seed % 2:  # Stored points are floats.
        result = json_files.decode(json_files.encode(result), Result)
    shown_points.check_every_report(result, rubric)


def test_results_that_an_earlier_release_stored_add_up():
    shown_points.check_results_folder(ROOT / "tests/released/d67c27a/results")


@pytest.mark.parametrize("seed", SEEDS)
def test_gradescope_entries_add_up(seed):
    result, rubric = generated_result(seed, by_hand=False)
    report = results_json.graded(result, rubric, (), "")
    scored = [entry for entry in report.tests if entry.score is not None]
    assert sum(Fraction(str(entry.score)) for entry in scored) == Fraction(str(report.score))
    assert sum(Fraction(str(entry.max_score)) for entry in scored) == sum(
        Fraction(points(worth)) for worth in rubric.points.values()
    )
    for entry in scored:
        if entry.max_score:
            lost = Fraction(str(entry.max_score)) - Fraction(str(entry.score))
            assert sum(shown_points.costs_in(entry.output)) == lost, entry


def test_harness_check_adds_up_although_it_joins_and_cuts_its_lists(capsys):
    raised = Failure(call="f()", actual="raised KeyError", where="a.py, line 3")
    failures = [*[raised] * 15, *[Failure(actual="raised NotImplementedError")] * 4, Failure(call="g()"), None]
    tests = tuple(checked(f"test_{number}", failure) for number, failure in enumerate(failures))
    print_parts(Terminal(), {"public": SuiteDetails(tests=tests)}, RUBRIC)
    out = capsys.readouterr().out
    assert "and 2 more" in out
    assert 20 - sum(shown_points.costs_in(out)) == Fraction("0.95")
