"""One student's page: for the instructor in the results folder, or to hand back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

from markupsafe import Markup
from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.files import Files
from harness.records import Failure, Verdict
from harness.reports.pages.escaping import readable
from harness.reports.pages.frame import render
from harness.results.details import CheckedTest, Finding, FunctionBugs, StyleDetails, SuiteDetails
from harness.results.model import Part, Result
from harness.results.views import visible
from harness.text import shorten

_MAX_LINES = 3000
_MAX_COLUMNS = 400


@dataclass(frozen=True)
class _Listing:
    file: str
    anchor: str
    lines: Markup
    line_count: int  # Of those shown.
    remark: str


@dataclass(frozen=True)
class _Tally:
    passed: list[CheckedTest]
    failed: list[CheckedTest]
    dropped: list[CheckedTest]


def instructor_page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    """Everything about one student, with a link to `class_report`."""
    return _page(result, files, rubric, class_report)


def feedback_page(result: Result, files: Files, rubric: Rubric, view: View) -> bytes:
    """A page that stands alone and holds nothing more hidden than `view`."""
    return _page(visible(result, view, rubric), files, rubric, class_report="")


def _page(result: Result, files: Files, rubric: Rubric, class_report: str) -> bytes:
    style = result.parts.get("style", Part()).details
    findings = style.findings if isinstance(style, StyleDetails) else ()
    listings = [_listing(number, name, files[name], findings) for number, name in enumerate(_in_order(files, rubric))]
    by_file = {listing.file: listing for listing in listings}

    def anchor(place: str) -> str:
        """The id of the line that "deck.py, line 12" means, if the page shows it."""
        file, _, line = place.rpartition(", line ")
        shown = file in by_file and line.isdecimal() and len(line) < 9 and 1 <= int(line) <= by_file[file].line_count
        return f"{by_file[file].anchor}-{int(line)}" if shown else ""

    return render(
        "student.html",
        result=result,
        assignment=rubric.name,
        class_report=class_report,
        # Flags tell the instructor what to do, so no view hands them back.
        warnings=result.attention if class_report else replace(result, flags=()).attention,
        listings=listings,
        anchor=anchor,
        tally=_tally,
        alike=_alike,
        missed=_missed,
    )


def _in_order(files: Files, rubric: Rubric) -> list[str]:
    return sorted(files, key=lambda name: (not name.startswith(rubric.submitted), name))


def _listing(number: int, file: str, data: bytes, findings: Iterable[Finding]) -> _Listing:
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    # Not splitlines(): Python does not count a form feed as the end of a line, and the findings' numbers are Python's.
    lines = text.removesuffix("\n").split("\n")
    remark = f"Only the first {_MAX_LINES} of {len(lines)} lines are shown." if len(lines) > _MAX_LINES else ""
    if not text or ("\0" in text and not file.endswith(".py")):
        lines, remark = [], "This file is not text." if text else "This file is empty."
    lines = lines[:_MAX_LINES]
    markup = _lines(f"file{number}", lines, [finding for finding in findings if finding.file == file])
    return _Listing(file, f"file{number}", markup, len(lines), remark)


def _lines(anchor: str, lines: Sequence[str], findings: Iterable[Finding]) -> Markup:
    """Each line with its findings. This is most of a page, and a template's loop takes several times as long."""
    beside: dict[int, str] = {}
    for finding in findings:
        tag = '<span class="tag bad">banned</span> ' if finding.banned else ""
        beside[finding.line] = f"{beside.get(finding.line, '')}<p>{tag}{escape(readable(finding.message))}</p>"
    text = escape(readable("\n".join(shorten(line, _MAX_COLUMNS) for line in lines)))
    rows = enumerate(text.split("\n") if lines else (), start=1)
    return Markup("".join(f'<div id="{anchor}-{n}"><code>{line}</code>{beside.get(n, "")}</div>\n' for n, line in rows))


def _tally(details: SuiteDetails) -> _Tally:
    tally = _Tally([], [], [])
    dropped = {weight for weight in {test.weight for test in details.tests} if not Fraction(weight)}
    for test in details.tests:
        if test.weight in dropped:
            tally.dropped.append(test)
        else:
            (tally.passed if test.verdict is Verdict.PASSED else tally.failed).append(test)
    return tally


def _alike(tests: Iterable[CheckedTest]) -> list[list[CheckedTest]]:
    """A syntax error fails every test in the same words, which need saying only once."""
    groups: dict[tuple[Verdict, Failure | None], list[CheckedTest]] = {}
    for test in tests:
        groups.setdefault((test.verdict, test.failure), []).append(test)
    return list(groups.values())


def _missed(function: FunctionBugs) -> Counter[str]:
    return Counter(bug.hint for bug in function.bugs if not bug.caught)
