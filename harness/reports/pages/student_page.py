"""One student's page: for the instructor in the results folder, or to hand back."""

import functools
from collections.abc import Iterable

from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.files import Files
from harness.records import Failure, Verdict
from harness.reports.pages.listing import line_anchor, list_file
from harness.reports.pages.rendering import render
from harness.results.costs import FailedTest, findings_without_cost, part_costs
from harness.results.details import CheckedTest
from harness.results.late_wording import describe_lateness
from harness.results.marking_wording import comments_in_order, is_on_earlier_files
from harness.results.model import Result
from harness.results.next_steps import next_step_for_instructor, next_step_for_student
from harness.results.sum_lines import sum_lines
from harness.results.views import visible


def instructor_page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    """Everything about one student, with a link to `class_report`."""
    return _page(result, files, rubric, class_report)


def feedback_page(result: Result, files: Files, rubric: Rubric, view: View) -> bytes:
    """A page that stands alone and holds nothing more hidden than `view`."""
    return _page(visible(result, view, rubric), files, rubric, class_report="")


def _page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    comments = comments_in_order(result)
    listings = {}
    for number, name in enumerate(submitted_first(files, rubric)):
        findings = [finding for finding in result.style_findings if finding.file == name]
        on_this_file = [comment for comment in comments if comment.file == name]
        on_this_version = [comment for comment in on_this_file if not is_on_earlier_files(comment, result)]
        listings[name] = list_file(f"file{number}", name, files[name], findings, on_this_version)
    warnings = result.attention
    next_step = next_step_for_instructor(result)
    if not class_report:  # Flags tell the instructor what to do, so no view hands them back.
        warnings = replace(result, flags=()).attention
        next_step = next_step_for_student(result)
    return render(
        "student.html",
        result=result,
        assignment=rubric.name,
        class_report=class_report,
        warnings=warnings,
        listings=list(listings.values()),
        anchor=functools.partial(line_anchor, listings),
        next_step=next_step,
        comments=comments,
        costs={name: part_costs(part, rubric) for name, part in result.parts.items()},
        sum_lines=sum_lines(result),
        lateness=describe_lateness(result, rubric.deadline),
        findings_without_cost=findings_without_cost,
        without_cost=without_cost,
        alike=alike,
    )


def submitted_first(files: Files, rubric: Rubric) -> list[str]:
    return sorted(files, key=lambda name: (not name.startswith(rubric.submitted), name))


def without_cost(tests: Iterable[CheckedTest]) -> list[FailedTest]:
    return [FailedTest(test) for test in tests]


def alike(tests: Iterable[FailedTest]) -> list[list[FailedTest]]:
    """The tests in groups that failed in the same words. After a syntax error, those need saying only once."""
    groups: dict[tuple[Verdict, Failure | None], list[FailedTest]] = {}
    for failed in tests:
        groups.setdefault((failed.test.verdict, failed.test.failure), []).append(failed)
    return list(groups.values())
