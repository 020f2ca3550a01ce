"""What grading found for each set of files. It is found in the background, and filed in the results later."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timezone
from fractions import Fraction

from harness.assignment.model import Rubric
from harness.files import Files
from harness.fingerprint import fingerprint, with_exact_data
from harness.grading.job import Job, Outcome
from harness.intake.model import Submission
from harness.records import Record
from harness.results import json_files
from harness.results.details import Details
from harness.results.model import FORMAT, TOTAL, Action, Adjustment, Result
from harness.results.scores import score
from harness.results.work import Work
from harness.server import task_queue
from harness.server.models import CourseAssignment, Grading

SPARE_RANK = 1_000_000  # For an attempt that cannot count as things stand. Only staff see its score.


class Findings(Record, frozen=True, kw_only=True):
    """The content of `Grading.findings`: an Outcome, with the key under which each part was run."""

    format: int = FORMAT
    details: dict[str, Details] = {}
    keys: dict[str, str] = {}
    held: str = ""
    fault: bool = False


def files_fingerprint(files: Files) -> str:
    return fingerprint(with_exact_data(files))


def encode_work(submission: Submission) -> bytes:
    return json_files.encode(Work(submission=submission))


def decode_work(data: bytes | memoryview) -> Submission:
    return json_files.decode(bytes(data), Work).submission


def findings_of(grading: Grading) -> Findings:
    if grading.findings is None:
        return Findings()
    return json_files.decode(bytes(grading.findings), Findings)


def total_for_comparing(
    facts: Result, details: Mapping[str, Details], rubric: Rubric, adjustments: Iterable[Adjustment]
) -> Fraction | None:
    """The total after lateness, without those adjustments that would be the same for any attempt.

    The student's marks count for every attempt, and a part that is not marked yet counts in full.
    """
    kept = [made for made in adjustments if made.action in (Action.EXTEND, Action.SET) and made.part != TOTAL]
    result = score(facts, details, rubric, kept)
    full_marks = [_full_marks(result, part) for part in result.unmarked_parts]
    if full_marks:
        result = score(facts, details, rubric, [*kept, *full_marks])
    return result.total


def _full_marks(result: Result, part: str) -> Adjustment:
    """An adjustment that is never stored."""
    worth = result.parts[part].possible
    now = datetime.now(timezone.utc)
    return Adjustment(
        number=0, student=result.student, action=Action.SET, part=part, amount=worth, reason="", made_at=now
    )


class GradingBook:
    """One assignment's gradings, as they stood when the book was made, for one version of the assignment."""

    def __init__(self, assignment: CourseAssignment, version: str) -> None:
        self._assignment = assignment
        self._version = version
        self._rows = {row.files_fingerprint: row for row in assignment.gradings.defer("work", "findings")}
        self._ranks: dict[str, int] = {}
        self._ever_graded = set(assignment.gradings.exclude(findings=None).values_list("files_fingerprint", flat=True))

    def want(self, key: str, parts: Sequence[str], rank: int, files: Callable[[], Files]) -> bool:
        """Whether the files with this fingerprint are graded on these parts. If not, they are queued."""
        rank = self._ranks[key] = min(rank, self._ranks.get(key, rank))
        row = self._rows.get(key)
        if row is None:
            work = encode_work(Submission("", files=files()))
            created = self._assignment.gradings.create(
                files_fingerprint=key, version=self._version, parts=list(parts), rank=rank, work=work
            )
            created.work = b""  # A class's files need not stay in memory.
            self._rows[key] = created
            return False
        same_row = Grading.objects.filter(pk=row.pk)
        earlier_parts = row.parts if row.version == self._version else []
        if not set(parts) <= set(earlier_parts):
            row.parts = list(dict.fromkeys([*earlier_parts, *parts]))
            row.version = self._version
            row.is_done = False
            task_queue.run_again(same_row, parts=row.parts, version=row.version)
        if not row.is_done and row.rank != rank:
            row.rank = rank
            same_row.update(rank=rank)
        return row.is_done

    def was_ever_graded(self, key: str) -> bool:
        return key in self._ever_graded

    def findings(self, key: str) -> Findings:
        """Only for files that `want` has said are graded."""
        return findings_of(Grading.objects.only("findings").get(pk=self._rows[key].pk))

    def want_job(self, job: Job) -> bool:
        return self.want(files_fingerprint(job.files), job.parts, 0, lambda: job.files)

    def outcome(self, job: Job) -> Outcome:
        found = self.findings(files_fingerprint(job.files))
        details = {part: found.details[part] for part in job.parts if part in found.details}
        return Outcome(job.key, details, held=found.held, fault=found.fault)
