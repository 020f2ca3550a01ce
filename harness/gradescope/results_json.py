"""results.json. Each entry names its visibility and its formats, since the defaults would show it, and as HTML."""

import io
import textwrap
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.gradescope.metadata import ExtraData
from harness.records import Verdict
from harness.reports.terminal.one_grade import print_details, print_failure, print_total
from harness.reports.terminal.printer import Terminal
from harness.results.details import CheckedTest, ScoringRule, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.model import Part, Result, Status
from harness.results.tokens import NOTHING_SPENT, Spend
from harness.results.views import visible
from harness.results.wording import PART_TITLES, describe_lateness, points
from harness.text import printable

_NOW = "visible"
_LATER = "after_published"
_STATUSES = {True: "passed", False: "failed", None: None}
_NO_WRAPPING = 100_000
_TITLES = PART_TITLES | {"student_tests": "Your tests"}
_NOT_A_GRADE = "NOT GRADED. This upload has no grade yet, and any 0 shown for it is not a score."
_UNFINISHED = (
    "The autograder did not finish. Either it has a fault, or your code needs far too much time or memory: "
    "`harness check` will show if it does. Upload again, and tell your instructor if this message comes back."
)


class GradescopeTest(Struct, kw_only=True, omit_defaults=True):
    """One entry of results.json: a test, a whole part, or a notice."""

    name: str
    visibility: str
    output: str
    name_format: str
    output_format: str
    status: str | None = None
    score: float | None = None
    max_score: float | None = None


class Report(Struct, kw_only=True):
    """The whole of results.json."""

    score: float  # It overrides the sum of the entries, each of which is rounded.
    output: str
    output_format: str = "text"
    test_output_format: str = "text"
    test_name_format: str = "text"
    visibility: str = _NOW
    stdout_visibility: str = "hidden"  # The log may name hidden tests.
    extra_data: ExtraData
    tests: list[GradescopeTest]


def encode(report: Report) -> bytes:
    return msgspec.json.format(msgspec.json.encode(report), indent=1) + b"\n"


def _printed(write: Callable[[Terminal], object]) -> str:
    """What would be printed, so with control characters spelled out and long values cut."""
    terminal = Terminal()
    console = terminal.console
    console.file = io.StringIO()
    console.width = _NO_WRAPPING
    console.record = True
    write(terminal)
    return textwrap.dedent(console.export_text()).strip("\n")


def _paragraphs(*paragraphs: str) -> str:
    text = "\n\n".join(filter(None, paragraphs))
    return "\n".join(map(printable, text.split("\n")))


def _entry(name: str, visibility: str, output: str, passed: bool | None = None) -> GradescopeTest:
    status = _STATUSES[passed]
    return GradescopeTest(
        name=printable(name),
        visibility=visibility,
        output=output,
        name_format="text",
        output_format="text",
        status=status,
    )


def _scored(entry: GradescopeTest, earned: Fraction, possible: Fraction) -> GradescopeTest:
    return replace(entry, score=round(float(earned), 4), max_score=round(float(possible), 4))


def _test_entry(part: str, test: CheckedTest, visibility: str) -> GradescopeTest:
    output = "\n".join(filter(None, [printable(test.title), _printed(lambda terminal: print_failure(terminal, test))]))
    return _entry(f"{_TITLES[part]}: {test.name}", visibility, output, test.verdict is Verdict.PASSED)


def _part_entries(name: str, part: Part, visibility: str, rubric: Rubric) -> Iterator[GradescopeTest]:
    details = part.details
    if details is None or part.earned is None:
        return
    if isinstance(details, SuiteDetails) and (tests := details.counted_tests):
        unit = part.possible / sum(Fraction(test.weight) for test in tests)
        for test in tests:
            worth = unit * Fraction(test.weight)
            earned = worth if test.verdict is Verdict.PASSED else Fraction(0)
            yield _scored(_test_entry(name, test, visibility), earned, worth)
    else:
        output = _printed(lambda terminal: print_details(terminal, details, rubric.student_tests))
        yield _scored(_entry(_TITLES[name], visibility, output), part.earned, part.possible)


