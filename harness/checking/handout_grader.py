"""Runs the parts of a grade that need neither the reference nor the bug set."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.assignment.model import Handout
from harness.checking.uncounted_tests import notes_on_uncounted_tests
from harness.files import Files
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.job import Job, Outcome
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.suites.suite_files import needs_display
from harness.results.details import Details, StudentTestsDetails
from harness.runner.run_policy import RunPolicy
from harness.sandbox.display import require_display


class HandoutGrader(SubmissionGrader):
    """A grader on a student's laptop. It confines the public tests too, since the student may have changed them."""

    policy = RunPolicy(trusts_suites=False, may_use_desktop=True, default_test_seconds=60, default_test_calls=100_000)

    def __init__(self, handout: Handout, hidden: Sequence[Path]) -> None:
        """The code that is run cannot read the `hidden` folders."""
        super().__init__(handout.with_snapshot(), hidden, None, shortcuts_are_on())

    def check(self, files: Files, parts: tuple[str, ...]) -> Outcome:
        if needs_display(self.assignment, parts):
            require_display(allow_desktop=True)
        return self.grade(Job("check", files, parts))

    def _recording(self, suite: str) -> None:
        """There is no reference to record, so the student's own run says which tests there are."""
        return None

    def _details(self, part: str, files: Files) -> Details:
        details = super()._details(part, files)
        if isinstance(details, StudentTestsDetails):
            return replace(details, notes=(*details.notes, *notes_on_uncounted_tests(self.targets, files, details)))
        return details


def check_files(handout: Handout, files: Files, parts: tuple[str, ...], hidden: Sequence[Path]) -> Outcome:
    with HandoutGrader(handout, hidden) as grader:
        return grader.check(files, parts)
