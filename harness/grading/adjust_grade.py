"""The use case of `harness adjust`: record or withdraw an adjustment, and bring the grades and pages up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from harness.errors import InputError
from harness.grading.observer import Publisher
from harness.results import adjustments
from harness.results.adjustments import AdjustmentRequest
from harness.results.model import Adjustment, Result
from harness.results.store import Store


@dataclass(frozen=True)
class AdjustedGrade:
    """One student's result before and after, and the adjustments that were made or withdrawn."""

    before: Result
    after: Result
    # Each with whether it is new. One that had been recorded already does not count again.
    adjustments: list[tuple[Adjustment, bool]]


def add_adjustments(
    store: Store, student: str, requests: Sequence[AdjustmentRequest], reason: str, publisher: Publisher
) -> AdjustedGrade:
    """The caller holds the store's lock."""
    before = store.read(student)
    reason = " ".join(reason.encode("utf-8", "replace").decode().split())
    if not reason:
        raise InputError("give a --reason. It is kept with the grade, and the student's feedback shows it.")
    now = datetime.now().astimezone().replace(microsecond=0)
    ledger = list(store.adjustments())
    made = [adjustments.add(ledger, before.student, request, reason, now) for request in requests]
    _apply(store, ledger, publisher)
    return AdjustedGrade(before, store.read(before.student), made)


def withdraw_adjustment(store: Store, number: int, student: str | None, publisher: Publisher) -> AdjustedGrade:
    """The caller holds the store's lock. If a student is named, the adjustment must be theirs."""
    ledger = list(store.adjustments())
    if student:
        student = store.read(student).student
    withdrawn = adjustments.withdraw(ledger, number, student)
    before = store.read(withdrawn.student)
    _apply(store, ledger, publisher)
    return AdjustedGrade(before, store.read(withdrawn.student), [(withdrawn, True)])


def _apply(store: Store, ledger: Sequence[Adjustment], publisher: Publisher) -> None:
    change_grades(store, lambda: adjustments.apply(store, ledger), publisher)


def change_grades(store: Store, change: Callable[[], set[str]], publisher: Publisher) -> None:
    """Make a change that runs no code, and bring the pages up to date. `change` returns whose results it stored."""
    was_unfinished = store.unfinished
    grading_was_stopped = store.results_before_unfinished() is not None  # Only `grade` can finish that.
    if not was_unfinished:
        store.mark_unfinished()
    with publisher.grades_kept_current(store):
        changed = change()
    results = store.read_all()
    if was_unfinished:  # Any page may be out of date.
        changed = {result.student for result in results}
    publisher.publish(store, results, changed)
    if not grading_was_stopped:
        store.mark_finished()
