"""What a cluster's workers are sent, and what they must have to grade as this machine would."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.assignment.model import Rubric
from harness.errors import HarnessError
from harness.files import Files
from harness.grading.versions import ABSENT, LOADED_HARNESS, versions_of
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.suites.recording import Recording
from harness.sandbox import isolation
from harness.sandbox.display import require_display


@dataclass(frozen=True)
class WorkerPayload:
    rubric: Rubric
    files: Files  # The assignment's snapshot.
    bug_set: BugSet | None
    recordings: Mapping[str, Recording]
    hidden: tuple[str, ...]  # The instructor's folders, in case a worker shares that disk. The first is the root.
    shortcuts: bool


def why_unfit(wanted: Mapping[str, str], needs_display: bool) -> str:
    """Why this machine must not grade, or nothing. Other versions call it, so keep its name and its plain arguments."""
    found = versions_of(wanted)
    if differences := [
        f"it lacks {name} {version}" if found[name] == ABSENT else f"it has {name} {found[name]}, not {version}"
        for name, version in wanted.items()
        if found[name] != version
    ]:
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
