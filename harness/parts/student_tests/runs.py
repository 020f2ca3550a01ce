"""Runs a student's test file: on their own code, on the reference, or on a bug."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from harness.files import Files, module_name
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets
from harness.runner.confined_tests import ConfinedTests
from harness.runner.events import COLLECTION, Ending, RunConfig, call_allowance
from harness.runner.folder_names import REUSED_FOLDER
from harness.runner.responders import CallAllowance, ModuleResponder, Responder
from harness.runner.session import Run, StopCondition, never_stop, was_stopped
from harness.sandbox.time_budget import OutOfTime

_CASES_PER_SECOND = 100  # Of the rubric's submission_seconds: a file with more cases than that is held.


class StudentTestRuns:
    """Each run has a new process and a new folder, and from inside only the answers tell one from another."""

    def __init__(self, targets: Targets, files: Files) -> None:
        self._targets, self._context, self._rule, self.files = targets, targets.context, targets.rule, files
        self._on_own_code = ConfinedTests(targets.context, files)
        self._on_bugs = ConfinedTests(
            targets.context, files, folder_name=REUSED_FOLDER if targets.context.shortcuts else ""
        )

    def _config(self, folder: Path, **more: object) -> RunConfig:
        return RunConfig(
            interface=self._context.interface,
            root=str(folder),
            paths=(str(folder / self._rule.file),),
            modules=str(folder),
            by_student=True,
            max_cases=max(1000, round(_CASES_PER_SECOND * self._context.limits.submission_seconds)),
            **more,  # type: ignore[arg-type]
        )

    def _seconds(self, case: str) -> float:
        seconds = self._context.limits.test_seconds
        return 2 * seconds if case == COLLECTION else seconds  # Thousands of parametrized cases take a while.

    def on_own_code(self) -> Run:
        """It ends at the first endless loop or crash, which already decides the score.

        Tracing is what cuts a test short after `max_calls`, but it also slows the code down. So a test has timed out
        only if it does so both with tracing and without. The runs that this takes are not charged to the student.
        """
        context = self._context
        switches: frozenset[str] = frozenset()
        while True:
            with context.separate_budget(context.budget.seconds, context.budget.spent) as budget:
                run = self._traced_run(tracing_switches=switches)
            timed_out = [case for case, finished in run.endings.items() if finished.ending is Ending.TIMED_OUT]
            if not timed_out or timed_out[0] in switches:
                context.budget.spent = budget.spent
                return run
            switches |= {timed_out[0]}

    def unrun_lines(self) -> dict[str, tuple[int, ...]] | None:
        """The lines of the student's own code that their tests never run, or None if tracing them is too slow."""
        context = self._context
        with contextlib.suppress(OutOfTime), context.separate_budget(context.limits.submission_seconds):
            run = self._traced_run(trace_lines=True)
            return None if any(finished.was_stopped for finished in run.endings.values()) else run.unrun_lines
        return None

    def _traced_run(self, **more: object) -> Run:
        more |= {"traced_files": self._targets.files, "max_calls": self._rule.max_calls}
        return self._on_own_code.run(lambda folder: self._config(folder, **more), self._seconds, was_stopped)

    def live(self, bug: Bug | None, stop_when: StopCondition = never_stop) -> Run:
        """Run the whole file, in order, on the reference or on one bug."""
        context, stand_in_modules = self._context, tuple(map(module_name, self._targets.files))
        fatal_imports: dict[bytes, bytes] = {}

        @contextlib.contextmanager
        def responder(tests_folder: Path) -> Iterator[Responder]:
            with context.workspace({}) as folder, self._targets.start(bug, folder, tests_folder) as process:
                yield ModuleResponder(process, context.limits, fatal_imports, self._allowance, student_tests=True)

        return self._on_bugs.run(
            lambda folder: self._config(folder, stand_in_modules=stand_in_modules, explain=False),
            self._seconds,
            stop_when,
            responder,
        )

    def _allowance(self, case: str, used: int) -> CallAllowance:
        calls = call_allowance(self._rule.max_calls * (10 if case == COLLECTION else 1), used)
        return CallAllowance(calls=calls, items=calls)
