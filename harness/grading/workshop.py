"""Grades submissions one at a time, in one sandbox."""

import functools
import importlib.metadata
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.assignment.model import Assignment, Files, library_name
from harness.errors import GraderFault
from harness.grading.job import Job, Outcome
from harness.results.details import Details
from harness.sandbox import kernel
from harness.sandbox.process import Budget, OutOfTime
from harness.sandbox.sandbox import Sandbox
from harness.suites.bench import Bench
from harness.suites.frozen_runs import thaw
from harness.suites.judge import Judge
from harness.suites.recording import Recording
from harness.suites.reference import record
from harness.suites.source import SuiteSource
from harness.suites.suite import Suite
from harness.thoroughness.assess import assess
from harness.thoroughness.bugset import BugSet
from harness.thoroughness.targets import Targets


class Workshop:
    def __init__(self, assignment: Assignment, hidden: Iterable[Path], bug_set: BugSet | None) -> None:
        self.assignment, self.bug_set = assignment, bug_set
        self.recordings: Mapping[str, Recording] = {}
        _require_libraries(assignment.rubric.libraries)
        self._hidden = (assignment.root, *hidden)
        self._sandbox = Sandbox(self._hidden)
        self._judges: dict[str, Judge] = {}
        self._suites: dict[str, Suite] = {}

    def __enter__(self) -> "Workshop":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()

    @functools.cached_property
    def bench(self) -> Bench:
        return Bench(self.assignment, self._sandbox)

    @functools.cached_property
    def targets(self) -> Targets:
        assert self.assignment.rubric.student_tests is not None
        return Targets(self.bench, self.assignment.rubric.student_tests)

    def suite(self, name: str) -> Suite:
        if name not in self._suites:
            rule = self.assignment.rubric.suite(name)
            assert rule is not None
            self._suites[name] = Suite(self.bench, SuiteSource(self.assignment, rule))
        return self._suites[name]

    def record(self, name: str) -> Recording:
        self.bench.budget = Budget()
        return thaw(self.suite(name)) or record(self.suite(name))

    def grade(self, job: Job) -> Outcome:
        """Whatever goes wrong holds this submission alone."""
        seconds = self.assignment.rubric.limits.submission_seconds
        details: dict[str, Details] = {}
        held, fault = "", False
        try:
            self.bench.budget = Budget(seconds)
            for part in job.parts:
                details[part] = self._details(part, job.files)
        except OutOfTime:
            held = (
                f"It used up its {seconds:g} seconds during the part {part}, so not every test was run. "
                "Look for slow code, or raise limits.submission_seconds in the rubric."
            )
        except Exception as error:
            cause = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            held, fault = f"A fault of the harness or the machine, not of the submission: {cause}", True
            self._renew()
        return Outcome(job.key, details, held, fault, kernel.unprotected())

    def _details(self, part: str, files: Files) -> Details:
        if part == "style":
            from harness.style.check import check_style

            return check_style(self.assignment, files)
        if part == "student_tests":
            return assess(self.targets, self.bug_set, files)
        if part not in self._judges:
            recording = None if self.assignment.rubric.handout else self.recordings[part]
            self._judges[part] = Judge(self.suite(part), recording)
        return self._judges[part].details(files)

    def _renew(self) -> None:
        """After a fault, the next submission starts from a new sandbox."""
        self._sandbox.close()
        self._sandbox = Sandbox(self._hidden)
        self._judges, self._suites = {}, {}
        for name in ("bench", "targets"):
            vars(self).pop(name, None)


def _require_libraries(requirements: Iterable[str]) -> None:
    for requirement in requirements:
        try:
            importlib.metadata.distribution(library_name(requirement))
        except importlib.metadata.PackageNotFoundError:
            raise GraderFault(
                f"the rubric names the library {requirement}, which is not installed. Run: pip install '{requirement}'"
            ) from None
