"""results.json. Each entry names its visibility and its formats, since the defaults would show it, and as HTML."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.gradescope.metadata import ExtraData
from harness.records import Verdict
from harness.reports.terminal.failure import print_failure
from harness.reports.terminal.one_grade import print_total
from harness.reports.terminal.one_part import print_bugs, print_own_tests, print_part
from harness.reports.terminal.printer import Terminal, printed
from harness.results.costs import FailedTest, part_costs, worth_of_tests
from harness.results.deadlines import in_utc
from harness.results.details import CheckedTest, ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.late_wording import describe_lateness
from harness.results.model import Part, Result, Status
from harness.results.part_wording import UNEVEN_COSTS, describe_cost
from harness.results.rounding import apportion, rounded
from harness.results.sum_lines import sum_lines
from harness.results.tokens import NOTHING_SPENT, Spend
from harness.results.views import visible
from harness.results.wording import PART_TITLES, count, points
from harness.text import printable

_NOW = "visible"
_LATER = "after_published"
_STATUSES = {True: "passed", False: "failed", None: None}
_TITLES = PART_TITLES | {"student_tests": "Your tests"}
_NOT_A_GRADE = "NOT GRADED. This upload has no grade yet, and any 0 shown for it is not a score."
_FOR_STAFF = (
    "Next: fix the cause and rerun the autograder, or have the student upload again. "
    "To mark it by hand, export the submissions and use `harness grade` and `harness adjust`."
)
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

    score: float  # The entries add up to it.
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
    return replace(entry, score=float(rounded(earned, possible)), max_score=float(rounded(possible)))


def _test_entry(part: str, test: CheckedTest, visibility: str, cost: str = "") -> GradescopeTest:
    failure = printed(lambda terminal: print_failure(terminal, test.failure, indent=0))
    output = "\n".join(filter(None, [printable(test.title), failure, cost]))
    return _entry(f"{_TITLES[part]}: {test.name}", visibility, output, test.verdict is Verdict.PASSED)


def _failed_entry(part: str, failed: FailedTest, visibility: str, is_uneven: bool) -> GradescopeTest:
    assert failed.cost is not None
    cost = f"({describe_cost(failed.cost)})"
    if is_uneven:
        cost += f" {UNEVEN_COSTS}"
    return _scored(_test_entry(part, failed.test, visibility, cost), Fraction(0), failed.cost.shown)


def _suite_entries(name: str, part: Part, visibility: str, rubric: Rubric) -> Iterator[GradescopeTest]:
    """An entry for each test. Those that passed share the part's points as shown, and the others what it lost."""
    details = part.details
    costs = part_costs(part, rubric)
    assert isinstance(details, SuiteDetails) and costs.graded is not None
    earnings = iter(apportion(worth_of_tests(details.passed_tests, details, part.possible), costs.graded))
    failures = iter(costs.failed)
    is_uneven = costs.is_uneven
    for test in details.counted_tests:
        if test.verdict is Verdict.PASSED:
            earned = next(earnings)
            yield _scored(_test_entry(name, test, visibility), earned, earned)
        else:
            yield _failed_entry(name, next(failures), visibility, is_uneven)


def _part_entries(name: str, part: Part, visibility: str, rubric: Rubric) -> Iterator[GradescopeTest]:
    if part.details is None or part.earned is None:
        return
    if isinstance(part.details, SuiteDetails) and part.details.counted_tests:
        yield from _suite_entries(name, part, visibility, rubric)
    else:
        output = printed(lambda terminal: print_part(terminal, part, rubric))
        yield _scored(_entry(_TITLES[name], visibility, output), part.earned, part.possible)


def _own_tests_entry(details: StudentTestsDetails) -> GradescopeTest:
    """It has no points and no count of the bugs caught, which each upload would otherwise give for free."""

    def write(terminal: Terminal) -> None:
        terminal.say(f"Found {count(details.test_count, 'test')}.", indent=2)
        print_own_tests(terminal, details)
        for function in details.functions:
            print_bugs(terminal, function)
        if details.rule is ScoringRule.SCORED:
            withheld = "The points" if details.functions else "The hints and the points"
            terminal.say(f"{withheld} are withheld until the grades are published.", indent=2)

    passed = details.rule is ScoringRule.SCORED and not details.failing
    return _entry(f"{_TITLES['student_tests']}, on your own code", _NOW, printed(write), passed)


def _entries_shown_now(result: Result, rubric: Rubric) -> Iterator[GradescopeTest]:
    """What the student sees at once."""
    for name, part in visible(result, View.PUBLIC, rubric).parts.items():
        if isinstance(part.details, StudentTestsDetails):
            yield _own_tests_entry(part.details)
        else:
            yield from _part_entries(name, part, _NOW, rubric)


def _entries_shown_later(result: Result, rubric: Rubric) -> list[GradescopeTest]:
    shown = visible(result, View.PUBLIC, rubric).parts
    hidden = [name for name, part in shown.items() if part.details is None or name == "student_tests"]
    entries = [entry for name in hidden for entry in _part_entries(name, result.parts[name], _LATER, rubric)]
    changes = [line.amount for line in sum_lines(result) if not line.is_subtotal]
    if changes:
        output = printed(lambda terminal: print_total(terminal, result))
        visibility = _LATER if hidden else _NOW  # A penalty is a share of the total, and so would give the total away.
        if result.steps[1:]:
            entry = _entry("Penalties", visibility, output, passed=False)
        else:
            entry = _entry("Rounding", visibility, output, passed=True)
        entries.append(_scored(entry, sum(changes, Fraction(0)), Fraction(0)))
    return entries


def _remarks(result: Result, rubric: Rubric) -> list[str]:
    remarks = ["\n".join(f"Note: {printable(note)}" for note in result.notes)]
    late = result.lateness
    if late and in_utc(late.submitted_at) > in_utc(late.due):
        remarks.append(describe_lateness(result, rubric.deadline))
    if result.uses_banned and rubric.style and rubric.style.banned_penalty:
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
            _entry("NOT GRADED: the cause, for staff", "hidden", _paragraphs(staff, _FOR_STAFF), passed=False),
        ],
    )


def unfinished(result: Result, rubric: Rubric, spends: Sequence[Spend] | None, reason: str, for_staff: str) -> Report:
    """Not graded, but with the public parts that were finished, which may show the student what to fix."""
    report = not_graded(spends, reason, for_staff)
    finished = [replace(entry, score=None, max_score=None) for entry in _entries_shown_now(result, rubric)]
    return replace(report, tests=[*report.tests, *finished])


def _extra_data(status: Status, spends: Sequence[Spend] | None) -> ExtraData:
    return ExtraData(status=status, spends=None if spends is None else tuple(spends))
