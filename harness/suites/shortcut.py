"""Reaches a suite's verdicts from one replay of the reference's calls, where that provably changes nothing.

1. The submission answers the recorded calls in batches. It is sent no answer.
2. A test whose answers all equal the reference's would go exactly as it did for the reference, so it passes.
3. pytest runs the other tests against the submission's answers.
4. If a test then stopped early, a new process is given just the calls that were really made, and must repeat itself.

Whenever a step does not hold, the suite is simply run live.
"""

import os

from harness.assignment.model import Files
from harness.suites.events import COLLECTION, Ending, Finished
from harness.suites.recording import Recording
from harness.suites.session import Run
from harness.suites.suite import Suite
from harness.suites.transcript import Transcript, replay

SETTING = "HARNESS_SHORTCUTS"


def shortcuts_allowed() -> bool:
    return os.environ.get(SETTING) != "0"


class Shortcut:
    def __init__(self, suite: Suite, recording: Recording) -> None:
        self._suite, self._recording = suite, recording
        self._stands_alone: dict[frozenset[str], bool] = {}

    def run(self, files: Files) -> Run | None:
        recorded = self._recording.transcript
        theirs = self._replay(files, recorded)
        if theirs is None:
            return None
        differing = frozenset(case for case in recorded if theirs[case].answers != recorded[case].answers)
        if any(theirs[case].answers[0] != recorded[case].answers[0] for case in differing - {COLLECTION}):
            return None  # Threads were left running.
        only = None if COLLECTION in differing else differing
        run = (
            self._suite.run_canned(theirs, only, lambda _, end: end.ending is Ending.CUT_SHORT) if differing else Run()
        )
        if run.abandoned or run.restarts or run.errors or (only and set(run.endings) != only):
            return None
        if only and not all(map(run.passed, only)) and not self._passes_on_reference(only):
            return None
        made = {case: run.transcript.get(case, segment) for case, segment in theirs.items()}
        if made != theirs and self._replay(files, made) != made:
            return None
        if only is not None:
            run.endings |= {case: Finished(Ending.PASSED) for case in recorded if case and case not in only}
        return run

    def _replay(self, files: Files, transcript: Transcript) -> Transcript | None:
        bench = self._suite.bench
        with bench.workspace(files) as folder, bench.module_process(folder) as process:
            return replay(process, transcript, bench.limits.call_seconds)

    def _passes_on_reference(self, selection: frozenset[str]) -> bool:
        """Whether these tests can run without the others, so that a failure is the submission's."""
        if selection not in self._stands_alone:
            run = self._suite.run_canned(self._recording.transcript, selection)
            self._stands_alone[selection] = not run.abandoned and all(map(run.passed, selection))
        return self._stands_alone[selection]
