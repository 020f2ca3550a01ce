"""From details to points, and from points to a total. Pure and exact; rounding.py rounds for display."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric, StudentTestsRule
from harness.results import deadlines, hand_scores
from harness.results.bug_score import share_caught
from harness.results.details import Details, StyleDetails, SuiteDetails, total_weight
from harness.results.dismissals import without_dismissed
from harness.results.flags import flags_for
from harness.results.marks import NO_MARKING, Marking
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


def points_before_deductions(part: Part, rubric: Rubric) -> Fraction | None:
    """What grading or the marks give a part, without the markers' comments. None if it has neither."""
    if part.items:
        return hand_scores.points_given(part.items)
    if part.details is None:
        return None
    return part.possible * share(part.details, rubric)


def graded_points(part: Part, rubric: Rubric) -> Fraction | None:
    """What grading and marking gave a part, even if an adjustment has replaced that. None if it was not graded."""
    if not part.by_hand:
        return part.earned
    return _points_after_deductions(part, rubric)


def _points_after_deductions(part: Part, rubric: Rubric) -> Fraction | None:
    before = points_before_deductions(part, rubric)
    if before is None:
        return None
    return before - sum(hand_scores.charges(before, part.deductions))


def score_parts(
    details: Mapping[str, Details], rubric: Rubric, marking: Marking = NO_MARKING, version: str = ""
) -> dict[str, Part]:
    """Every part of the rubric, with points for those that have details or marks. `version` is that of the files."""
    parts = {name: Part(possible=worth, details=details.get(name)) for name, worth in rubric.automatic_points.items()}
    style = details.get("style")
    if rubric.style and isinstance(style, StyleDetails):
        reviewed = without_dismissed(style, marking.dismissals, version, rubric.style)
        if reviewed != style:
            parts["style"] = replace(parts["style"], details=reviewed, before_dismissals=style)
    for hand_part in rubric.hand_parts:
        parts[hand_part.name] = Part(possible=hand_part.points, items=hand_scores.marked_items(hand_part, marking))
    for name in rubric.deductible_parts:
        parts[name] = replace(parts[name], deductions=hand_scores.deductions(name, marking))
    return {name: replace(part, earned=_points_after_deductions(part, rubric)) for name, part in parts.items()}


def details_of(result: Result) -> dict[str, Details]:
    """The details of each part that has any, as `score` takes them."""
    return {name: part.found_details for name, part in result.parts.items() if part.found_details is not None}


def with_marking(result: Result, marking: Marking, rubric: Rubric) -> Result:
    """A result that has been scored, scored again with this marking."""
    return score(replace(result, marking=marking), details_of(result), rubric, result.adjustments)


def score(
    result: Result, details: Mapping[str, Details], rubric: Rubric, adjustments: Sequence[Adjustment] = ()
) -> Result:
    """Work out the parts, the status, the total and the flags.

    `result` says who submitted, when, any hold, and the marking. That must come from the mark book, whose numbers are
    exact. Without a store: `score(Result(student="ada"), outcome.details, rubric)`.
    """
    in_force = adjustments_in_force(adjustments, result.student)
    marking = result.marking if result.has_work else NO_MARKING
    parts = score_parts(details, rubric, marking, result.files_version)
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
    if result.has_work and all(part.earned is not None or part.items for part in result.parts.values()):
        return Status.WAITING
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

    if result.uses_banned and rubric.style and rubric.style.banned_penalty:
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
