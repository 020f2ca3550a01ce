"""Grades one submission: turns its files into the details of each part."""

import dataclasses
import functools
import importlib.metadata
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from harness.assignment.model import Assignment, library_name
from harness.errors import GraderFault, NoVerdict
from harness.files import Files
from harness.grading.job import Job, Outcome, fault_outcome
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.student_tests.judge import judge_student_tests
from harness.parts.student_tests.targets import Targets
from harness.parts.suites.cross_check import Difference, cross_check
from harness.parts.suites.judge import SuiteJudge
from harness.parts.suites.recording import Recording
from harness.parts.suites.reference_run import record
from harness.parts.suites.suite import Suite
from harness.parts.suites.suite_files import SuiteFiles
from harness.results.details import Details, SuiteDetails
from harness.runner.large_libraries import modules_to_preload
from harness.runner.run_context import PRELOAD, RunContext
from harness.runner.run_policy import FOR_GRADING
from harness.sandbox import isolation
from harness.sandbox.sandbox import Sandbox
from harness.sandbox.time_budget import OutOfTime, TimeBudget

_Grader = TypeVar("_Grader", bound="SubmissionGrader")


class SubmissionGrader:
    """A grader with one sandbox, which grades submissions one after another."""

    policy = FOR_GRADING

    def __init__(self, assignment: Assignment, hidden: Iterable[Path], bug_set: BugSet | None, shortcuts: bool) -> None:
        self.assignment = assignment
        self.bug_set = bug_set
        self._shortcuts = shortcuts
        self.recordings: Mapping[str, Recording] = {}
        _require_libraries(assignment.rubric.libraries)
        self._hidden = (assignment.root, *hidden)
        self._sandbox: Sandbox | None = None
        self._suites: dict[str, Suite] = {}

    def __enter__(self: _Grader) -> _Grader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any later work starts from a new sandbox."""
        if self._sandbox:
            self._sandbox.close()
        self._suites = {}
        for name in ("context", "targets"):
            vars(self).pop(name, None)

    @functools.cached_property
    def context(self) -> RunContext:
        self._sandbox = Sandbox(self._hidden, PRELOAD, modules_to_preload(self.assignment))
        return RunContext(self.assignment, self._sandbox, self.policy, shortcuts=self._shortcuts)

    @functools.cached_property
    def targets(self) -> Targets:
        assert self.assignment.rubric.student_tests is not None
        return Targets(self.context, self.assignment.rubric.student_tests)

    def suite(self, name: str) -> Suite:
        if name not in self._suites:
            rule = self.assignment.rubric.suite(name)
            assert rule is not None
            self._suites[name] = Suite(self.context, SuiteFiles(self.assignment, rule))
        return self._suites[name]

    def record(self, name: str) -> Recording:
        """Run a suite on the reference."""
        self.context.budget = TimeBudget()
        return record(self.suite(name))

    def grade(self, job: Job) -> Outcome:
        """The job's outcome. Whatever goes wrong holds this submission alone."""
        details: dict[str, Details] = {}
        seconds: dict[str, float] = {}
        outcome = self._grade_parts(job, details, seconds)
        return dataclasses.replace(outcome, details=details, seconds=seconds, unprotected=isolation.unprotected())

    def _grade_parts(self, job: Job, details: dict[str, Details], seconds: dict[str, float]) -> Outcome:
        """Add each finished part to `details` and `seconds`. The outcome says why any other is missing."""
        undecided = ""
        try:
            self.context.budget = TimeBudget(self.assignment.rubric.limits.submission_seconds)
            for part in job.parts:
                began = time.monotonic()
                try:
                    details[part] = self._details(part, job.files)
                    seconds[part] = round(time.monotonic() - began, 3)
                except NoVerdict as reason:
                    undecided = undecided or str(reason)
            if job.cross_check:
                details |= self._cross_checked(job.files, {**job.judged_earlier, **details})
        except OutOfTime as overrun:
            held = (
                f"It used up its {overrun.seconds:g} seconds during the part {part}, so not every test was "
                "run. Look for slow code, or raise limits.submission_seconds in the rubric."
            )
            return Outcome(job.key, held=held, out_of_time=True)
        except Exception as error:
            self.close()
            cause = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            return fault_outcome(job, cause)
        return Outcome(job.key, held=undecided)

    def differences(self, part: str, files: Files, details: SuiteDetails) -> list[Difference]:
        """Where plain pytest disagrees with these verdicts. Raises OutOfTime if it takes too long to say."""
        suite = self.suite(part)
        suite.recording = self.recordings[part]
        with self.context.separate_budget(self.assignment.rubric.limits.submission_seconds):
            return cross_check(suite, files, details)

    def _cross_checked(self, files: Files, parts: Mapping[str, Details]) -> dict[str, Details]:
        """The suites' details, each with what plain pytest says. Nothing that goes wrong here may change a grade."""
        checked: dict[str, Details] = {}
        for part, details in parts.items():
            if not isinstance(details, SuiteDetails):
                continue
            try:
                lines = tuple(map(str, self.differences(part, files, details)))
            except OutOfTime:
                lines = (f"plain pytest ran out of time on {part}_tests, so they were not compared",)
            except (GraderFault, NoVerdict, OSError):  # Its message could hold what student code read.
                lines = (f"plain pytest could not finish {part}_tests, so they were not compared",)
                self.close()
            checked[part] = replace(details, cross_check=lines)
        return checked

    def _details(self, part: str, files: Files) -> Details:
        if part == "style":
            from harness.parts.style.check import check_style

            return check_style(self.assignment, files)
        if part == "student_tests":
            return judge_student_tests(self.targets, self.bug_set, files)
        return SuiteJudge(self.suite(part), self._recording(part)).details(files)

    def _recording(self, suite: str) -> Recording | None:
        return self.recordings[suite]


def _require_libraries(requirements: Iterable[str]) -> None:
    for requirement in requirements:
        try:
            importlib.metadata.distribution(library_name(requirement))
        except importlib.metadata.PackageNotFoundError:
            raise GraderFault(
                f"the rubric names the library {requirement}, which is not installed. Run: pip install '{requirement}'"
            ) from None
