"""From details to points, and from points to a total. Pure and exact; `wording.points` rounds for display."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric
from harness.records import Verdict
from harness.results import deadlines
from harness.results.bug_score import share_caught
from harness.results.details import CheckedTest, Details, Finding, StyleDetails, SuiteDetails
from harness.results.model import TOTAL, Action, Adjustment, Concern, Flag, Lateness, Part, Result, Status, Step
from harness.results.wording import count, points

_ZERO = Fraction(0)
_MOST_IN_A_FLAG = 10


def share(details: Details, rubric: Rubric) -> Fraction:
    """How much of its part's points the details earn, from 0 to 1."""
    if isinstance(details, SuiteDetails):
        whole = _weight(details.tests)
        # With every test dropped there is nothing left to fail.
        return _weight(t for t in details.tests if t.verdict is Verdict.PASSED) / whole if whole else Fraction(1)
    if isinstance(details, StyleDetails):
        return Fraction(details.share)
    assert rubric.student_tests is not None
    return share_caught(details, rubric.student_tests.written_weight)


def _weight(tests: Iterable[CheckedTest]) -> Fraction:
    return sum((Fraction(weight) * times for weight, times in Counter(t.weight for t in tests).items()), _ZERO)


def score_parts(details: Mapping[str, Details], rubric: Rubric) -> dict[str, Part]:
    """Every part of the rubric, with points for those that have details."""
    return {
        name: Part(earned=possible * share(details[name], rubric), possible=possible, details=details[name])
        if name in details
        else Part(possible=possible)
        for name, possible in rubric.points.items()
    }


def details_of(result: Result) -> dict[str, Details]:
    return {name: part.details for name, part in result.parts.items() if part.details is not None}


def score(
    result: Result, details: Mapping[str, Details], rubric: Rubric, adjustments: Sequence[Adjustment] = ()
) -> Result:
    """Work out the parts, the status, the total and the flags. `result` says who submitted, when, and any hold.

    Without a store: `score(Result(student="ada"), outcome.details, rubric)`.
    """
    in_force = tuple(a for a in adjustments if a.student == result.student and not a.withdrawn)
    parts = score_parts(details, rubric)
    for adjustment in _of(in_force, Action.SET):
        if adjustment.part in parts:
            parts[adjustment.part] = replace(parts[adjustment.part], earned=adjustment.amount, by_hand=True)
    result = replace(result, parts=parts, possible=sum(rubric.points.values(), _ZERO), adjustments=in_force)
    result = replace(result, status=_status(result), lateness=_lateness(result, rubric))
    steps = _steps(result, rubric) if result.status is Status.GRADED else ()
    return replace(result, steps=steps, total=steps[-1].total if steps else None, flags=_flags(result, rubric))


def extension_days(adjustments: Iterable[Adjustment]) -> Fraction:
    return sum((adjustment.amount for adjustment in _of(adjustments, Action.EXTEND)), _ZERO)


def _of(adjustments: Iterable[Adjustment], action: Action) -> list[Adjustment]:
    return [adjustment for adjustment in adjustments if adjustment.action is action]


def _status(result: Result) -> Status:
    if _of(result.adjustments, Action.EXCUSE):
        return Status.EXCUSED
    total_is_set = any(adjustment.part == TOTAL for adjustment in result.adjustments)
    if total_is_set or all(part.earned is not None for part in result.parts.values()):
        return Status.GRADED
    return Status.HELD if result.submitted else Status.MISSING


def _lateness(result: Result, rubric: Rubric) -> Lateness | None:
    if rubric.deadline is None or result.submitted_at is None:
        return None
    return deadlines.lateness(rubric.deadline, result.submitted_at, extension_days(result.adjustments))


def _steps(result: Result, rubric: Rubric) -> tuple[Step, ...]:
    earned = sum((part.earned or _ZERO for part in result.parts.values()), _ZERO)
    steps = [Step(label="Sum of the parts", change=earned, total=earned)]

    def step(label: str, change: Fraction) -> None:
        steps.append(Step(label=label, change=change, total=steps[-1].total + change))

    if rubric.style and rubric.style.banned_penalty and _banned(result):
        step("Penalty for a banned construct", -min(rubric.style.banned_penalty, earned))
    if (late := result.lateness) and late.percent:
        step(f"{count(late.days, 'day')} late: {points(late.percent)}% off", -steps[-1].total * late.percent / 100)
    for adjustment in result.adjustments:
        if adjustment.action is Action.ADD:
            step(f"{'Penalty' if adjustment.amount < 0 else 'Bonus'}: {adjustment.reason}", adjustment.amount)
        elif adjustment.part == TOTAL:
            step(f"Total set by hand: {adjustment.reason}", adjustment.amount - steps[-1].total)
    if steps[-1].total < 0:
        step("A total is never below 0", -steps[-1].total)
    return tuple(steps)


def _banned(result: Result) -> list[Finding]:
    style = result.parts.get("style", Part()).details
    return [finding for finding in style.findings if finding.banned] if isinstance(style, StyleDetails) else []


def _flags(result: Result, rubric: Rubric) -> tuple[Flag, ...]:
    if result.status is Status.EXCUSED:
        return ()
    messages = {}
    if banned := _banned(result):
        more = f" ({len(banned) - 1} more)" if banned[1:] else ""
        messages[Concern.BANNED] = (
            f"Banned construct in {banned[0].file}, line {banned[0].line}: {banned[0].message}{more}"
        )
    if result.marked_late and result.lateness is None:
        messages[Concern.LATE] = (
            "Marked late by the LMS, with no time, so no late penalty was applied. "
            "Give the time in the roster, or use `harness adjust --add`."
            if rubric.deadline
            else "Marked late by the LMS. The rubric has no deadline, so no late penalty was applied."
        )
    if result.graded_with.mend_outdated:
        messages[Concern.OUTDATED_MEND] = (
            "A newer submission arrived after the mended copy was made, and the copy is still what is graded. "
            "Use `harness grade --unmend`, or mend it again."
        )
    suites = [part.details for part in result.parts.values() if isinstance(part.details, SuiteDetails)]
    if doubts := [doubt for details in suites for doubt in details.doubts]:
        messages[Concern.DOUBT] = f"Plain pytest might pass what failed here; --cross-check tells. {_some(doubts)}"
    if differences := [line for details in suites for line in details.cross_check or ()]:
        messages[Concern.CROSS_CHECK] = f"Cross-check: {_some(differences)}"
    return tuple(Flag(concern=concern, message=message) for concern, message in messages.items())


def _some(sentences: Sequence[str]) -> str:
    more = len(sentences) - _MOST_IN_A_FLAG
    rest = f"; and {more} more, in result.json" if more > 0 else ""
    return f"{'; '.join(sentences[:_MOST_IN_A_FLAG])}{rest}."
