"""One student's page: for the instructor in the results folder, or to hand back."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape

from markupsafe import Markup
from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.files import Files
from harness.records import Failure, Verdict
from harness.reports.pages.escaping import readable, with_code
from harness.reports.pages.rendering import render
from harness.results.costs import FailedTest, findings_without_cost, part_costs
from harness.results.details import CheckedTest, Finding
from harness.results.late_wording import describe_lateness
from harness.results.model import Result
from harness.results.next_steps import next_step_for_instructor, next_step_for_student
from harness.results.sum_lines import sum_lines
from harness.results.views import visible
from harness.text import shorten

_MAX_LINES = 3000
_MAX_COLUMNS = 400
_MAX_LINE_DIGITS = 8  # A student can choose the text, and `int` refuses a very long number.


@dataclass(frozen=True)
class _Listing:
    """One submitted file, as the page shows it."""

    file: str
    anchor: str
    remark: str
    lines: Markup = field(default_factory=Markup)
    line_count: int = 0  # Of those shown.


def instructor_page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    """Everything about one student, with a link to `class_report`."""
    return _page(result, files, rubric, class_report)


def feedback_page(result: Result, files: Files, rubric: Rubric, view: View) -> bytes:
    """A page that stands alone and holds nothing more hidden than `view`."""
    return _page(visible(result, view, rubric), files, rubric, class_report="")


def _page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    listings = {}
    for number, name in enumerate(_submitted_first(files, rubric)):
        findings = [finding for finding in result.style_findings if finding.file == name]
        listings[name] = _listing(f"file{number}", name, files[name], findings)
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
        anchor=functools.partial(_line_anchor, listings),
        next_step=next_step,
        costs={name: part_costs(part, rubric) for name, part in result.parts.items()},
        sum_lines=sum_lines(result),
        lateness=describe_lateness(result, rubric.deadline),
        findings_without_cost=findings_without_cost,
        without_cost=_without_cost,
        alike=_alike,
    )


def _line_anchor(listings: dict[str, _Listing], place: str) -> str:
    """The id of the line that "deck.py, line 12" means, or nothing if the page does not show it."""
    file, _, line = place.rpartition(", line ")
    if file not in listings or not line.isdecimal() or len(line) > _MAX_LINE_DIGITS:
        return ""
    if not 1 <= int(line) <= listings[file].line_count:
        return ""
    return f"{listings[file].anchor}-{int(line)}"


def _submitted_first(files: Files, rubric: Rubric) -> list[str]:
    return sorted(files, key=lambda name: (not name.startswith(rubric.submitted), name))


def _listing(anchor: str, file: str, data: bytes, findings: Iterable[Finding]) -> _Listing:
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    if not text:
        return _Listing(file, anchor, remark="This file is empty.")
    if "\0" in text and not file.endswith(".py"):
        return _Listing(file, anchor, remark="This file is not text.")
    # Not splitlines(): Python does not count a form feed as the end of a line, and the findings' numbers are Python's.
    lines = text.removesuffix("\n").split("\n")
    remark = ""
    if len(lines) > _MAX_LINES:
        remark = f"Only the first {_MAX_LINES} of {len(lines)} lines are shown."
    shown = lines[:_MAX_LINES]
    return _Listing(file, anchor, remark, _lines(anchor, shown, findings), len(shown))


def _lines(anchor: str, lines: Sequence[str], findings: Iterable[Finding]) -> Markup:
    """Each line with its findings. This is most of a page, and a template's loop takes several times as long."""
    beside: dict[int, str] = {}
    for finding in findings:
        beside[finding.line] = beside.get(finding.line, "") + _finding_html(finding)
    text = "\n".join(shorten(line, _MAX_COLUMNS) for line in lines)
    rows = []
    for number, code in enumerate(escape(readable(text)).split("\n"), start=1):
        rows.append(f'<div id="{anchor}-{number}"><code>{code}</code>{beside.get(number, "")}</div>\n')
    return Markup("".join(rows))


def _finding_html(finding: Finding) -> str:
    message = with_code(finding.message)
    if finding.banned:
        return f'<p><span class="tag bad">banned</span> {message}</p>'
    return f"<p>{message}</p>"


def _without_cost(tests: Iterable[CheckedTest]) -> list[FailedTest]:
    return [FailedTest(test) for test in tests]


def _alike(tests: Iterable[FailedTest]) -> list[list[FailedTest]]:
    """The tests in groups that failed in the same words. After a syntax error, those need saying only once."""
    groups: dict[tuple[Verdict, Failure | None], list[FailedTest]] = {}
    for failed in tests:
        groups.setdefault((failed.test.verdict, failed.test.failure), []).append(failed)
    return list(groups.values())
