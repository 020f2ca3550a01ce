"""From details to points, and from points to a total. Pure and exact; rounding.py rounds for display."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric, StudentTestsRule
from harness.results import deadlines
from harness.results.bug_score import share_caught
from harness.results.details import Details, StyleDetails, SuiteDetails, total_weight
from harness.results.flags import flags_for
from harness.results.model import TOTAL, Action, Adjustment, Lateness, Part, Result, Status, Step
from harness.results.wording import bonus_or_penalty, count, points

TOTAL_SET_BY_HAND = "Total set by hand"  # How the label of such a step begins.
_ZERO = Fraction(0)


def share(details: Details, rubric: Rubric) -> Fraction:
    """How much of its part's points the details earn, from 0 to 1."""
    if isinstance(details, SuiteDetails):
        return _share_passed(details)
    if isinstance(details, StyleDetails):
        return Fraction(details.share)
    return share_caught(details, written_weight(rubric))


def written_weight(rubric: Rubric) -> Fraction:
    """After a regrade that was stopped, a result may have student's tests although the rubric no longer does."""
    rule = rubric.student_tests or StudentTestsRule(_ZERO)
    return rule.written_weight


def _share_passed(details: SuiteDetails) -> Fraction:
    whole = details.weight
    if not whole:  # With every test dropped there is nothing left to fail.
        return Fraction(1)
    return total_weight(details.passed_tests) / whole


def graded_points(part: Part, rubric: Rubric) -> Fraction | None:
    """What grading gave a part, even if a mark by hand has replaced that. None if it was not graded."""
    if not part.by_hand:
        return part.earned
    if part.details is None:
        return None
    return part.possible * share(part.details, rubric)


def score_parts(details: Mapping[str, Details], rubric: Rubric) -> dict[str, Part]:
    """Every part of the rubric, with points for those that have details."""
    parts = {}
    for name, possible in rubric.points.items():
        if name in details:
            earned = possible * share(details[name], rubric)
            parts[name] = Part(earned=earned, possible=possible, details=details[name])
        else:
            parts[name] = Part(possible=possible)
    return parts


def details_of(result: Result) -> dict[str, Details]:
    """The details of each part that has any, as `score` takes them."""
    return {name: part.details for name, part in result.parts.items() if part.details is not None}


def score(
    result: Result, details: Mapping[str, Details], rubric: Rubric, adjustments: Sequence[Adjustment] = ()
) -> Result:
    """Work out the parts, the status, the total and the flags. `result` says who submitted, when, and any hold.

    Without a store: `score(Result(student="ada"), outcome.details, rubric)`.
    """
    in_force = adjustments_in_force(adjustments, result.student)
    parts = score_parts(details, rubric)
    for adjustment in _with_action(in_force, Action.SET):
        if adjustment.part in parts:
            part = parts[adjustment.part]
            parts[adjustment.part] = replace(part, earned=adjustment.amount, by_hand=True)
    result = replace(result, parts=parts, possible=rubric.total_points, adjustments=in_force)
    result = replace(result, status=_status(result), lateness=_lateness(result, rubric))
    result = replace(result, flags=flags_for(result, rubric))
    if result.status is not Status.GRADED:
        return replace(result, steps=(), total=None)
    steps = _steps(result, rubric)
    return replace(result, steps=steps, total=steps[-1].total)


def adjustments_in_force(adjustments: Iterable[Adjustment], student: str) -> tuple[Adjustment, ...]:
    """This student's adjustments that have not been withdrawn."""
    own = [adjustment for adjustment in adjustments if adjustment.student == student]
    return tuple(adjustment for adjustment in own if not adjustment.withdrawn)


def _with_action(adjustments: Iterable[Adjustment], action: Action) -> list[Adjustment]:
    return [adjustment for adjustment in adjustments if adjustment.action is action]


def _status(result: Result) -> Status:
    if _with_action(result.adjustments, Action.EXCUSE):
        return Status.EXCUSED
    if result.has_total_by_hand or all(part.earned is not None for part in result.parts.values()):
        return Status.GRADED
    if result.submitted:
        return Status.HELD
    return Status.MISSING


def _lateness(result: Result, rubric: Rubric) -> Lateness | None:
    if rubric.deadline is None or result.submitted_at is None:
        return None
    extension = deadlines.extension_days(result.adjustments)
    return deadlines.lateness(rubric.deadline, result.submitted_at, extension)


def _steps(result: Result, rubric: Rubric) -> tuple[Step, ...]:
    """The sum that leads to the total: the parts, a ban's penalty, lateness, then adjustments."""
    earned = sum((part.earned or _ZERO for part in result.parts.values()), _ZERO)
    steps = [Step(label="Sum of the parts", change=earned, total=earned)]

    def so_far() -> Fraction:
        return steps[-1].total

    def add_step(label: str, change: Fraction) -> None:
        steps.append(Step(label=label, change=change, total=so_far() + change))

    uses_banned = any(finding.banned for finding in result.style_findings)
    if uses_banned and rubric.style and rubric.style.banned_penalty:
        penalty = min(rubric.style.banned_penalty, earned)
        add_step("Penalty for a banned construct", -penalty)
    late = result.lateness
    if late and late.percent:
        label = f"{count(late.days, 'day')} late: {points(late.percent)}% off"
        add_step(label, -so_far() * late.percent / 100)
    for adjustment in result.adjustments:
        if adjustment.action is Action.ADD:
            kind = bonus_or_penalty(adjustment.amount).capitalize()
            add_step(f"{kind}: {adjustment.reason}", adjustment.amount)
        elif adjustment.part == TOTAL:
            add_step(f"{TOTAL_SET_BY_HAND}: {adjustment.reason}", adjustment.amount - so_far())
    if so_far() < 0:
        add_step("A total is never below 0", -so_far())
    return tuple(steps)