def _entries_shown_now(result: Result, rubric: Rubric) -> Iterator[GradescopeTest]:
    """What the student sees at once."""
    for name, part in visible(result, View.PUBLIC, rubric).parts.items():
        if isinstance(details := part.details, StudentTestsDetails):
            # Its points tell how many bugs were missed, so they wait with the rest.
            output = _printed(lambda terminal: print_details(terminal, details))
            passed = details.rule is ScoringRule.SCORED and not details.failing
            yield _entry(f"{_TITLES[name]}, on your own code", _NOW, output, passed)
        else:
            yield from _part_entries(name, part, _NOW, rubric)


def _entries_shown_later(result: Result, rubric: Rubric) -> list[GradescopeTest]:
    shown = visible(result, View.PUBLIC, rubric).parts
    hidden = [name for name, part in shown.items() if part.details is None or name == "student_tests"]
    entries = [entry for name in hidden for entry in _part_entries(name, result.parts[name], _LATER, rubric)]
    penalties = result.steps[1:]
    if penalties:  # A penalty is a share of the total, and so would give the total away.
        output = _printed(lambda terminal: print_total(terminal, result))
        entry = _entry("Penalties", _LATER if hidden else _NOW, output, passed=False)
        entries.append(_scored(entry, sum((step.change for step in penalties), Fraction(0)), Fraction(0)))
    return entries


def _remarks(result: Result, rubric: Rubric) -> list[str]:
    remarks = ["\n".join(f"Note: {printable(note)}" for note in result.notes)]
    late = result.lateness
    if late and late.days:
        remark = describe_lateness(late)
        if late.percent:
            remark += f" That takes {points(late.percent)}% off your score."
        remarks.append(remark)
    style = result.parts.get("style", Part()).details
    has_banned = isinstance(style, StyleDetails) and any(finding.banned for finding in style.findings)
    if has_banned and rubric.style and rubric.style.banned_penalty:
        remarks.append(f"A banned construct takes {points(rubric.style.banned_penalty)} off your total. See Style.")
    return remarks


def graded(result: Result, rubric: Rubric, spends: Sequence[Spend] | None, about_tokens: str) -> Report:
    later = _entries_shown_later(result, rubric)
    waiting = any(entry.visibility == _LATER for entry in later)
    rest = "The other results, and your total, appear when the grades are published." if waiting else ""
    return Report(
        score=float(points(result.total, result.possible)),
        output=_paragraphs(about_tokens, *_remarks(result, rubric), rest),
        extra_data=_extra_data(Status.GRADED, spends),
        tests=[*_entries_shown_now(result, rubric), *later],
    )


def not_graded(spends: Sequence[Spend] | None, reason: str = _UNFINISHED, for_staff: str = "") -> Report:
    """Gradescope insists on a score. An entry that is not yet visible keeps that 0 from the student."""
    staff = for_staff or "The autograder's output has the cause."
    return Report(
        score=0,
        output=_paragraphs(_NOT_A_GRADE, reason, NOTHING_SPENT),
        extra_data=_extra_data(Status.HELD, spends),
        tests=[
            _entry("NOT GRADED", _NOW, _paragraphs(reason), passed=False),
            _entry("NOT GRADED: the instructor must look at this upload", _LATER, _NOT_A_GRADE, passed=False),
            _entry("NOT GRADED: the cause, for staff", "hidden", _paragraphs(staff), passed=False),
        ],
    )


def unfinished(result: Result, rubric: Rubric, spends: Sequence[Spend] | None, reason: str, for_staff: str) -> Report:
    """Not graded, but with the public parts that were finished, which may show the student what to fix."""
    report = not_graded(spends, reason, for_staff)
    finished = [replace(entry, score=None, max_score=None) for entry in _entries_shown_now(result, rubric)]
    return replace(report, tests=[*report.tests, *finished])


def _extra_data(status: Status, spends: Sequence[Spend] | None) -> ExtraData:
    return ExtraData(status=status, spends=None if spends is None else tuple(spends))
