"""Decides, for each student, which work the results folder should hold, and queues the grading that this needs."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from harness.assignment.model import Rubric
from harness.files import Files
from harness.grading.class_update import ClassUpdate
from harness.results.details import Details
from harness.results.model import Action, Adjustment, Result
from harness.results.scores import adjustments_in_force, details_of
from harness.results.store import Store
from harness.results.work import Work
from harness.server import counting
from harness.server.background.enrolling import placeholder
from harness.server.background.entries import (
    Entry,
    outside_entry,
    partners_by_student,
    remember_outside_work,
    uploads_by_person,
)
from harness.server.counting import Candidate
from harness.server.gradings import SPARE_RANK, GradingBook, total_for_comparing
from harness.server.granted_time import grants_in
from harness.server.models import CourseAssignment, Standing


class AttemptChooser:
    """Puts each student's counting work into a ClassUpdate, once all that the choice needs has been graded."""

    def __init__(
        self, assignment: CourseAssignment, rubric: Rubric, store: Store, update: ClassUpdate, book: GradingBook
    ) -> None:
        self.waiting: set[str] = set()  # The students with new work, whose grade is not known yet.
        self.moved: set[str] = set()  # Those for whom other work counts than is stored.
        self.awaits_regrade = False  # Some choice rests on work that is being graded again.
        self._rubric = rubric
        self._store = store
        self._update = update
        self._book = book
        self._ledger = store.adjustments()
        self._uploads = uploads_by_person(assignment)
        self._partners = partners_by_student(assignment)

    def choose(self, standing: Standing) -> None:
        student = standing.result_id
        stored = self._update.stored_work(student)
        assert stored is not None
        uploads = self._uploads.get(standing.person_id, [])
        remember_outside_work(standing, stored.submission, self._store, has_uploads=bool(uploads))
        if not uploads:
            return
        entries = [upload for upload in uploads if not upload.is_set_aside]
        if any(entry.content is None for entry in entries):
            self.waiting.add(student)
            return
        if outside := outside_entry(standing, self._rubric):
            entries.append(outside)
        entries.sort(key=lambda entry: entry.order)
        grants = grants_in(adjustments_in_force(self._ledger, student))
        candidates = [
            Candidate.of(number, entry.content, entry.submitted_at, self._rubric.deadline, grants)
            for number, entry in enumerate(entries)
        ]
        rivals = {rival: entries[rival.attempt] for rival in counting.contenders(candidates)}
        if not rivals:
            self._update.put(placeholder(standing.person, student))
        elif self._can_choose(student, stored, list(rivals.values()), uploads):
            self._put_best(student, stored, rivals)

    def _can_choose(self, student: str, stored: Work, rivals: Sequence[Entry], uploads: Sequence[Entry]) -> bool:
        """Queue what is not graded yet. Everyone's first rival goes before anyone's second."""
        pending = [rival for rank, rival in enumerate(rivals) if not self._want(rival, rank)]
        for upload in uploads:
            self._want(upload, SPARE_RANK)
        if not pending:
            return True
        if len(rivals) == 1 and not stored.submission.missing and rivals[0].receipt == stored.submission.receipt:
            return False  # It is in its place already.
        if all(self._book.was_ever_graded(rival.files_fingerprint) for rival in pending):
            self.awaits_regrade = True
        else:
            self.waiting.add(student)
        return False

    def _want(self, entry: Entry, rank: int) -> bool:
        if not entry.files_fingerprint:
            return True
        parts = list(self._rubric.automatic_points)
        return self._book.want(entry.files_fingerprint, parts, rank, functools.partial(_files, entry))

    def _put_best(self, student: str, stored: Work, rivals: Mapping[Candidate, Entry]) -> None:
        best = next(iter(rivals))
        if len(rivals) > 1:
            details = {rival: self._details(entry, stored) for rival, entry in rivals.items()}
            last_arrival = max(entry.order for entry in rivals.values())
            in_force = adjustments_in_force(self._ledger, student)
            adjustments = [made for made in in_force if not _corrects_one_attempt(made, last_arrival, details.values())]
            marking = self._store.marks.marking(student)
            totals = {}
            for rival, entry in rivals.items():
                facts = Result(student=student, submitted_at=entry.submitted_at, marking=marking)
                totals[rival.attempt] = total_for_comparing(facts, details[rival], self._rubric, adjustments)
            best = counting.counting_attempt(list(rivals), totals, self._rubric.total_points)
        submission = rivals[best].load()
        partners = sorted({*stored.submission.partners, *self._partners.get(student, ())})
        submission = dataclasses.replace(submission, student=student, partners=tuple(partners))
        if stored.mend and not _is_mended(rivals[best], stored):
            # The mended copy is still what is graded, with a flag. It must not pay for the newer work's lateness.
            submission = dataclasses.replace(submission, submitted_at=stored.submission.submitted_at)
        if stored.submission.missing or submission.receipt != stored.submission.receipt:
            self.moved.add(student)
        self._update.put(submission)

    def _details(self, entry: Entry, stored: Work) -> dict[str, Details]:
        result = self._update.stored_result(stored.submission.student)
        if result and _is_mended(entry, stored):
            return details_of(result)
        if not entry.files_fingerprint:
            return {}
        return self._book.findings(entry.files_fingerprint).details


def _corrects_one_attempt(made: Adjustment, last_arrival: datetime, rivals: Iterable[Mapping[str, Details]]) -> bool:
    """Whether it sets a part that every rival has points for, and was made with all of them known, as on appeal.

    Those points are for the attempt that counted then. They must not make another one count.
    """
    is_graded = all(made.part in details for details in rivals)
    return made.action is Action.SET and is_graded and made.made_at >= last_arrival.replace(microsecond=0)


def _is_mended(entry: Entry, stored: Work) -> bool:
    """Whether the instructor's mended copy was made from this work."""
    return stored.mend is not None and stored.mend.of == Work(submission=entry.load()).original_fingerprint


def _files(entry: Entry) -> Files:
    return entry.load().files
