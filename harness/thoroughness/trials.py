"""Runs a student's test file: on their own code, on the reference, or on a bug."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from harness.assignment.model import Files, module_name
from harness.sandbox.order import REUSED_FOLDER
from harness.sandbox.process import OutOfTime
from harness.suites.answerers import Allowance, Answerer, Live
from harness.suites.confined import ConfinedTests
from harness.suites.events import COLLECTION, Ending, RunOrder, call_allowance
from harness.suites.session import Enough, Run, never, was_stopped
from harness.thoroughness.bugset import Bug
from harness.thoroughness.targets import Targets

_CASES_PER_SECOND = 100  # Of the rubric's submission_seconds: a file with more cases than that is held.


class Trials:
    """Each run has a new process and a new folder, and from inside only the answers tell one from another."""

    def __init__(self, targets: Targets, files: Files) -> None:
        self._targets, self._bench, self._rule, self.files = targets, targets.bench, targets.rule, files
        self._on_own_code = ConfinedTests(targets.bench, files)
        self._on_bugs = ConfinedTests(
            targets.bench, files, folder_name=REUSED_FOLDER if targets.bench.shortcuts else ""
        )

    def _order(self, folder: Path, **more: object) -> RunOrder:
        return RunOrder(
            interface=self._bench.interface,
            root=str(folder),
            paths=(str(folder / self._rule.file),),
            modules=str(folder),
            by_student=True,
            max_cases=max(1000, round(_CASES_PER_SECOND * self._bench.limits.submission_seconds)),
            **more,  # type: ignore[arg-type]
        )

    def _seconds(self, case: str) -> float:
        seconds = self._bench.limits.test_seconds
        return 2 * seconds if case == COLLECTION else seconds  # Thousands of parametrized cases take a while.

    def on_own_code(self) -> Run:
        """It ends at the first endless loop or crash, which already decides the score.

        Tracing is what cuts a test short after `max_calls`, but it also slows the code down. So a test has timed out
        only if it does so both with tracing and without. The runs that this takes are not charged to the student.
        """
        bench = self._bench
        switches: frozenset[str] = frozenset()
        while True:
            with bench.separate_budget(bench.budget.seconds, bench.budget.spent) as budget:
                run = self._traced_run(tracing_switches=switches)
            timed_out = [case for case, finished in run.endings.items() if finished.ending is Ending.TIMED_OUT]
            if not timed_out or timed_out[0] in switches:
                bench.budget.spent = budget.spent
                return run
            switches |= {timed_out[0]}

    def unrun_lines(self) -> dict[str, tuple[int, ...]] | None:
        """The lines of the student's own code that their tests never run, or None if tracing them is too slow."""
        bench = self._bench
        with contextlib.suppress(OutOfTime), bench.separate_budget(bench.limits.submission_seconds):
            run = self._traced_run(trace_lines=True)
            return None if any(finished.was_stopped for finished in run.endings.values()) else run.unrun_lines
        return None

    def _traced_run(self, **more: object) -> Run:
        more |= {"watched": self._targets.files, "max_calls": self._rule.max_calls}
        return self._on_own_code.run(lambda folder: self._order(folder, **more), self._seconds, was_stopped)

    def live(self, bug: Bug | None, enough: Enough = never) -> Run:
        """Run the whole file, in order, on the reference or on one bug."""
        bench, stand_ins = self._bench, tuple(map(module_name, self._targets.files))
        fatal_imports: dict[bytes, bytes] = {}

        @contextlib.contextmanager
        def answerer(tests_folder: Path) -> Iterator[Answerer]:
            with bench.workspace({}) as folder, self._targets.start(bug, folder, tests_folder) as process:
                yield Live(process, bench.limits, fatal_imports, self._allowance, student_tests=True)

        return self._on_bugs.run(
            lambda folder: self._order(folder, stand_ins=stand_ins, explain=False), self._seconds, enough, answerer
        )

    def _allowance(self, case: str, used: int) -> Allowance:
        calls = call_allowance(self._rule.max_calls * (10 if case == COLLECTION else 1), used)
        return Allowance(calls=calls, items=calls)
