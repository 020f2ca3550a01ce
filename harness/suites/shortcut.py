"""Reaches a suite's verdicts from one replay of the reference's calls, where that changes nothing.

1. The submission answers the recorded calls in batches. It is sent no answer.
2. A test whose answers all equal the reference's would go exactly as it did for the reference, so it passes.
   So does one that differs only in prints that the suite never reads, or in the order of a list that it never reads.
3. pytest runs the other tests against the submission's answers, unless it has run them on those very answers before.
   Where tests share anything, such as a fixture of wider scope, it runs them all.
4. If a test then stopped early and the code could keep state, a new process is given just the calls that were really
   made, and must repeat its answers.

Whenever a step does not hold, the suite is simply run live.
"""

from collections.abc import Iterable

from harness.assignment.model import Files
from harness.suites.events import COLLECTION, Ending, Finished
from harness.suites.indifference import ignoring_order, only_reorders
from harness.suites.purity import could_keep_state
from harness.suites.recording import Recording
from harness.suites.session import Run
from harness.suites.suite import Suite
from harness.suites.transcript import Segment, Transcript, as_seen, replay

_PASSED = Finished(Ending.PASSED)
_REMEMBERED, _REMEMBERED_BYTES = 12, 200_000  # For each test.


class Shortcut:
    def __init__(self, suite: Suite, recording: Recording) -> None:
        self._suite, self._recorded = suite, recording.transcript
        self._entangled = recording.entangled
        self._ignores_order = dict(recording.ignores_order)
        self._runs: dict[str, list[tuple[Segment, Finished]]] = {case: [] for case in self._recorded}

    def run(self, files: Files) -> Run | None:
        recorded = self._recorded
        theirs = self._replay(files, recorded)
        if theirs is None or any(theirs[case].answers[0] != recorded[case].answers[0] for case in recorded if case):
            return None  # A mark's answer differs when threads were left running.
        differing = self._differing(theirs)
        run = self._judge(theirs, differing)
        if run is None:
            return self._run_live_in_part(files, differing)
        made = {case: run.transcript.get(case, segment) for case, segment in theirs.items()}
        doubtful = made != theirs and not self._tests_are_separate(files)
        return None if doubtful and self._replay(files, made) != made else run

    def _tests_are_separate(self, files: Files) -> bool:
        """Whether nothing that one test does to this code can show in another."""
        return not self._entangled and not could_keep_state(files, self._suite.bench.interface)

    def _run_live_in_part(self, files: Files, differing: set[str]) -> Run | None:
        """A test has made a call that the reference's run did not, as when it passes an answer back."""
        if COLLECTION in differing or not self._tests_are_separate(files):
            return None
        run = self._suite.run_live(files, only=differing)
        run.endings |= {case: _PASSED for case in self._recorded if case and case not in differing}
        return run

    def _replay(self, files: Files, transcript: Transcript) -> Transcript | None:
        bench = self._suite.bench
        with bench.workspace(files) as folder, bench.module_process(folder) as process:
            return replay(process, transcript, bench.limits.call_seconds)

    def _judge(self, theirs: Transcript, differing: set[str]) -> Run | None:
        if COLLECTION in differing or (differing and self._entangled):
            return self._run_canned(theirs, None)
        known = {case: found for case in differing if (found := self._recall(case, theirs[case]))}
        only = frozenset(differing - known.keys())
        run = self._run_canned(theirs, only) if only else Run()
        if run is None or set(run.endings) != only:
            return None
        for case in only:
            if sum(map(len, run.transcript[case].answers)) < _REMEMBERED_BYTES:
                self._runs[case] = [(run.transcript[case], run.endings[case]), *self._runs[case][: _REMEMBERED - 1]]
        for case, (segment, finished) in known.items():
            run.transcript[case], run.endings[case] = segment, finished
        run.endings |= {case: _PASSED for case in theirs if case and case not in differing}
        return run

    def _differing(self, theirs: Transcript) -> set[str]:
        recorded, prints = self._recorded, self._suite.source.reads_output
        differing, reordered = set(), set()
        for case, ours in recorded.items():
            if theirs[case].answers != ours.answers:
                answers, ours = as_seen(theirs[case], prints=prints).answers, as_seen(ours, prints=prints)
                if answers != ours.answers:
                    differing.add(case)
                    reordered |= {case} if case and only_reorders(ours, answers) else set()
        return differing - (set() if self._entangled else self._indifferent(reordered))

    def _indifferent(self, cases: set[str]) -> set[str]:
        if new := cases - self._ignores_order.keys():
            self._ignores_order |= ignoring_order(self._suite, self._recorded, new)
        return {case for case in cases if self._ignores_order[case]}

    def _recall(self, case: str, theirs: Segment) -> tuple[Segment, Finished] | None:
        """An earlier run of this test that heard, up to its end, just what it would hear now."""
        runs = self._runs[case]
        return next((run for run in runs if run[0].answers == theirs.answers[: len(run[0].answers)]), None)

    def _run_canned(self, script: Transcript, only: Iterable[str] | None) -> Run | None:
        run = self._suite.run_canned(script, only, lambda _, finished: finished.ending is Ending.CUT_SHORT)
        return None if run.abandoned or run.restarts or run.errors else run
