"""Finds which bugs a student's tests catch.

A bug is caught when a test passes on the reference, gets a different answer from the bug, and fails for that reason.
So the whole file is run on each bug, in order, up to the first such failure. A run is left out only if it has been made
already: that is, if the bug answers the calls of an earlier run exactly as they were answered then.
"""

import contextlib
from dataclasses import dataclass

from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.replaying import Replayer
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.runner.events import COLLECTION, Ending, Finished
from harness.runner.session import Run
from harness.runner.transcript import as_one_segment

_CONTROL_RUNS = 8
_FINE = (Ending.PASSED, Ending.CUT_SHORT, Ending.EXPECTED_FAILURE)


@dataclass(frozen=True)
class Catch:
    """The test that caught a bug."""

    case: str
    by_assertion: bool


class BugCatcher:
    def __init__(self, targets: Targets, runs: StudentTestRuns, baseline: Run) -> None:
        """`baseline` is the file's run on the reference."""
        self._context, self._runs, self._baseline = targets.context, runs, baseline
        self._good = _fine_tests(baseline)
        self._calls = as_one_segment(baseline.transcript)
        self._replayer = Replayer(targets, self._calls, runs.files)
        # Runs that made the baseline's calls, or the first of them: the answers that each got, and its result.
        self._earlier_runs: list[tuple[list[bytes], Catch | None]] = [(self._calls.answers, None)]
        self.caught: dict[Bug, Catch] = {}
        self.unreliable: set[str] = set()
        self.gates_caught: set[Bug] = set()

    def hunt(self, bugs: list[Bug], gates: dict[Bug, Bug]) -> None:
        """`gates` gives, for some bugs, another that must be caught for them to count."""
        catches: dict[Bug, Catch] = {}
        waiting = [*dict.fromkeys(gates.values()), *bugs] if self._good else []
        with contextlib.closing(self._replayer):
            while waiting:
                for bug in waiting:
                    is_worth_trying = bug not in gates or gates[bug] in catches
                    if is_worth_trying and (catch := self._try(bug)):
                        catches[bug] = catch
                if catches:
                    self._find_unreliable_tests()
                waiting = [bug for bug, catch in catches.items() if catch.case in self.unreliable]
                catches = {bug: catch for bug, catch in catches.items() if catch.case not in self.unreliable}
        self.caught = {bug: catches[bug] for bug in bugs if bug in catches and gates.get(bug, bug) in catches}
        self.gates_caught = {gate for gate in gates.values() if gate in catches}

    def _try(self, bug: Bug) -> Catch | None:
        if self._context.shortcuts and _is_told_by_its_calls(self._baseline):
            answers = self._replayer.answers(bug, until_different=True)
            for heard, catch in self._earlier_runs:
                is_same_run = answers is not None and answers[: len(heard)] == heard
                if is_same_run and not (catch and catch.case in self.unreliable):
                    self._context.shortcuts_taken += 1
                    return catch
        return self._run(bug)

    def _run(self, bug: Bug) -> Catch | None:
        run = self._runs.live(bug, self._is_new_failure)
        calls = as_one_segment(run.transcript)
        # Through files, a bug can mislead a test without giving any other answer, also by writing none.
        uses_files = run.touched_files or self._baseline.touched_files
        was_misled = uses_files or calls.answers != self._calls.answers[: len(calls.answers)]
        catch = self._catch_in(run)
        if catch and not was_misled:
            self.unreliable.add(catch.case)
            return self._run(bug)
        if _is_told_by_its_calls(run) and calls.requests == self._calls.requests[: len(calls.requests)]:
            self._earlier_runs.append((calls.answers, catch))
        return catch

    def _catch_in(self, run: Run) -> Catch | None:
        if run.errors and not self._baseline.errors and COLLECTION not in self.unreliable:
            return Catch(COLLECTION, any(not failure.actual.startswith("raised") for failure in run.errors.values()))
        for case, finished in run.endings.items():
            if self._is_new_failure(case, finished):
                return Catch(case, finished.by_assertion)
        return None

    def _is_new_failure(self, case: str, finished: Finished) -> bool:
        return finished.is_failure and case in self._good and case not in self.unreliable

    def _find_unreliable_tests(self) -> None:
        """A test that fails by chance or by the clock must not catch anything."""
        for _ in range(_CONTROL_RUNS):
            run = self._runs.live(None)
            self.unreliable |= self._good - _fine_tests(run)
            if run.errors and not self._baseline.errors:
                self.unreliable.add(COLLECTION)


def _fine_tests(run: Run) -> set[str]:
    return {case for case, finished in run.endings.items() if finished.ending in _FINE}


def _is_told_by_its_calls(run: Run) -> bool:
    """Whether the transcript holds all that passed between the tests and the code."""
    was_stopped = any(finished.was_stopped for finished in run.endings.values())
    return not (run.restarts or was_stopped or run.touched_files) and as_one_segment(run.transcript).complete
