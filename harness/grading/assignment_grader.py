"""Grades jobs for one assignment: in this process, on all cores, or on a cluster. It starts nothing until it must."""

import contextlib
import functools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from harness.assignment.model import Assignment
from harness.fingerprint import file_fingerprint
from harness.grading.executors.machine import core_count
from harness.grading.grader_setup import GraderSetup
from harness.grading.job import Job, Outcome
from harness.grading.keys import assignment_version, engine_key, part_keys, recording_key
from harness.parts.student_tests.bug_set import BugSet, load_bug_set
from harness.parts.suites.recording import Recording, load_recording, save_recording
from harness.parts.suites.suite_files import SuiteFiles
from harness.results.details import CheckedTest, Details, SuiteDetails

if TYPE_CHECKING:
    from harness.grading.submission_grader import SubmissionGrader


CANNOT_GRADE_A_HANDOUT = (
    "It cannot give a grade. To check your own work, run `harness check`. "
    "To grade, give the instructor's folder as --assignment."
)
SHORTCUTS_SETTING = "HARNESS_SHORTCUTS"  # 0 makes every run of pytest, even where its result is known.


def shortcuts_are_on() -> bool:
    return os.environ.get(SHORTCUTS_SETTING) != "0"


class AssignmentGrader:
    """The grader of one assignment. It records the reference's runs, and hands each job to a SubmissionGrader."""

    def __init__(
        self, assignment: Assignment, cache: Path | None = None, hidden: Sequence[Path] = (), *, fresh: bool = False
    ) -> None:
        """`cache` keeps the reference's runs; if `fresh`, they are made anew. Student code cannot read `hidden`.

        All the work uses the assignment as it is at this moment.
        """
        assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)  # Its hidden suites are empty, so everyone would pass them.
        self.assignment = assignment.with_snapshot()
        self._cache = cache
        self._hidden = tuple(path.resolve() for path in hidden)
        self._fresh = fresh
        self._shortcuts = shortcuts_are_on()
        self._recordings: dict[str, Recording] = {}
        self._tests: dict[str, dict[str, CheckedTest]] = {}
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> "AssignmentGrader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    @functools.cached_property
    def _suites(self) -> dict[str, SuiteFiles]:
        return {rule.name: SuiteFiles(self.assignment, rule) for rule in self.assignment.rubric.suites}

    @functools.cached_property
    def _bug_set(self) -> BugSet | None:
        rule = self.assignment.rubric.student_tests
        if rule is None:
            return None
        return load_bug_set(self.assignment, rule)

    @functools.cached_property
    def engine(self) -> str:
        """A fingerprint of the code that grades."""
        return engine_key(self.assignment.rubric, self._shortcuts)

    @property
    def shortcuts_taken(self) -> int:
        """How many runs of pytest were saved in this process."""
        return self._submission_grader.context.shortcuts_taken

    @functools.cached_property
    def keys(self) -> dict[str, str]:
        """By part, a fingerprint of all beside the submission that can change its details."""
        return part_keys(self.assignment, self._suites, self._bug_set, self.engine)

    @functools.cached_property
    def version(self) -> str:
        """A fingerprint of all on the assignment's side that can change a result."""
        return assignment_version(self.assignment, self.keys)

    def try_reference(self) -> None:
        """Run every suite on the reference, unless that is cached. Raises if nobody could be graded."""
        self.require_ready()
        self._require_display(self._suites)
        self._record(self._suites)

    def require_ready(self) -> None:
        """Raises InputError if the assignment cannot be graded yet, as when its bug set is missing or stale."""
        _ = self.keys

    @property
    def _setup(self) -> GraderSetup:
        return GraderSetup(self.assignment, self._hidden, self._bug_set, self._shortcuts)

    @functools.cached_property
    def _submission_grader(self) -> "SubmissionGrader":
        grader = self._stack.enter_context(self._setup.open())
        grader.recordings = self._recordings
        return grader

    def _cache_path(self, suite: str) -> Path | None:
        if self._cache is None:
            return None
        key = recording_key(self.assignment, self._suites[suite], self.engine)
        return self._cache / f"{suite}-{key}.recording"

    def _still_to_record(self, parts: Collection[str]) -> list[str]:
        """Load the cached recordings of the suites among these parts, and return the suites that have none."""
        missing = [name for name in self._suites if name in parts and name not in self._recordings]
        if not self._fresh:
            for name in missing:
                if recording := load_recording(self._cache_path(name)):
                    self._recordings[name] = recording
        return [name for name in missing if name not in self._recordings]

    def _keep_recording(self, suite: str, recording: Recording) -> None:
        self._recordings[suite] = recording
        if path := self._cache_path(suite):
            save_recording(path, recording)

    def _record(self, parts: Collection[str]) -> None:
        for name in self._still_to_record(parts):
            self._keep_recording(name, self._submission_grader.record(name))

    def _current_tests(self, suite: str) -> dict[str, CheckedTest]:
        from harness.runner.verdicts import blank_tests

        if suite not in self._tests:
            self._record([suite])
            self._tests[suite] = blank_tests(self._recordings[suite].cases, self._suites[suite].rule)
        return self._tests[suite]

    def still_current(
        self,
        details: Mapping[str, Details],
        keys: Mapping[str, str],
        file_fingerprint: Callable[[str], str] = file_fingerprint,
    ) -> dict[str, Details]:
        """Of details that were found under these `keys`, those that no change to the assignment has touched."""
        kept = {}
        for part, found in details.items():
            has_same_key = part in self.keys and keys.get(part) == self.keys[part]
            outside_files = found.outside_files if isinstance(found, SuiteDetails) else {}
            if has_same_key and all(file_fingerprint(path) == digest for path, digest in outside_files.items()):
                kept[part] = found
        return kept

    def reweigh_all(self, details: Mapping[str, Details]) -> dict[str, Details]:
        suites = {part: self.reweigh(part, found) for part, found in details.items() if isinstance(found, SuiteDetails)}
        return {**details, **suites}

    def reweigh(self, part: str, details: SuiteDetails) -> SuiteDetails:
        """The same verdicts with today's weights. No student code runs."""
        current = self._current_tests(part)
        tests = (_reweighed(test, current.get(test.id)) for test in details.tests)
        return replace(details, tests=tuple(tests))

    def grade(self, job: Job) -> Outcome:
        """In this process."""
        self._record(job.all_parts)
        self._require_display(job.all_parts)
        return self._submission_grader.grade(job)

    def _require_display(self, parts: Collection[str]) -> None:
        """Refuse before anyone is graded, rather than hold every student."""
        from harness.sandbox.display import require_display

        if any(suite.window_files for name, suite in self._suites.items() if name in parts):
            require_display(allow_desktop=False)

    def grade_all(
        self, jobs: Iterable[Job], workers: int | None = None, scheduler: str | None = None
    ) -> Iterator[Outcome]:
        """One outcome for each job, in any order."""
        jobs = list(jobs)
        parts = {part for job in jobs for part in job.all_parts}
        size = min(workers or core_count(), len(jobs))
        if scheduler:
            yield from self._on_cluster(jobs, parts, scheduler)
        elif size > 1:
            yield from self._on_pool(jobs, parts, size)
        else:
            yield from map(self.grade, jobs)

    def _on_pool(self, jobs: list[Job], parts: set[str], size: int) -> Iterator[Outcome]:
        from harness.grading.executors.pool import Pool

        self._require_display(parts)
        pool = self._stack.enter_context(contextlib.closing(Pool(self._setup, size)))
        for name, recording in pool.record(self._still_to_record(parts)):
            self._keep_recording(name, recording)
        yield from pool.grade(jobs, self._recordings)

    def _on_cluster(self, jobs: list[Job], parts: set[str], address: str) -> Iterator[Outcome]:
        from harness.grading.executors.dask_client import connect

        with connect(address) as cluster:
            self._record(parts)
            yield from cluster.grade(self._setup, self._recordings, jobs)


def _reweighed(test: CheckedTest, current: CheckedTest | None) -> CheckedTest:
    if current is None:
        return replace(test, weight="0")
    return replace(test, weight=current.weight, title=current.title)
