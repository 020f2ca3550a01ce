"""Decides, for each student, which upload the results folder should hold, and queues the grading that this needs."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import partial

from harness.assignment.model import Rubric
from harness.files import Files
from harness.grading.class_update import ClassUpdate
from harness.grading.token_request import course_time
from harness.intake.model import Submission
from harness.results import deadlines
from harness.results.details import Details
from harness.results.model import Adjustment, Result
from harness.results.scores import adjustments_in_force, details_of
from harness.results.work import Work
from harness.server import counting
from harness.server.background.enrolling import placeholder
from harness.server.counting import Candidate, Content
from harness.server.gradings import SPARE_RANK, GradingBook, decode_work, total_for_comparing
from harness.server.models import CourseAssignment, Reading, Standing


@dataclass(frozen=True)
class _Upload:
    """An attempt, without its files. The last two fields are None until it has been read."""

    pk: int
    number: int
    receipt: str
    arrived_at: datetime
    is_set_aside: bool
    content: str | None
    files_fingerprint: str | None


class AttemptChooser:
    """Puts each student's counting attempt into a ClassUpdate, once all that the choice needs has been graded."""

    def __init__(
        self,
        assignment: CourseAssignment,
        rubric: Rubric,
        update: ClassUpdate,
        book: GradingBook,
        ledger: Sequence[Adjustment],
    ) -> None:
        self.waiting: set[str] = set()  # The students whose grade is not known yet.
        self.moved: list[Standing] = []  # Those with a new attempt, to save once the results are stored.
        self._rubric = rubric
        self._update = update
        self._book = book
        self._ledger = ledger
        self._uploads: dict[int, list[_Upload]] = defaultdict(list)  # By person, from the oldest.
        fields = ["pk", "number", "receipt", "arrived_at", "is_set_aside"]
        fields += ["reading__content", "reading__files_fingerprint"]
        for owner, *values in assignment.attempts.values_list("owners", *fields):
            self._uploads[owner].append(_Upload(*values))

    def choose(self, standing: Standing) -> None:
        student = standing.result_id
        uploads = {upload.pk: upload for upload in self._uploads[standing.person_id] if not upload.is_set_aside}
        adjustments = adjustments_in_force(self._ledger, student)
        if any(upload.content is None for upload in uploads.values()):
            self.waiting.add(student)
            return
        rivals = counting.contenders([self._candidate(upload, adjustments) for upload in uploads.values()])
        are_graded = self._queue_gradings(standing, rivals)
        stored = self._update.stored_work(student)
        assert stored is not None
        if not rivals:
            if self._is_an_upload(stored, standing):
                self._put(standing, None)
        elif are_graded:
            self._put_best(standing, stored, rivals, uploads, adjustments)
        elif len(rivals) > 1 or rivals[0].attempt != standing.attempt_id:
            self.waiting.add(student)

    def _candidate(self, upload: _Upload, adjustments: Sequence[Adjustment]) -> Candidate:
        lateness = None
        if deadline := self._rubric.deadline:
            lateness = deadlines.lateness(deadline, upload.arrived_at, deadlines.extension_days(adjustments))
        return Candidate.of(upload.pk, Content(upload.content), lateness)

    def _queue_gradings(self, standing: Standing, rivals: Sequence[Candidate]) -> bool:
        """Whether all the rivals are graded. Everyone's first rival goes before anyone's second."""
        ranks = {rival.attempt: rank for rank, rival in enumerate(rivals)}
        are_graded = True
        for upload in self._uploads[standing.person_id]:
            if upload.files_fingerprint:
                rank = ranks.get(upload.pk, SPARE_RANK)
                parts = list(self._rubric.points)
                is_graded = self._book.want(upload.files_fingerprint, parts, rank, partial(_files, upload))
                if upload.pk in ranks and not is_graded:
                    are_graded = False
        return are_graded

    def _put_best(
        self,
        standing: Standing,
        stored: Work,
        rivals: Sequence[Candidate],
        uploads: dict[int, _Upload],
        adjustments: Sequence[Adjustment],
    ) -> None:
        def total(rival: Candidate) -> Fraction | None:
            upload = uploads[rival.attempt]
            facts = Result(student=standing.result_id, submitted_at=upload.arrived_at)
            return total_for_comparing(facts, self._details(upload), self._rubric, adjustments)

        best = rivals[0]
        if len(rivals) > 1:
            totals = {rival.attempt: total(rival) for rival in rivals}
            best = counting.counting_attempt(rivals, totals, self._rubric.total_points)
        upload = uploads[best.attempt]
        is_ours = stored.submission.missing or self._is_an_upload(stored, standing)
        if is_ours and not stored.mend:
            self._put(standing, upload)
            return
        # What the instructor graded or mended gives way only to a newer upload, by the same rule as any attempt.
        is_newer = upload.pk > (standing.attempt_id or 0) and not self._is_before(upload, stored.submission)
        if not is_newer or best.content is Content.NOTHING:
            return
        if not best.is_late or self._beats_stored(total(best), standing.result_id, adjustments):
            self._put(standing, upload)

    def _details(self, upload: _Upload) -> dict[str, Details]:
        if not upload.files_fingerprint:
            return {}
        return self._book.findings(upload.files_fingerprint).details

    def _is_an_upload(self, stored: Work, standing: Standing) -> bool:
        return any(upload.arrived_at == stored.submission.submitted_at for upload in self._uploads[standing.person_id])

    def _is_before(self, upload: _Upload, stored: Submission) -> bool:
        if stored.submitted_at is None:
            return False
        return upload.arrived_at < course_time(stored.submitted_at, self._rubric)

    def _beats_stored(self, total: Fraction | None, student: str, adjustments: Sequence[Adjustment]) -> bool:
        result = self._update.stored_result(student)
        if result is None or total is None:
            return False
        stored_total = total_for_comparing(result, details_of(result), self._rubric, adjustments)
        return stored_total is not None and total > stored_total

    def _put(self, standing: Standing, upload: _Upload | None) -> None:
        submission = placeholder(standing.person, standing.result_id)
        if upload:
            read = _submission(upload)
            note = f"This is attempt {upload.number}, with the receipt {upload.receipt}."
            submission = dataclasses.replace(
                read, student=standing.result_id, notes=(note, *read.notes), submitted_at=upload.arrived_at
            )
        self._update.put(submission)
        attempt = upload.pk if upload else None
        if standing.attempt_id != attempt:
            standing.attempt_id = attempt
            self.moved.append(standing)


def _submission(upload: _Upload) -> Submission:
    return decode_work(Reading.objects.values_list("work", flat=True).get(attempt=upload.pk))


def _files(upload: _Upload) -> Files:
    return _submission(upload).files
