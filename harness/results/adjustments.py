"""The instructor's own changes to grades: checking them, recording them, and applying them to stored results."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric
from harness.errors import InputError
from harness.results.model import TOTAL, Action, Adjustment, Result
from harness.results.scores import details_of, score
from harness.results.store import Store
from harness.results.wording import points
from harness.text import suggestion

_DECIMAL = re.compile(r"[+-]?([0-9]{1,9}(\.[0-9]{0,6})?|\.[0-9]{1,6})")  # These survive being stored as numbers.
_MAX_DAYS = 3650


@dataclass(frozen=True)
class AdjustmentRequest:
    action: Action
    amount: Fraction = Fraction(0)
    part: str = ""


def request_set(text: str, rubric: Rubric) -> AdjustmentRequest:
    part, equals, number = (piece.strip() for piece in text.partition("="))
    worth = {**rubric.points, TOTAL: sum(rubric.points.values(), Fraction(0))}
    if not equals:
        raise InputError(f"--set takes PART=POINTS, such as {next(iter(worth))}=4, not '{text}'.")
    if part not in worth:
        raise InputError(f"{rubric.name} has no part '{part}'.{suggestion(part, list(worth))}")
    amount = _number(number, f"--set {part}")
    if not 0 <= amount <= worth[part]:
        raise InputError(
            f"--set {part} takes 0 to {points(worth[part])} points, not {number}. For a bonus or a penalty, use --add."
        )
    return AdjustmentRequest(Action.SET, amount, part)


def request_add(text: str, rubric: Rubric) -> AdjustmentRequest:
    amount, whole = _number(text, "--add"), sum(rubric.points.values(), Fraction(0))
    if not amount:
        raise InputError("--add 0 would change nothing. A bonus is above 0, and a penalty below.")
    if abs(amount) > whole:
        raise InputError(f"--add {text} is more than the whole assignment's {points(whole)} points.")
    return AdjustmentRequest(Action.ADD, amount)


def request_extend(text: str, rubric: Rubric) -> AdjustmentRequest:
    days = _number(text, "--extend")
    if not 0 < days <= _MAX_DAYS:
        raise InputError(f"--extend takes a number of days above 0 and up to {_MAX_DAYS}, not {text}.")
    if rubric.deadline is None:
        raise InputError(f"{rubric.name} has no deadline to extend. Add one to rubric.yaml, and grade again.")
    return AdjustmentRequest(Action.EXTEND, days)


def _number(text: str, option: str) -> Fraction:
    if not _DECIMAL.fullmatch(text.strip()):
        raise InputError(f"{option} takes a number such as 2 or 3.5, with at most six decimals, not '{text}'.")
    return Fraction(text.strip())


def add(
    ledger: list[Adjustment], student: str, request: AdjustmentRequest, reason: str, now: datetime
) -> tuple[Adjustment, bool]:
    """Append an adjustment, and say whether it is new: a command that is given twice must not pay a bonus twice."""
    rivals = [a for a in _in_force(ledger, student) if (a.action, a.part) == (request.action, request.part)]
    for earlier in rivals[-1:] if request.action is Action.SET else rivals:
        if (earlier.amount, earlier.reason) == (request.amount, reason):
            return earlier, False
    number = max((adjustment.number for adjustment in ledger), default=0) + 1
    action, part, amount = request.action, request.part, request.amount
    ledger.append(
        Adjustment(number=number, student=student, action=action, part=part, amount=amount, reason=reason, made_at=now)
    )
    return ledger[-1], True


def withdraw(ledger: list[Adjustment], number: int, student: str | None) -> Adjustment:
    """Mark an adjustment as withdrawn. It stays on record."""
    for index, adjustment in enumerate(ledger):
        if adjustment.number == number:
            if student not in (None, adjustment.student):
                raise InputError(f"adjustment {number} is for '{adjustment.student}', not '{student}'.")
            ledger[index] = replace(adjustment, withdrawn=True)
            return ledger[index]
    raise InputError(f"there is no adjustment {number}. `harness adjust --list` shows their numbers.")


def _in_force(ledger: Iterable[Adjustment], student: str) -> tuple[Adjustment, ...]:
    return tuple(adjustment for adjustment in ledger if adjustment.student == student and not adjustment.withdrawn)


def apply(store: Store, ledger: Sequence[Adjustment]) -> set[str]:
    """Store the ledger, score again each student whose result does not reflect it, and return their ids."""
    store.save_adjustments(ledger)
    changed = set()
    for student in {adjustment.student for adjustment in ledger}:
        result = store.result_in(store.folder(student))
        if result and result.adjustments != _in_force(ledger, student):
            store.save(score(result, details_of(result), store.rubric, ledger))
            changed.add(student)
    return changed


def stale_mark_warnings(before: Iterable[Result], after: Iterable[Result]) -> Iterator[str]:
    """Warnings about marks that were set by hand for other files, or under another rubric."""
    files = {result.student: result.graded_with.files for result in before}
    for result in after:
        worth = {**{name: part.possible for name, part in result.parts.items()}, TOTAL: result.possible}
        for part, mark in {a.part: a for a in result.adjustments if a.action is Action.SET}.items():
            start = f"{result.student}: adjustment {mark.number} sets {part} to {points(mark.amount)}"
            if part not in worth:
                yield f"{start}, but the rubric no longer has that part."
            elif float(mark.amount) > float(worth[part]):
                yield f"{start}, but it is now worth only {points(worth[part])}."
            elif files.get(result.student, result.graded_with.files) != result.graded_with.files:
                yield f"{start}. It still holds, although the files have changed."
