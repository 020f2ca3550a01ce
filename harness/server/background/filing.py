"""Brings an assignment's results folder up to date with the database. It runs no student code.

Everything here may be done twice, so a crash at any point only means that it is done again.
"""

from collections.abc import Sequence

from django.db import transaction

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.class_update import ClassUpdate
from harness.reports import publish
from harness.results.grade_changes import GradeChange
from harness.results.store import Store
from harness.results.wording import count
from harness.server import history
from harness.server.background.choosing import AttemptChooser
from harness.server.background.enrolling import copy_extensions, enrol, placeholder
from harness.server.course_folder import change_stamp
from harness.server.gradings import GradingBook
from harness.server.models import CourseAssignment
from harness.text import first_few

_MOST_CHANGES_LISTED = 50


def results_stamp(assignment: CourseAssignment) -> str:
    """It changes when a command changes the grades."""
    return change_stamp(*Store(assignment.results).change_markers)


def file_grades(assignment: CourseAssignment, store: Store, grader: AssignmentGrader) -> None:
    """The caller holds the store's lock.

    After a change to the assignment, the old grades stand until every new one is known, and then all move at once.
    """
    with transaction.atomic():  # This waits for any upload that has left its file and is yet to be committed.
        new_uploads = store.new_uploads()
    was_waiting = store.queued
    changed = store.students_of(new_uploads)  # Their pages do not say yet that they are waiting.
    standings = enrol(assignment, store)
    changed |= copy_extensions(assignment, store, standings)
    update = ClassUpdate(store, grader)
    for standing in standings:
        update.introduce(placeholder(standing.person, standing.result_id))
    book = GradingBook(assignment, grader.version)
    chooser = AttemptChooser(assignment, grader.assignment.rubric, store, update, book)
    for standing in standings:
        chooser.choose(standing)
    ungraded = [job for job in update.jobs() if not book.want_job(job)]
    is_regrading = bool(ungraded) or chooser.awaits_regrade

    store.save_queued(was_waiting | chooser.waiting | chooser.moved)  # Nobody is released before their grade is stored.
    for path in new_uploads:
        path.unlink(missing_ok=True)
    if is_regrading:
        publish.publish(store, store.read_all(), changed | (store.queued - was_waiting))
    else:
        for _ in update.run_with(lambda jobs: map(book.outcome, jobs)):
            pass
        store.save_queued(chooser.waiting)
        publish.publish(store, update.results, changed | update.changed | (chooser.waiting ^ was_waiting))
        store.mark_finished()
    with transaction.atomic():
        if not is_regrading and (assignment.is_regrading or assignment.published_view):
            _record_changes(assignment, update.grade_changes)
        assignment.update(
            filed_revision=assignment.revision,
            filed_stamp=results_stamp(assignment),
            filed_version=store.stored_assignment.version,
            is_regrading=is_regrading,
            filing_problem="",
        )


def _record_changes(assignment: CourseAssignment, changes: Sequence[GradeChange]) -> None:
    if changes:
        lines = [f"{change.student}: {change.change}: {'; '.join(change.reasons)}" for change in changes]
        heading = f"{count(len(changes), 'grade')} moved."
        history.record(history.SERVER, "\n".join([heading, *first_few(lines, _MOST_CHANGES_LISTED)]), assignment)
