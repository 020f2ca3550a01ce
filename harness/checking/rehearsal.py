"""Runs a student's tests across the bridge, as grading does, with their own code where the reference would be."""

import contextlib
from pathlib import Path

from harness.errors import NoVerdict
from harness.files import Files
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.runner.module_process import ModuleProcess
from harness.runner.session import Run
from harness.sandbox.time_budget import OutOfTime


class _OwnCodeAsTargets(Targets):
    def start_module_process(self, bug: Bug | None, folder: Path, working_folder: Path) -> ModuleProcess:
        """The tests' working folder has the student's files."""
        return self.context.module_process(working_folder)


def rehearse(targets: Targets, files: Files) -> Run:
    """The run is empty if it cannot be finished. It serves only for notes."""
    context = targets.context
    runs = StudentTestRuns(_OwnCodeAsTargets(context, targets.rule), files, seeds_by_position=True)
    with contextlib.suppress(OutOfTime, NoVerdict), context.separate_budget(context.limits.submission_seconds):
        return runs.on_reference()
    return Run()
