"""Runs a student's test file: on their own code, on the reference, or on a bug."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from harness.files import Files, module_name
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets
from harness.runner.confined_tests import ConfinedTests
from harness.runner.confirmation import confirm_calls
from harness.runner.events import COLLECTION, Ending, RunConfig, call_allowance
from harness.runner.folder_names import REUSED_FOLDER
from harness.runner.notebook_failures import reword_for_notebooks
from harness.runner.responders import CallAllowance, ModuleResponder, Responder
from harness.runner.session import Run, StopCondition, never_stop, was_stopped
from harness.sandbox.time_budget import OutOfTime

FILE_CALLS_FACTOR = 10  # The whole file may make this many times one test's `max_calls`.

# A file may have this many cases for each of the rubric's submission_seconds, and in any
# case the second number. A submission with more is held.
_CASES_PER_SECOND = 100
_CASES_ALWAYS_ALLOWED = 1000


class StudentTestRuns:
    """One student's test file, ready to run on their own code, on the reference or on a bug.

    Each run has a new process and a new folder. From inside, only the answers tell a run
    on the reference from one on a bug.
    """

    def __init__(self, targets: Targets, files: Files, *, seeds_by_position: bool) -> None:
        self.files = files
        self._seeds_by_position = seeds_by_position
        self._targets = targets
        self._context = targets.context
        self._rule = targets.rule
        self._tests_with_own_code = ConfinedTests(self._context, files)
        folder_name = REUSED_FOLDER if self._context.shortcuts else ""
        self._bridged_tests = ConfinedTests(self._context, files, folder_name=folder_name)

    def with_files(self, files: Files) -> "StudentTestRuns":
        """The same tests, with these files in place of the student's."""
        return StudentTestRuns(self._targets, {**self.files, **files}, seeds_by_position=self._seeds_by_position)

    def on_own_code(self) -> Run:
        """Run the file on the student's code, up to the first endless loop or crash, which decides the score.

        Tracing is what cuts a test short after `max_calls`, but it also slows the code
        down. So a test has timed out only if it does so both with tracing and without.
        The extra runs that this takes are not charged to the student.
        """
        context = self._context
        switches: frozenset[str] = frozenset()
        while True:
            with context.separate_budget(context.budget.seconds, context.budget.spent) as budget:
                run = self._run_traced(tracing_switches=switches)
            timed_out = [case for case, end in run.endings.items() if end.ending is Ending.TIMED_OUT]
            if not timed_out or timed_out[0] in switches:
                context.budget.spent = budget.spent
                if not self._tests_with_own_code.has_display:
                    confirm_calls(run, context, self.files)
                reword_for_notebooks(run, context.cell_survey(self.files))
                return run
            switches |= {timed_out[0]}

    def unrun_lines(self) -> dict[str, tuple[int, ...]] | None:
        """The lines of the student's own code that their tests never run, or None if tracing them is too slow."""
        seconds = self._context.limits.submission_seconds
        with contextlib.suppress(OutOfTime), self._context.separate_budget(seconds):
            run = self._run_traced(trace_lines=True)
            if not any(end.was_stopped for end in run.endings.values()):
                return run.unrun_lines
        return None

    def on_reference(self) -> Run:
        """Run the whole file, in order, on the reference."""
        return self._run_bridged(None, never_stop)

    def on_bug(self, bug: Bug, stop_when: StopCondition) -> Run:
        """Run the file, in order, on the reference with one bug."""
        return self._run_bridged(bug, stop_when)

    def _run_traced(self, *, tracing_switches: frozenset[str] = frozenset(), trace_lines: bool = False) -> Run:
        def config(folder: Path) -> RunConfig:
            return replace(
                self._config(folder),
                traced_files=self._targets.files,
                max_calls=self._rule.max_calls,
                tracing_switches=tracing_switches,
                trace_lines=trace_lines,
            )

        return self._tests_with_own_code.run(config, self._time_limit, was_stopped)

    def _run_bridged(self, bug: Bug | None, stop_when: StopCondition) -> Run:
        context = self._context
        target_modules = tuple(map(module_name, self._targets.files))
        fatal_imports: dict[bytes, bytes] = {}
        limits = self._targets.limits

        def config(folder: Path) -> RunConfig:
            return replace(self._config(folder), stand_in_modules=target_modules, explain=False)

        @contextlib.contextmanager
        def open_responder(tests_folder: Path) -> Iterator[Responder]:
            with (
                context.workspace({}) as folder,
                self._targets.start_module_process(bug, folder, tests_folder) as process,
            ):
                yield ModuleResponder(process, limits, fatal_imports, self._allowance, student_tests=True)

        return self._bridged_tests.run(config, self._time_limit, stop_when, open_responder)

    def _config(self, folder: Path) -> RunConfig:
        cases_in_time = round(_CASES_PER_SECOND * self._context.limits.submission_seconds)
        return RunConfig(
            interface=self._context.interface,
            root=str(folder),
            paths=(str(folder / self._rule.file),),
            modules=str(folder),
            by_student=True,
            salt=self._context.salt,
            seeds_by_position=self._seeds_by_position,
            max_cases=max(_CASES_ALWAYS_ALLOWED, cases_in_time),
        )

    def _time_limit(self, case: str) -> float:
        seconds = self._context.limits.test_seconds
        if case == COLLECTION:  # Thousands of parametrized cases take a while.
            return 2 * seconds
        return seconds

    def _allowance(self, case: str, used: int) -> CallAllowance:
        max_calls = self._rule.max_calls
        if case == COLLECTION:
            max_calls *= FILE_CALLS_FACTOR
        calls = call_allowance(max_calls, used)
        return CallAllowance(calls=calls, items=calls, callbacks=calls)
