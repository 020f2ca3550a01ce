"""The use case of `harness grade`: add submissions to a results folder, and grade all that needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from harness.assignment.model import Assignment
from harness.errors import InputError
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.class_update import ClassUpdate
from harness.grading.observer import Observer, Publisher
from harness.intake.model import Submission
from harness.intake.roster.roster import Roster
from harness.results.grade_changes import GradeChange
from harness.results.model import Result
from harness.results.store import CACHE_FOLDER, Store, StoredAssignment
from harness.text import listed


@dataclass(frozen=True)
class GradeRequest:
    """What has arrived, and how to grade. With nothing new, the students already in the folder are regraded."""

    results: Path
    submissions: Sequence[Submission] = ()
    roster: Roster | None = None  # For the stored submissions. Those above have had theirs applied.
    mended_copy: Submission | None = None  # To be graded in the place of the student whom it names.
    unmend: str | None = None  # The student whose mended copy is withdrawn.
    hidden: Sequence[Path] = ()  # What student code must not read, beside the assignment and the results.
    fresh: bool = False  # Run everything again.
    cross_check: bool = False
    workers: int | None = None  # By default, one for each core.
    scheduler: str | None = None  # The address of a Dask cluster to grade on.
    is_demo: bool = False  # It starts from nothing, and only in a folder without real grades.


@dataclass(frozen=True)
class GradedClass:
    """The whole class after a run, and what the run did. Students are given by their ids."""

    results: list[Result]
    grade_changes: list[GradeChange]
    named: set[str]  # Those whom the request was about.
    ran: set[str]  # Those whose code was run.
    faults: set[str]  # Those held by a fault of ours.
    had_results: bool  # Before this run.
    warnings: list[str]
    unprotected: list[str]  # What the machines could not isolate, as sentences.


def grade_class(assignment: Assignment, request: GradeRequest, publisher: Publisher, observer: Observer) -> GradedClass:
    root = request.results.resolve()
    hidden = [root, *request.hidden]
    with AssignmentGrader(assignment, cache=root / CACHE_FOLDER, hidden=hidden, fresh=request.fresh) as grader:
        grader.require_ready()  # Before the assignment claims the folder.
        store = Store.create(request.results, assignment, request.is_demo)
        with store.lock(lambda: observer.waiting_for_lock(store)):
            warnings = _keep_demo_apart(store, request)
            update = ClassUpdate(store, grader, fresh=request.fresh, cross_check=request.cross_check)
            update.receive(request.submissions)
            if request.roster is not None:
                update.receive_roster(request.roster)
            if request.mended_copy is not None:
                update.mend(request.mended_copy.student, request.mended_copy)
            if request.unmend is not None:
                update.unmend(request.unmend)
            with publisher.grades_kept_current(store), observer.progress() as on_progress:
                for done, total in update.run(request.workers, request.scheduler):
                    on_progress(done, total)
            results = update.results
            publisher.publish(store, results, update.changed)
            store.mark_finished()
    return GradedClass(
        results=results,
        grade_changes=update.grade_changes,
        named=update.named,
        ran=update.ran,
        faults=update.faults,
        had_results=update.had_results,
        warnings=[*warnings, *_warn_of_unknown_times(assignment, results), *update.warnings],
        unprotected=list(update.unprotected),
    )


def reuse_demo_folder(root: Path, assignment: Assignment, observer: Observer) -> None:
    """If the folder holds only a demo, of whichever assignment, empty it for this assignment's."""
    if not Store.exists(root):
        return
    store = Store.open(root)
    with store.lock(lambda: observer.waiting_for_lock(store)):
        if store.stored_assignment.demo:
            store.clear()
            store.save_assignment(StoredAssignment(rubric=assignment.rubric, folder=str(assignment.root), demo=True))


def _keep_demo_apart(store: Store, request: GradeRequest) -> list[str]:
    """Returns warnings."""
    holds_only_demo = store.stored_assignment.demo
    if request.is_demo and not holds_only_demo:
        raise InputError(f"{store.root} holds real grades, so the demo will not use it. Name another with --results.")
    if request.is_demo:
        store.clear()
    elif holds_only_demo and request.submissions:
        store.save_assignment(replace(store.stored_assignment, demo=False))  # No later demo may clear it.
        return [f"{store.root} also holds the demo's invented students. Grade a real class into a folder of its own."]
    return []


def _warn_of_unknown_times(assignment: Assignment, results: Sequence[Result]) -> list[str]:
    graded = (result for result in results if result.submitted and result.is_tested)
    untimed = [result.student for result in graded if not (result.submitted_at or result.marked_late)]
    if assignment.rubric.deadline is None or not untimed:
        return []
    return [
        f"Counted as on time, with no time and no late mark ({len(untimed)}): {listed(untimed)}. "
        "To apply the deadline, give a --roster with a 'Submitted at' column."
    ]
