"""Whose grade a command changed, by how much and why. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from harness.results import json_files
from harness.results.model import Part, Result, Status
from harness.results.wording import points, signed
from harness.text import listed

_MARKED = "marked by hand"
_WHY_PART_CHANGED = {
    "style": "the style rules changed",
    "student_tests": "the bugs or rules changed",
}


@dataclass(frozen=True)
class GradeChange:
    """How one student's grade changed, and why, in words."""

    student: str
    change: str  # "71.5 -> 76.5 (+5)", or "held -> 80".
    reasons: tuple[str, ...]


def without_details(result: Result) -> Result:
    """A smaller copy of a result, which is still enough to say later how it changed."""
    parts = {name: replace(part, details=None, before_dismissals=None) for name, part in result.parts.items()}
    return replace(result, parts=parts)


def changed_grades(before: Iterable[Result], after: Iterable[Result]) -> list[GradeChange]:
    """Each student whose status or total has changed, or one of whose parts has while they wait for a mark.

    Those new to the results are left out.
    """
    earlier = {result.student: result for result in before}
    changes = []
    for new in after:
        old = earlier.get(new.student)
        if old is not None and (_grade_changed(old, new) or _changed_while_waiting(old, new)):
            reasons = tuple(_reasons(old, new))
            changes.append(GradeChange(new.student, describe_change(old, new), reasons))
    return changes


def describe_change(old: Result, new: Result) -> str:
    """As in "71.5 -> 76.5 (+5)", "held -> 80" or "still 80"."""
    if not _grade_changed(old, new):
        return f"still {_grade(new)}"
    text = f"{_grade(old)} -> {_grade(new)}"
    if old.total is not None and new.total is not None:
        text += f" ({signed(new.total - old.total)})"
    return text


def _grade(result: Result) -> str:
    return points(result.total, result.possible) or result.status.value


def _grade_changed(old: Result, new: Result) -> bool:
    return old.status is not new.status or _differ(old.total, new.total)


def _changed_while_waiting(old: Result, new: Result) -> bool:
    return old.status is new.status is Status.WAITING and bool(_changed_parts(old, new))


def _changed_parts(old: Result, new: Result) -> dict[str, tuple[Part, Part]]:
    """Each part whose points have changed, as it was and as it is."""
    changed = {}
    for name in old.parts | new.parts:
        before = old.parts.get(name, Part())
        after = new.parts.get(name, Part())
        if _differ(before.earned, after.earned):
            changed[name] = (before, after)
    return changed


def _differ(old: Fraction | None, new: Fraction | None) -> bool:
    if old is None or new is None:
        return old is not new
    # One may have been read back from a file, where it is a float.
    return float(old) != float(new)


def _reasons(old: Result, new: Result) -> Iterator[str]:
    has_new_files = old.graded_with.files != new.graded_with.files
    if has_new_files:
        yield _why_new_files(old, new)
    if (old.total is None or new.total is None) and not _changed_while_waiting(old, new):
        if not has_new_files:
            yield new.held or _why_status_changed(old, new)
        return
    for name, (before, after) in _changed_parts(old, new).items():
        text = f"{name} {_earned(before)} -> {_earned(after)}"
        if not has_new_files:
            text += f" ({_why_part_changed(name, old, new)})"
        yield text
    yield from _changed_steps(old, new)


def _why_status_changed(old: Result, new: Result) -> str:
    if new.status is Status.WAITING:
        return f"not marked: {listed(new.unmarked_parts)}"
    if old.status is Status.WAITING and _marking_changed(old, new):
        return _MARKED
    return "graded again"


def _marking_changed(old: Result, new: Result) -> bool:
    return json_files.encode(old.marking) != json_files.encode(new.marking)


def _earned(part: Part) -> str:
    return points(part.earned, part.possible) or "-"


def _why_new_files(old: Result, new: Result) -> str:
    if new.graded_with.mended:
        return "a mended copy was graded"
    if old.graded_with.mended:
        return "the mended copy was withdrawn"
    return "a new submission"


def _why_part_changed(name: str, old: Result, new: Result) -> str:
    if name not in new.parts:
        return "the part was removed"
    if name not in old.parts:
        return "the part was added"
    if old.parts[name].by_hand or new.parts[name].by_hand:
        return "an adjustment"
    if _differ(old.parts[name].possible, new.parts[name].possible):
        return f"now out of {points(new.parts[name].possible)}"
    if _marking_changed(old, new) and (name == "style" or new.parts[name].items):
        return _MARKED
    if new.parts[name].items:
        return "its items changed"
    if old.graded_with.assignment == new.graded_with.assignment:
        return "it was run again"
    if old.graded_with.parts.get(name) == new.graded_with.parts.get(name):
        return "the weights changed"
    if old.graded_with.engine != new.graded_with.engine:
        return "the harness, Python or a library changed"
    return _WHY_PART_CHANGED.get(name, "the tests changed")


def _changed_steps(old: Result, new: Result) -> Iterator[str]:
    """The changes in lateness, penalties and bonuses: every step after the sum of the parts."""
    before = {step.label: step.change for step in old.steps[1:]}
    after = {step.label: step.change for step in new.steps[1:]}
    for label, amount in after.items():
        if _differ(before.get(label), amount):
            yield f"{label} ({signed(amount)})"
    for label in before:
        if label not in after:
            yield f'no longer "{label}"'
