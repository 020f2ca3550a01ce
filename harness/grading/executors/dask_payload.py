"""What a cluster's workers are sent, and what they must have to grade as this machine would."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.assignment.model import Assignment, Rubric
from harness.errors import HarnessError
from harness.files import Files
from harness.grading.grader_setup import GraderSetup
from harness.grading.versions import ABSENT, LOADED_HARNESS, versions_of
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.suites.recording import Recording
from harness.sandbox import isolation
from harness.sandbox.display import require_display


@dataclass(frozen=True)
class WorkerPayload:
    """All that a worker is sent once a run. Its paths are text, since a worker may run another system."""

    rubric: Rubric
    files: Files  # The assignment's snapshot.
    bug_set: BugSet | None
    recordings: Mapping[str, Recording]
    root: str  # This and the `hidden` folders are kept from student code, in case a worker shares their disk.
    hidden: tuple[str, ...]
    shortcuts: bool

    @classmethod
    def of(cls, setup: GraderSetup, recordings: Mapping[str, Recording]) -> "WorkerPayload":
        assignment = setup.assignment
        assert assignment.snapshot is not None
        return cls(
            rubric=assignment.rubric,
            files=assignment.snapshot,
            bug_set=setup.bug_set,
            recordings=dict(recordings),
            root=str(assignment.root),
            hidden=tuple(map(str, setup.hidden)),
            shortcuts=setup.shortcuts,
        )

    def setup(self) -> GraderSetup:
        assignment = Assignment(Path(self.root), self.rubric, self.files)
        return GraderSetup(assignment, tuple(map(Path, self.hidden)), self.bug_set, self.shortcuts)


def why_unfit(wanted: Mapping[str, str], needs_display: bool) -> str:
    """Why this machine must not grade, or nothing. Other versions call it, so keep its name and its signature."""
    found = versions_of(wanted)
    differences = []
    for name, version in wanted.items():
        if found[name] == version:
            continue
        if found[name] == ABSENT:
            differences.append(f"it lacks {name} {version}")
        else:
            differences.append(f"it has {name} {found[name]}, not {version}")
    if differences:
        return f"{'; '.join(differences)}. Install there what is installed here, and restart it."
    if found["harness"] != LOADED_HARNESS:
        return "its harness has changed since it started. Restart it."
    try:
        isolation.mode()
        if needs_display:
            require_display(allow_desktop=False)
    except HarnessError as error:
        return str(error)
    return ""
