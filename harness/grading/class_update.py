"""Brings a whole class up to date with its assignment, running only what a change calls for."""

import errno
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from harness import __version__
from harness.errors import InputError
from harness.fingerprint import file_fingerprint, fingerprint, with_exact_data
from harness.grading import arrivals
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.file_faults import FileInspector
from harness.grading.job import Job, Outcome
from harness.intake.model import Submission
from harness.intake.roster.roster import Roster
from harness.intake.roster.stored import apply_to_stored
from harness.results import json_files
from harness.results.adjustments import stale_mark_warnings
from harness.results.details import Details, SuiteDetails
from harness.results.grade_changes import GradeChange, changed_grades, without_details
from harness.results.model import Cause, FileFaults, GradedWith, Hold, Result, Status
from harness.results.scores import details_of, score
from harness.results.store import Store
from harness.results.student_ids import find_student
from harness.results.work import Work

_BAD_NAME = {errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOTDIR, errno.EISDIR, errno.EEXIST}


@dataclass(frozen=True)
class _Task:
    """One job, and the students who handed in its files."""

    job: Job
    students: list[str]


class ClassUpdate:
    """The students of one results folder during one run. The caller holds the store's lock.

    Say what has arrived, then iterate over `run`. Every stored student is brought up to date, named in this run or
    not, so that a class never mixes two versions of the tests.
    """

    def __init__(
        self, store: Store, grader: AssignmentGrader, *, fresh: bool = False, cross_check: bool = False
    ) -> None:
        """If `fresh`, no stored details are used. With `cross_check`, plain pytest is asked about every student."""
        self.named: set[str] = set()  # The students that this run was asked about.
        self.changed: set[str] = set()  # Those whose pages are out of date.
        self.ran: set[str] = set()  # Those whose code was run.
        self.faults: set[str] = set()
        self.warnings: list[str] = []
        self.unprotected: dict[str, None] = {}  # An ordered set.
        self._store = store
        self._assignment = grader.assignment
        self._grader = grader
        self._fresh = fresh
        self._cross_check = cross_check
        self._file_fingerprint = functools.cache(file_fingerprint)
        self._keys = dict(grader.keys)
        self._version = grader.version
        self._inspector = FileInspector(self._assignment)
        self._adjustments = store.adjustments()
        self._results: dict[str, Result] = {}
        self._works: dict[str, Work] = {}
        self._unsaved: set[str] = set()
        self._begun = False
        for folder in store.folders():
            self._load(folder)
        self.had_results = bool(self._results)
        earlier = store.results_before_unfinished()
        if earlier is None:
            earlier = tuple(map(without_details, self._results.values()))
        self._before = earlier
        if store.unfinished:
            store.remove_drafts()
            self._unsaved.update(self._works)  # Their files and pages may be out of step.

    def _load(self, folder: Path) -> None:
        work = self._store.work_in(folder)
        try:
            result = self._store.result_in(folder)
        except json_files.DamagedFile:
            self.warnings.append(f"{folder / 'result.json'} was damaged, and has been discarded.")
            (folder / "result.json").unlink()
            result = None
        if work:
            self._require_own_folder(work.submission.student, folder)
            self._works[work.submission.student] = work
        elif result:
            self._require_own_folder(result.student, folder)
        if result:
            self._results[result.student] = result

    def _require_own_folder(self, student: str, folder: Path) -> None:
        proper = self._store.folder(student)
        if not (proper.exists() and proper.samefile(folder)):
            raise InputError(f"{folder} holds the records of '{student}'. Move it out, or give it back its name.")

    def receive(self, submissions: Sequence[Submission]) -> None:
        deadline = self._assignment.rubric.deadline
        zone = ZoneInfo(deadline.timezone) if deadline else None
        late_uploads = {
            one.student for one in self._results.values() if one.receipt and one.lateness and one.lateness.days
        }
        works, warnings = arrivals.receive(self._works, submissions, zone, late_uploads)
        self.warnings += warnings
        for work in works.values():
            self._accept(work)

    def receive_roster(self, roster: Roster) -> None:
        """Bring the stored students up to date with a roster, and add its others as missing."""
        stored = [work.submission for work in self._works.values()]
        intake = apply_to_stored(stored, roster, self._assignment.rubric.deadline)
        self.warnings += intake.warnings
        self.receive(intake.submissions)

    def introduce(self, person: Submission) -> None:
        """Add a student who has submitted nothing, or bring the name and the ids of a known one up to date."""
        known = {}
        if work := self._works.get(person.student):
            known[person.student] = work
        works, _ = arrivals.receive(known, [person])
        self._accept(works[person.student])

    def put(self, submission: Submission) -> None:
        """Make this the student's submission, even if the stored one is newer."""
        self._accept(arrivals.with_submission(self._works.get(submission.student), submission))

    def stored_work(self, student: str) -> Work | None:
        return self._works.get(student)

    def stored_result(self, student: str) -> Result | None:
        return self._results.get(student)

    def mend(self, student: str, copy: Submission) -> None:
        self._accept(arrivals.mend(self._work_of(student), copy))

    def unmend(self, student: str) -> None:
        self._accept(arrivals.unmend(self._work_of(student)))

    def _work_of(self, wanted: str) -> Work:
        student = wanted if wanted in self._works else find_student(wanted, self.results).student
        if student not in self._works:
            raise InputError(f"the submission of '{student}' is no longer in the results. Grade it again first.")
        return self._works[student]

    def _accept(self, work: Work) -> None:
        student = work.submission.student
        self.named.add(student)
        if work != self._works.get(student):
            self._works[student] = work
            self._unsaved.add(student)

    @property
    def results(self) -> list[Result]:
        return [self._store.held_if_outdated(self._results[student]) for student in sorted(self._results)]

    @property
    def grade_changes(self) -> list[GradeChange]:
        """To wait in the server's queue is no change of grade."""
        after = [self._results[one.student] if one.student in self._store.queued else one for one in self.results]
        return changed_grades(self._before, after)

    def run(self, workers: int | None = None, scheduler: str | None = None) -> Iterator[tuple[int, int]]:
        """Grade and store each result as it arrives. Yields how many jobs are done, and out of how many."""
        return self.run_with(lambda jobs: self._grader.grade_all(jobs, workers, scheduler))

    def jobs(self) -> list[Job]:
        """What `run` would have to grade."""
        return [task.job for task in self._tasks().values()]

    def run_with(self, grade: Callable[[list[Job]], Iterable[Outcome]]) -> Iterator[tuple[int, int]]:
        """As `run`, with `grade` to give the outcome of each job."""
        tasks = self._tasks()
        total = len(tasks)
        # The jobs come first: if the assignment turns out to be broken, the stored grades are still untouched.
        if tasks:
            yield 0, total
            for outcome in grade([task.job for task in tasks.values()]):
                self.unprotected.update(dict.fromkeys(outcome.unprotected))
                for student in tasks.pop(outcome.key).students:
                    self.ran.add(student)
                    self._update_result(student, outcome)
                yield total - len(tasks), total
        for student in sorted(self._works.keys() - self.ran):
            self._update_result(student, None)
        self._adopt_assignment()
        self.warnings += stale_mark_warnings(self._before, self.results)

    def _tasks(self) -> dict[str, _Task]:
        tasks: dict[str, _Task] = {}
        for student, work in sorted(self._works.items()):
            parts = self._parts_to_run(student)
            judged = self._judged_suites(student) if self._cross_check else {}
            if parts or judged:
                key = fingerprint(with_exact_data(work.files), *parts, json_files.encode(judged))
                job = Job(key, work.files, parts, self._cross_check, judged)
                tasks.setdefault(key, _Task(job, [])).students.append(student)
        return tasks

    def _judged_suites(self, student: str) -> dict[str, SuiteDetails]:
        """The stored verdicts that this run keeps, with today's weights."""
        if not _can_be_run(self._works[student]):
            return {}
        kept = self._current_details(student).items()
        return {part: self._grader.reweigh(part, found) for part, found in kept if isinstance(found, SuiteDetails)}

    def _parts_to_run(self, student: str) -> tuple[str, ...]:
        work = self._works[student]
        old = self._results.get(student)
        if not _can_be_run(work):
            return ()
        was_held_in_grading = old and old.hold and old.hold.cause is Cause.GRADING
        if was_held_in_grading and self._is_settled(student) and not self._fresh:
            return ()  # It would only be held again.
        kept = self._current_details(student)
        return tuple(part for part in self._assignment.rubric.automatic_points if part not in kept)

    def _is_settled(self, student: str) -> bool:
        """Whether an adjustment has dealt with the hold, and neither the files nor the assignment has changed."""
        old = self._results[student]
        same_files = old.graded_with.files == fingerprint(self._works[student].files)
        return same_files and old.graded_with.assignment == self._version and old.status is not Status.HELD

    def _current_details(self, student: str) -> dict[str, Details]:
        """The stored details that neither a new submission nor a change to the assignment has touched."""
        old = self._results.get(student)
        if old is None or self._fresh or old.graded_with.files != fingerprint(self._works[student].files):
            return {}
        return self._grader.still_current(details_of(old), old.graded_with.parts, self._file_fingerprint)

    def _update_result(self, student: str, outcome: Outcome | None) -> None:
        work = self._works[student]
        old = self._results.get(student)
        kept = {}
        details = {}
        hold = None
        if _can_be_run(work):
            kept = self._current_details(student)
            details = self._grader.reweigh_all(kept)
            if outcome:
                details.update(outcome.details)
            if self._assignment.rubric.automatic_points.keys() - details.keys():
                hold = _hold(outcome, old)
        elif work.submission.held:
            hold = Hold(cause=Cause.INTAKE, reason=work.submission.held)
        result = self._score(work, details, hold)
        if old is None or student in self._unsaved or json_files.encode(result) != json_files.encode(old):
            self._save(work, result, self._seconds(student, kept, outcome))
        if hold and hold.cause is Cause.FAULT:
            self.faults.add(student)

    def _seconds(self, student: str, kept: Mapping[str, Details], outcome: Outcome | None) -> dict[str, float]:
        """How long each part took, in this run or in the one that it was kept from."""
        seconds = {part: took for part, took in self._store.seconds(student).items() if part in kept}
        if outcome:
            seconds.update(outcome.seconds)
        return seconds

    def _score(self, work: Work, details: Mapping[str, Details], hold: Hold | None) -> Result:
        submission = work.submission
        mend = work.mend
        notes = submission.notes
        if mend:
            edited = ", ".join(mend.changed) or "these files"
            notes += (f"The instructor's mended copy of {edited} was graded.",)
        files_key = fingerprint(work.files)
        facts = Result(
            student=submission.student,
            name=submission.name,
            aliases=submission.aliases,
            notes=notes,
            hold=hold,
            file_faults=self._file_faults(work, files_key),
            submitted=bool(mend) or not submission.missing,
            submitted_at=submission.submitted_at,
            marked_late=submission.marked_late,
            receipt=submission.receipt,
            partners=submission.partners,
            marking=self._store.marks.marking(submission.student),
            graded_with=GradedWith(
                harness=__version__,
                engine=self._grader.engine,
                assignment=self._version,
                files=files_key,
                parts={part: key for part, key in self._keys.items() if part in details},
                starters=self._inspector.key,
                mended=bool(mend),
                mend_outdated=mend is not None and mend.of != work.original_fingerprint,
            ),
        )
        return score(facts, details, self._assignment.rubric, self._adjustments)

    def _file_faults(self, work: Work, files_key: str) -> FileFaults:
        """The stored ones if they still hold, since parsing a whole class takes seconds."""
        if not _can_be_run(work):
            return FileFaults()
        if old := self._results.get(work.submission.student):
            then = (old.graded_with.files, old.graded_with.starters, old.graded_with.engine)
            now = (files_key, self._inspector.key, self._grader.engine)
            if then == now and not (self._fresh or work.submission.student in self._unsaved):
                return old.file_faults
        return self._inspector.inspect(work.files)

    def _save(self, work: Work, result: Result, seconds: dict[str, float]) -> None:
        if not self._begun:
            self._begin()
        try:
            self._store.save_seconds(result.student, seconds)
            self._store.save(result, work)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise  # A full disk is everybody's problem.
            hold = Hold(cause=Cause.FAULT, reason=f"The files could not be stored: {error.strerror}: {error.filename}")
            result = self._score(work, {}, hold)
            self._store.save(result)
            self.faults.add(result.student)
        self._results[result.student] = result
        self.changed.add(result.student)

    def _begin(self) -> None:
        """Store all that has arrived, so that any later run finishes this one, whatever it is asked to grade."""
        self._store.mark_unfinished(self._before)
        self._adopt_assignment()
        for student in sorted(self._unsaved):
            self._store.save_work(self._works[student])
        self._begun = True

    def _adopt_assignment(self) -> None:
        rubric = self._assignment.rubric
        folder = str(self._assignment.root.resolve())
        self._store.save_assignment(
            replace(self._store.stored_assignment, rubric=rubric, folder=folder, version=self._version)
        )


def _can_be_run(work: Work) -> bool:
    return bool(work.mend) or not (work.submission.missing or work.submission.held)


def _hold(outcome: Outcome | None, old: Result | None) -> Hold:
    """Why a student still lacks some parts."""
    if old and old.hold and not (outcome and outcome.held):
        return old.hold
    if outcome is None or not outcome.held:
        return Hold(cause=Cause.FAULT, reason="A fault of the harness: grading ended without all of the parts.")
    return Hold(cause=Cause.FAULT if outcome.fault else Cause.GRADING, reason=outcome.held)
