"""Tries bugs on one of the instructor's suites, to find out what each one changes."""

from dataclasses import dataclass, field
from pathlib import Path

from harness.authoring.bugs.reference_calls import CallId
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.replayer import Replayer
from harness.parts.student_tests.targets import Targets
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite import Suite
from harness.runner.events import Ending, Finished
from harness.runner.module_process import ModuleProcess
from harness.runner.session import Run, StopCondition, never_stop, was_stopped
from harness.runner.transcript import as_one_segment
from harness.runner.verdicts import weight_of

# A test's failure is a difference too. It is kept under a position that no call has.
_WHOLE_TEST = -1
_TEST_FAILED = b"the test failed"


@dataclass
class BugEffects:
    """What the suites saw of one bug."""

    # Each of its answers that is not the reference's.
    differences: dict[CallId, bytes] = field(default_factory=dict)
    caught: bool = False
    hangs: bool = False


class SuiteBugTester:
    """One of the instructor's suites, ready to be run or replayed on one bug after another."""

    def __init__(self, targets: Targets, suite: Suite, recording: Recording) -> None:
        self._targets = targets
        self._suite = suite

        # A test that needs the reference's files, as one of a script does, fails in this
        # run, and so can catch nothing.
        on_reference = self._run(None, never_stop)
        weighted = [case.id for case in recording.cases if weight_of(case, suite.rule)]
        self._counted_cases = set(filter(on_reference.passed, weighted))

        self.reference_transcript = on_reference.transcript
        self._reference_calls = as_one_segment(on_reference.transcript)
        self._call_ids: list[CallId] = []
        for case, segment in on_reference.transcript.items():
            self._call_ids += [CallId(case, n) for n in range(len(segment.answers))]

        self._replayer = Replayer(targets, self._reference_calls, {})
        was_disturbed = on_reference.touched_files or on_reference.restarts
        self._is_replayable = recording.replayable and not was_disturbed

    def close(self) -> None:
        self._replayer.close()

    def add_effects(self, bug: Bug, effects: BugEffects) -> bool:
        """Add what this suite sees of the bug to `effects`. Returns whether `catches` must still be asked.

        That is so after a replay, which shows different answers but not whether a test
        fails for them.
        """
        answers = self._replayer.answers(bug) if self._is_replayable else None
        if answers is None:
            self._add_effects_of_a_run(bug, effects)
            return False
        correct_answers = self._reference_calls.answers
        for call, correct, answer in zip(self._call_ids, correct_answers, answers, strict=True):
            if answer != correct:
                effects.differences[call] = answer
        return answers != correct_answers

    def catches(self, bug: Bug) -> bool:
        """Run the suite on the bug, and say whether a test that counts fails."""
        return self._has_failure(self._run(bug, self._is_failure))

    def _add_effects_of_a_run(self, bug: Bug, effects: BugEffects) -> None:
        run = self._run(bug, was_stopped)
        if any(end.was_stopped for end in run.endings.values()):
            effects.hangs = True
        if self._has_failure(run):
            effects.caught = True
        # Paths of scratch folders differ from run to run, so only a failing test's
        # answers are compared.
        for case in self._counted_cases & run.transcript.keys():
            if run.passed(case):
                continue
            effects.differences[CallId(case, _WHOLE_TEST)] = _TEST_FAILED
            correct_answers = self.reference_transcript[case].answers
            pairs = zip(correct_answers, run.transcript[case].answers, strict=False)
            for position, (correct, answer) in enumerate(pairs):
                if answer != correct:
                    effects.differences[CallId(case, position)] = answer

    def _run(self, bug: Bug | None, stop_when: StopCondition) -> Run:
        def start(folder: Path) -> ModuleProcess:
            return self._targets.start_module_process(bug, folder, working_folder=folder)

        return self._suite.run_bridged({}, stop_when=stop_when, start_module_process=start)

    def _is_failure(self, case: str, finished: Finished) -> bool:
        return case in self._counted_cases and finished.ending is not Ending.PASSED

    def _has_failure(self, run: Run) -> bool:
        not_collected = tuple(run.errors)
        if any(case.startswith(not_collected) for case in self._counted_cases):
            return True
        return any(self._is_failure(case, end) for case, end in run.endings.items())
