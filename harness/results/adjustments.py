"""The instructor's own changes to grades: checking them, recording them, and applying them to stored results.

The ledger is the list of all adjustments in a results folder, withdrawn ones too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric
from harness.errors import InputError
from harness.results.model import TOTAL, Action, Adjustment, Result
from harness.results.scores import adjustments_in_force, details_of, score
from harness.results.store import Store
from harness.results.wording import points
from harness.text import suggestion

_DECIMAL = re.compile(r"[+-]?([0-9]{1,9}(\.[0-9]{0,6})?|\.[0-9]{1,6})")  # These survive being stored as numbers.
_MAX_DAYS = 3650


@dataclass(frozen=True)
class AdjustmentRequest:
    """An adjustment as it was asked for, before it has a student, a reason and a number."""

    action: Action
    amount: Fraction = Fraction(0)
    part: str = ""
    made_by: str = ""  # This and the next are as in an Adjustment.
    server_extension: int | None = None


@dataclass(frozen=True)
class FieldNames:
    """What errors call the places where the numbers were typed."""

    set: str = "--set"
    add: str = "--add"
    extend: str = "--extend"


_FLAGS = FieldNames()


def request_set(text: str, rubric: Rubric, names: FieldNames = _FLAGS) -> AdjustmentRequest:
    """Check the value of `--set`, such as "style=4"."""
    part, equals, number = (piece.strip() for piece in text.partition("="))
    worth = rubric.points | {TOTAL: rubric.total_points}
    if not equals:
        example = f"{next(iter(worth))}=4"
        raise InputError(f"--set takes PART=POINTS, such as {example}, not '{text}'.")
    if part not in worth:
        raise InputError(f"{rubric.name} has no part '{part}'.{suggestion(part, worth)}")
    amount = _number(number, f"{names.set} {part}")
    if not 0 <= amount <= worth[part]:
        raise InputError(
            f"{names.set} {part} takes 0 to {points(worth[part])} points, not {number}. "
            f"For a bonus or a penalty, use {names.add}."
        )
    return AdjustmentRequest(Action.SET, amount, part)


def request_add(text: str, rubric: Rubric, names: FieldNames = _FLAGS) -> AdjustmentRequest:
    """Check the value of `--add`: a bonus or a penalty, in points."""
    amount = _number(text, names.add)
    whole = rubric.total_points
    if not amount:
        raise InputError(f"{names.add} 0 would change nothing. A bonus is above 0, and a penalty below.")
    if abs(amount) > whole:
        raise InputError(f"{names.add} {text} is more than the whole assignment's {points(whole)} points.")
    return AdjustmentRequest(Action.ADD, amount)


def request_extend(text: str, rubric: Rubric, names: FieldNames = _FLAGS) -> AdjustmentRequest:
    """Check the value of `--extend`: a number of days."""
    days = read_days(text, names.extend)
    if rubric.deadline is None:
        raise InputError(f"{rubric.name} has no deadline to extend. Add one to rubric.yaml, and grade again.")
    return AdjustmentRequest(Action.EXTEND, days)


def read_days(text: str, field: str) -> Fraction:
    days = _number(text, field)
    if not 0 < days <= _MAX_DAYS:
        raise InputError(f"{field} takes a number of days above 0 and up to {_MAX_DAYS}, not {text}.")
    return days


def _number(text: str, option: str) -> Fraction:
    if not _DECIMAL.fullmatch(text.strip()):
        raise InputError(f"{option} takes a number such as 2 or 3.5, with at most six decimals, not '{text}'.")
    return Fraction(text.strip())


def add(
    ledger: list[Adjustment], student: str, request: AdjustmentRequest, reason: str, now: datetime
) -> tuple[Adjustment, bool]:
    """Append an adjustment to the ledger. Return it, and whether it is new.

    A command that is given twice must not pay a bonus twice, so a repeat returns the earlier adjustment.
    """
    if earlier := _repeated(adjustments_in_force(ledger, student), request, reason):
        return earlier, False
    last_number = max((adjustment.number for adjustment in ledger), default=0)
    adjustment = Adjustment(
        number=last_number + 1,
        student=student,
        action=request.action,
        part=request.part,
        amount=request.amount,
        reason=reason,
        made_at=now,
        made_by=request.made_by,
        server_extension=request.server_extension,
    )
    ledger.append(adjustment)
    return adjustment, True


def _repeated(in_force: Iterable[Adjustment], request: AdjustmentRequest, reason: str) -> Adjustment | None:
    """The adjustment that this request would only repeat, if there is one."""
    alike = [
        adjustment for adjustment in in_force if adjustment.action is request.action and adjustment.part == request.part
    ]
    if request.action is Action.SET:
        alike = alike[-1:]  # The latest has overridden the others.
    for earlier in alike:
        is_same_grant = earlier.server_extension == request.server_extension
        if earlier.amount == request.amount and earlier.reason == reason and is_same_grant:
            return earlier
    return None


def withdraw(ledger: list[Adjustment], number: int, student: str | None) -> Adjustment:
    """Mark an adjustment as withdrawn. It stays on record."""
    for index, adjustment in enumerate(ledger):
        if adjustment.number == number:
            if student not in (None, adjustment.student):
                raise InputError(f"adjustment {number} is for '{adjustment.student}', not '{student}'.")
            ledger[index] = replace(adjustment, withdrawn=True)
            return ledger[index]
    raise InputError(f"there is no adjustment {number}. `harness adjust --list` shows their numbers.")


def apply(store: Store, ledger: Sequence[Adjustment]) -> set[str]:
    """Store the ledger, score again each student whose result does not reflect it, and return their ids."""
    store.save_adjustments(ledger)
    changed = set()
    for student in {adjustment.student for adjustment in ledger}:
        result = store.result_in(store.folder(student))
        if result and result.adjustments != adjustments_in_force(ledger, student):
            marked = replace(result, marking=store.marks.marking(student))
            store.save(score(marked, details_of(result), store.rubric, ledger))
            changed.add(student)
    return changed


def stale_mark_warnings(before: Iterable[Result], after: Iterable[Result]) -> Iterator[str]:
    """Warnings about marks that were set by hand for other files, or under another rubric."""
    files_before = {result.student: result.graded_with.files for result in before}
    for result in after:
        files = result.graded_with.files
        files_changed = files_before.get(result.student, files) != files
        yield from _stale_marks(result, files_changed)


def _stale_marks(result: Result, files_changed: bool) -> Iterator[str]:
    worth = {name: part.possible for name, part in result.parts.items()}
    worth[TOTAL] = result.possible
    latest_marks = {mark.part: mark for mark in result.adjustments if mark.action is Action.SET}
    for part, mark in latest_marks.items():
        start = f"{result.student}: adjustment {mark.number} sets {part} to {points(mark.amount)}"
        if part not in worth:
            yield f"{start}, but the rubric no longer has that part."
        elif float(mark.amount) > float(worth[part]):
            yield f"{start}, but it is now worth only {points(worth[part])}."
        elif files_changed:
            yield f"{start}. It still holds, although the files have changed."
