"""Tries bugs on the instructor's suites, to find out what each one changes."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.authoring.bugs.reference_calls import CallId, ReferenceCalls
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.luck import OTHER_SALTS, steady_cases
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


class SuiteCatch(NamedTuple):
    """A test that counts, and fails on a bug."""

    tester: "SuiteBugTester"
    case: str


@dataclass
class BugEffects:
    """What the suites saw of one bug."""

    # Each of its answers that is not the reference's.
    differences: dict[CallId, bytes] = field(default_factory=dict)
    catch: SuiteCatch | None = None
    hangs: bool = False
    # A replay shows different answers, but not whether a test fails for them.
    still_to_run: list["SuiteBugTester"] = field(default_factory=list)


class SuiteTesters:
    """Those of the instructor's suites that have a recording and bridged tests."""

    def __init__(self, targets: Targets, suites: Iterable[Suite]) -> None:
        self._testers = []
        for suite in suites:
            if suite.recording and suite.suite_files.bridged:
                self._testers.append(SuiteBugTester(targets, suite, suite.recording))
        self.reference_calls = ReferenceCalls({tester.name: tester.reference_transcript for tester in self._testers})

    def close(self) -> None:
        for tester in self._testers:
            tester.close()

    def left_out(self) -> list[str]:
        """The tests that fail on the reference as a student's tests meet it, and so catch no bug."""
        return [case for tester in self._testers for case in tester.left_out()]

    def effects(self, bug: Bug) -> BugEffects:
        effects = BugEffects()
        for tester in self._testers:
            if not effects.hangs:
                tester.add_effects(bug, effects)
        return effects

    def catch(self, bug: Bug, effects: BugEffects) -> SuiteCatch | None:
        catches = (tester.catch(bug) for tester in effects.still_to_run)
        return effects.catch or next(filter(None, catches), None)

    def is_luck(self, bug: Bug, catch: SuiteCatch) -> bool:
        """Whether the suites miss the bug with some other random numbers."""
        if not bug.by_chance and catch.case in catch.tester.steady_cases:
            return False
        return not all(any(tester.catch(bug, salt) for tester in self._testers) for salt in OTHER_SALTS)

    def catch_beyond_luck(self, bug: Bug) -> bool:
        catch = next(filter(None, (tester.catch(bug) for tester in self._testers)), None)
        return catch is not None and not self.is_luck(bug, catch)


class SuiteBugTester:
    """One of the instructor's suites, ready to be run or replayed on one bug after another."""

    def __init__(self, targets: Targets, suite: Suite, recording: Recording) -> None:
        self.name = suite.rule.name
        self._targets = targets
        self._suite = suite
        self._weighted_cases = [case.id for case in recording.cases if weight_of(case, suite.rule)]
        self._reference_runs: dict[str, Run] = {}  # By salt.

        on_reference = self._on_reference("")
        self.reference_transcript = on_reference.transcript
        self._reference_calls = as_one_segment(on_reference.transcript)
        self._call_ids: list[CallId] = []
        for case, segment in on_reference.transcript.items():
            self._call_ids += [CallId(self.name, case, n) for n in range(len(segment.answers))]

        self._replayer = Replayer(targets, self._reference_calls, {})
        was_disturbed = on_reference.touched_files or on_reference.restarts
        self._is_replayable = recording.replayable and not was_disturbed

    def close(self) -> None:
        self._replayer.close()

    @functools.cached_property
    def steady_cases(self) -> set[str]:
        return steady_cases(self._on_reference(""), self._on_reference(OTHER_SALTS[0]))

    def left_out(self) -> list[str]:
        return sorted(set(self._weighted_cases) - self._counted_cases(""))

    def add_effects(self, bug: Bug, effects: BugEffects) -> None:
        """Add what this suite sees of the bug to `effects`."""
        answers = self._replayer.answers(bug) if self._is_replayable else None
        if answers is None:
            self._add_effects_of_a_run(bug, effects)
            return
        correct_answers = self._reference_calls.answers
        for call, correct, answer in zip(self._call_ids, correct_answers, answers, strict=True):
            if answer != correct:
                effects.differences[call] = answer
        if answers != correct_answers:
            effects.still_to_run.append(self)

    def catch(self, bug: Bug, salt: str = "") -> SuiteCatch | None:
        """Run the suite on the bug, up to the first test that counts and fails."""
        counted = self._counted_cases(salt)

        def is_failure(case: str, finished: Finished) -> bool:
            return case in counted and finished.ending is not Ending.PASSED

        return self._catch_in(self._run(bug, is_failure, salt), counted)

    def _add_effects_of_a_run(self, bug: Bug, effects: BugEffects) -> None:
        counted = self._counted_cases("")
        run = self._run(bug, was_stopped, "")
        if any(end.was_stopped for end in run.endings.values()):
            effects.hangs = True
        effects.catch = effects.catch or self._catch_in(run, counted)
        # Paths of scratch folders differ from run to run, so only a failing test's
        # answers are compared.
        for case in counted & run.transcript.keys():
            if run.passed(case):
                continue
            effects.differences[CallId(self.name, case, _WHOLE_TEST)] = _TEST_FAILED
            correct_answers = self.reference_transcript[case].answers
            pairs = zip(correct_answers, run.transcript[case].answers, strict=False)
            for position, (correct, answer) in enumerate(pairs):
                if answer != correct:
                    effects.differences[CallId(self.name, case, position)] = answer

    def _counted_cases(self, salt: str) -> set[str]:
        """A test that needs the reference's files, as one of a script does, fails without a bug and is left out."""
        return set(filter(self._on_reference(salt).passed, self._weighted_cases))

    def _on_reference(self, salt: str) -> Run:
        if salt not in self._reference_runs:
            self._reference_runs[salt] = self._run(None, never_stop, salt)
        return self._reference_runs[salt]

    def _run(self, bug: Bug | None, stop_when: StopCondition, salt: str) -> Run:
        def start(folder: Path) -> ModuleProcess:
            return self._targets.start_module_process(bug, folder, working_folder=folder)

        with self._targets.context.salted(salt):
            return self._suite.run_bridged({}, stop_when=stop_when, start_module_process=start)

    def _catch_in(self, run: Run, counted: set[str]) -> SuiteCatch | None:
        not_collected = tuple(run.errors)
        failed = [case for case in sorted(counted) if case.startswith(not_collected)]
        failed += [case for case, end in run.endings.items() if case in counted and end.ending is not Ending.PASSED]
        return SuiteCatch(self, failed[0]) if failed else None
