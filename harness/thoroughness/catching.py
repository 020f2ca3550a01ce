"""Finds which bugs a student's tests catch.

A bug is caught when a test passes on the reference, gets a different answer from the bug, and fails for that reason.
The plain way is one run of the whole file for each bug. Usually far fewer runs give the same result: a replay of the
file's transcript shows what each bug would answer, and in one run, a round, every test can then meet a different bug.
Tests that meet no bug in a round must pass. If one does not, the tests depend on each other, and the plain way is used.
"""

from dataclasses import dataclass

from harness.suites.events import COLLECTION, Ending, Finished
from harness.suites.session import Run
from harness.suites.transcript import Transcript
from harness.thoroughness.bugset import Bug
from harness.thoroughness.replaying import replayer
from harness.thoroughness.targets import Targets
from harness.thoroughness.trials import Trials

_TRIES_IN_ROUNDS = 2
_MOST_CONTROLS = 8


@dataclass(frozen=True)
class Catch:
    case: str
    by_assertion: bool


class Catcher:
    def __init__(self, targets: Targets, trials: Trials, baseline: Run) -> None:
        self._targets, self._trials, self._baseline = targets, trials, baseline
        self._good = {case for case in baseline.endings if baseline.passed(case)}
        self._differences: dict[Bug, Transcript | None] = {}
        self._tried: dict[Bug, set[str]] = {}
        self._plain_results: dict[object, Catch | None] = {}
        self._independent = True
        self._doubts = 0  # How many plain runs on the reference it takes to trust the catches.
        self.caught: dict[Bug, Catch] = {}
        self.unreliable: set[str] = set()
        self.gates_caught: set[Bug] = set()

    def hunt(self, bugs: list[Bug], gates: dict[Bug, Bug]) -> None:
        """`gates` gives, for some bugs, another that must be caught for them to count."""
        everything = [*dict.fromkeys(gates.values()), *bugs]
        self._replay(everything)
        self._tried = {bug: set() for bug in everything}
        while self._independent and self._round(self._plan(everything, gates)):
            pass
        if not self._independent:
            self.caught.clear()
        for bug in everything:
            if (
                bug not in self.caught
                and (bug not in gates or gates[bug] in self.caught)
                and (catch := self._plain(bug))
            ):
                self.caught[bug] = catch
        self._control()
        reliable = {bug: catch for bug, catch in self.caught.items() if catch.case not in self.unreliable}
        self.caught = {bug: reliable[bug] for bug in bugs if bug in reliable and gates.get(bug, bug) in reliable}
        self.gates_caught = {gate for gate in gates.values() if gate in reliable}

    def _replay(self, bugs: list[Bug]) -> None:
        baseline = self._baseline
        whole = not baseline.restarts and all(part.complete for part in baseline.transcript.values())
        if not (self._targets.bench.shortcuts and self._targets.pure and whole):
            self._differences = dict.fromkeys(bugs)
            return
        with replayer(self._targets, baseline.transcript) as replays:
            self._differences = {bug: replays.differences(bug) for bug in bugs}

    # Rounds.

    def _plan(self, bugs: list[Bug], gates: dict[Bug, Bug]) -> Transcript:
        plan: Transcript = {}
        for bug in bugs:
            found, gate = self._differences[bug], gates.get(bug)
            if not found or bug in self.caught or COLLECTION in found or len(self._tried[bug]) >= _TRIES_IN_ROUNDS:
                continue
            if gate and gate not in self.caught and self._tried[gate]:
                continue
            cases = [case for case in found if case in self._good and case not in self._tried[bug]]
            if not any(
                case in plan and self._begin_alike(case, plan[case].answers, found[case].answers) for case in cases
            ):
                for case in [case for case in cases if case not in plan][:1]:
                    plan[case] = found[case]
        return plan

    def _begin_alike(self, case: str, one: list[bytes], other: list[bytes]) -> bool:
        """Whether two bugs give a test the same first wrong answer."""
        for right, first, second in zip(self._baseline.transcript[case].answers, one, other, strict=True):
            if first != right or second != right:
                return first == second
        return True

    def _round(self, plan: Transcript) -> bool:
        if not plan:
            return False
        run = self._trials.canned(self._baseline.transcript | plan)
        controls = self._good - plan.keys()
        if not all(self._as_before(run, case) for case in controls):
            self._independent, self._doubts = False, _MOST_CONTROLS
        self._doubts = max(self._doubts, int(not controls))
        for case, segment in plan.items():
            heard = run.transcript[case].answers if case in run.transcript else []
            finished = run.endings.get(case, Finished(Ending.SKIPPED))
            failed = finished.ending is Ending.FAILED and self._was_misled(case, heard)
            self._doubts += not failed
            for bug, found in self._differences.items():
                if found and case in found and COLLECTION not in found and bug not in self.caught:
                    if failed and found[case].answers[: len(heard)] == heard:
                        self.caught[bug] = Catch(case, finished.by_assertion)
                    elif found[case].answers == segment.answers:
                        self._tried[bug].add(case)
        return True

    def _as_before(self, run: Run, case: str) -> bool:
        before = self._baseline
        same_ending = case in run.endings and run.endings[case].ending is before.endings[case].ending
        return same_ending and run.transcript[case].answers == before.transcript[case].answers

    def _was_misled(self, case: str, heard: list[bytes]) -> bool:
        right = self._baseline.transcript.get(case)
        return right is not None and heard != right.answers[: len(heard)]

    # The plain way.

    def _plain(self, bug: Bug) -> Catch | None:
        found = self._differences[bug]
        if found is not None and not found:
            return None
        key = bug if found is None else tuple((case, *segment.answers) for case, segment in found.items())
        if key not in self._plain_results:
            self._plain_results[key] = self._run_plainly(bug)
        return self._plain_results[key]

    def _run_plainly(self, bug: Bug) -> Catch | None:
        def fails(case: str, finished: Finished) -> bool:
            return case in self._good and finished.ending not in (Ending.PASSED, Ending.CUT_SHORT, Ending.SKIPPED)

        run = self._trials.live(bug, fails)
        misled = any(self._was_misled(case, segment.answers) for case, segment in run.transcript.items())
        # Through files, a bug can mislead a test without any other answer.
        misled = misled or not self._targets.pure
        if run.errors and not self._baseline.errors and misled:
            self._doubts += 1
            return Catch(COLLECTION, any(not failure.actual.startswith("raised") for failure in run.errors.values()))
        for case, finished in run.endings.items():
            if fails(case, finished):
                self._doubts += 1
                if misled:
                    return Catch(case, finished.by_assertion)
                self.unreliable.add(case)
        return None

    def _control(self) -> None:
        """A test that fails by chance or by the clock must not catch anything."""
        for _ in range(min(self._doubts, _MOST_CONTROLS) if self.caught else 0):
            run = self._trials.live(None)
            self.unreliable |= {case for case in self._good if not run.passed(case)}
            self.unreliable |= {COLLECTION} if run.errors and not self._baseline.errors else set()
