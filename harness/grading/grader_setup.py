"""What another process needs in order to grade as this one would."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.assignment.model import Assignment
from harness.parts.student_tests.bug_set import BugSet

if TYPE_CHECKING:
    from harness.grading.submission_grader import SubmissionGrader


@dataclass(frozen=True)
class GraderSetup:
    """The arguments of a SubmissionGrader, in a form that can be pickled."""

    assignment: Assignment  # With its snapshot, so nothing is read from its folder.
    hidden: tuple[Path, ...]  # Folders that student code must not read, beside the assignment's own.
    bug_set: BugSet | None
    shortcuts: bool

    def open(self) -> "SubmissionGrader":
        from harness.grading.submission_grader import SubmissionGrader  # Slow to import, and a regrade may need none.

        return SubmissionGrader(self.assignment, self.hidden, self.bug_set, self.shortcuts)
