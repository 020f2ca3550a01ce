"""Finds which bugs a student's tests catch.

A bug is caught when a test passes on the reference, gets a different answer from the
bug, and fails for that reason. So the whole file is run on each bug, in order, up to
the first such failure. A run is left out only if it has been made already: that is, if
the bug answers the calls of an earlier run exactly as they were answered then.
"""

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.replayer import Replayer
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.runner.events import COLLECTION, Ending, Finished
from harness.runner.session import Run
from harness.runner.transcript import as_one_segment

_CONTROL_RUNS = 8  # Further runs on the reference, to find tests that fail by chance.
_PASSING = (Ending.PASSED, Ending.CUT_SHORT, Ending.EXPECTED_FAILURE)


@dataclass(frozen=True)
class Catch:
    """The test that caught a bug."""

    case: str
    by_assertion: bool  # The test itself objected, rather than being hit by an exception.


class _EarlierRun(NamedTuple):
    """A run that made the same calls as the run on the reference, or the first of them."""

    answers: list[bytes]
    catch: Catch | None


class BugCatcher:
    """The search for the bugs that one student's tests catch. `try_bugs` fills in its public attributes."""

    def __init__(self, targets: Targets, runs: StudentTestRuns, on_reference: Run) -> None:
        self._context = targets.context
        self._runs = runs
        self._on_reference = on_reference
        self._passing_on_reference = _passing_tests(on_reference)
        self._reference_calls = as_one_segment(on_reference.transcript)
        self._replayer = Replayer(targets, self._reference_calls, runs.files)
        self._earlier_runs = [_EarlierRun(self._reference_calls.answers, None)]

        self.caught: dict[Bug, Catch] = {}
        self.prerequisites_caught: set[Bug] = set()
        self.unreliable: set[str] = set()  # Tests that have failed with no bug to blame.

    def try_bugs(self, bugs: list[Bug], prerequisites: dict[Bug, Bug]) -> None:
        """Find out which of the bugs are caught.

        `prerequisites` gives, for some bugs, another that must be caught for them to count.
        """
        if not self._passing_on_reference:
            return
        distinct_prerequisites = list(dict.fromkeys(prerequisites.values()))
        with contextlib.closing(self._replayer):
            catches = self._reliable_catches(distinct_prerequisites + bugs, prerequisites)
        self.prerequisites_caught = catches.keys() & distinct_prerequisites
        for bug in bugs:
            if bug in catches and _meets_prerequisite(bug, prerequisites, catches):
                self.caught[bug] = catches[bug]

    def _reliable_catches(self, bugs: list[Bug], prerequisites: dict[Bug, Bug]) -> dict[Bug, Catch]:
        """Try each bug, and try it again whenever the test that caught it proves unreliable."""
        catches: dict[Bug, Catch] = {}
        waiting = bugs
        while waiting:
            for bug in waiting:
                if not _meets_prerequisite(bug, prerequisites, catches):
                    continue
                if catch := self._try(bug):
                    catches[bug] = catch
            if catches:
                self._find_unreliable_tests()
            waiting = [bug for bug, catch in catches.items() if self._is_unreliable(catch)]
            for bug in waiting:
                del catches[bug]
        return catches

    def _try(self, bug: Bug) -> Catch | None:
        if earlier := self._same_earlier_run(bug):
            self._context.shortcuts_taken += 1
            return earlier.catch
        return self._run(bug)

    def _same_earlier_run(self, bug: Bug) -> _EarlierRun | None:
        """An earlier run that a run on this bug would only repeat."""
        if not (self._context.shortcuts and _transcript_holds_everything(self._on_reference)):
            return None
        answers = self._replayer.answers(bug, until_different=True)
        if answers is None:
            return None
        for earlier in self._earlier_runs:
            if _starts_with(answers, earlier.answers) and not self._is_unreliable(earlier.catch):
                return earlier
        return None

    def _run(self, bug: Bug) -> Catch | None:
        run = self._runs.on_bug(bug, stop_when=self._is_new_failure)
        calls = as_one_segment(run.transcript)
        got_other_answers = not _starts_with(self._reference_calls.answers, calls.answers)
        # Through files, a bug can mislead a test without giving any other answer, also
        # by writing none.
        uses_files = run.touched_files or self._on_reference.touched_files
        catch = self._catch_in(run)
        if catch and not (got_other_answers or uses_files):
            self.unreliable.add(catch.case)
            return self._run(bug)
        made_same_calls = _starts_with(self._reference_calls.requests, calls.requests)
        if made_same_calls and _transcript_holds_everything(run):
            self._earlier_runs.append(_EarlierRun(calls.answers, catch))
        return catch

    def _catch_in(self, run: Run) -> Catch | None:
        if self._has_new_errors(run) and COLLECTION not in self.unreliable:
            only_raised = all(error.actual.startswith("raised") for error in run.errors.values())
            return Catch(COLLECTION, by_assertion=not only_raised)
        for case, finished in run.endings.items():
            if self._is_new_failure(case, finished):
                return Catch(case, finished.by_assertion)
        return None

    def _has_new_errors(self, run: Run) -> bool:
        """Whether the file could not be collected in this run, though it could on the reference."""
        return bool(run.errors) and not self._on_reference.errors

    def _is_new_failure(self, case: str, finished: Finished) -> bool:
        can_catch = case in self._passing_on_reference and case not in self.unreliable
        return can_catch and finished.is_failure

    def _is_unreliable(self, catch: Catch | None) -> bool:
        return catch is not None and catch.case in self.unreliable

    def _find_unreliable_tests(self) -> None:
        """Run the file on the reference again. A test that fails by chance or by the clock must not catch anything."""
        for _ in range(_CONTROL_RUNS):
            run = self._runs.on_reference()
            self.unreliable |= self._passing_on_reference - _passing_tests(run)
            if self._has_new_errors(run):
                self.unreliable.add(COLLECTION)


def _meets_prerequisite(bug: Bug, prerequisites: dict[Bug, Bug], catches: dict[Bug, Catch]) -> bool:
    return bug not in prerequisites or prerequisites[bug] in catches


def _starts_with(frames: list[bytes], start: list[bytes]) -> bool:
    return frames[: len(start)] == start


def _passing_tests(run: Run) -> set[str]:
    return {case for case, end in run.endings.items() if end.ending in _PASSING}


def _transcript_holds_everything(run: Run) -> bool:
    """Whether the transcript holds all that passed between the tests and the code."""
    was_stopped = any(end.was_stopped for end in run.endings.values())
    if was_stopped or run.restarts or run.touched_files:
        return False
    return as_one_segment(run.transcript).complete
