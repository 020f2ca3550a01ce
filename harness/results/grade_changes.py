"""Whose grade a command changed, by how much and why. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from harness.results.model import Part, Result
from harness.results.wording import points, signed


@dataclass(frozen=True)
class GradeChange:
    student: str
    change: str  # "71.5 -> 76.5 (+5)", or "held -> 80".
    reasons: tuple[str, ...]


def without_details(result: Result) -> Result:
    """All of a result that is needed to say later how it moved."""
    return replace(result, parts={name: replace(part, details=None) for name, part in result.parts.items()})


def changed_grades(before: Iterable[Result], after: Iterable[Result]) -> list[GradeChange]:
    """A student who is new to the results has not moved."""
    earlier = {result.student: result for result in before}
    pairs = ((earlier[new.student], new) for new in after if new.student in earlier)
    return [
        GradeChange(new.student, describe_change(old, new), tuple(_reasons(old, new)))
        for old, new in pairs
        if old.status is not new.status or _differ(old.total, new.total)
    ]


def describe_change(old: Result, new: Result) -> str:
    start, end = (points(result.total, result.possible) or result.status.value for result in (old, new))
    if old.status is new.status and not _differ(old.total, new.total):
        return f"still {end}"
    by = f" ({signed(new.total - old.total)})" if old.total is not None and new.total is not None else ""
    return f"{start} -> {end}{by}"


def _differ(old: Fraction | None, new: Fraction | None) -> bool:
    # One may have been read back from a file, where it is a float.
    return old is not new if old is None or new is None else float(old) != float(new)


def _reasons(old: Result, new: Result) -> Iterator[str]:
    new_files = old.graded_with.files != new.graded_with.files
    if new_files:
        yield _why_new_files(old, new)
    if old.total is None or new.total is None:
        if not new_files:
            yield new.held or "graded again"
        return
    for name in {**old.parts, **new.parts}:
        start, end = old.parts.get(name, Part()), new.parts.get(name, Part())
        if _differ(start.earned, end.earned):
            why = "" if new_files else f" ({_why_part_moved(name, old, new)})"
            was, now = (points(part.earned, part.possible) or "-" for part in (start, end))
            yield f"{name} {was} -> {now}{why}"
    yield from _beyond_the_parts(old, new)


def _why_new_files(old: Result, new: Result) -> str:
    if new.graded_with.mended:
        return "a mended copy was graded"
    return "the mended copy was withdrawn" if old.graded_with.mended else "a new submission"


def _why_part_moved(name: str, old: Result, new: Result) -> str:
    if name not in old.parts or name not in new.parts:
        return f"the part was {'added' if name in new.parts else 'removed'}"
    if old.parts[name].by_hand or new.parts[name].by_hand:
        return "an adjustment"
    if _differ(old.parts[name].possible, new.parts[name].possible):
        return f"now out of {points(new.parts[name].possible)}"
    if old.graded_with.assignment == new.graded_with.assignment:
        return "it was run again"
    if old.graded_with.parts.get(name) == new.graded_with.parts.get(name):
        return "the weights changed"
    if old.graded_with.engine != new.graded_with.engine:
        return "the harness, Python or a library changed"
    return {"style": "the style rules changed", "student_tests": "the bugs or rules changed"}.get(
        name, "the tests changed"
    )


def _beyond_the_parts(old: Result, new: Result) -> Iterator[str]:
    start, end = ({step.label: step.change for step in result.steps[1:]} for result in (old, new))
    for label, amount in end.items():
        if _differ(start.get(label), amount):
            yield f"{label} ({signed(amount)})"
    yield from (f'no longer "{label}"' for label in start if label not in end)
