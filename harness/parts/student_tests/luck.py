"""Tells a catch that random numbers decide from one that they do not."""

from collections.abc import Mapping

from harness.parts.student_tests.bug_catcher import BugCatcher, Catch
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.runner.session import Run

# A catch that could be luck must be made again with each of these in the seeds.
OTHER_SALTS = ("2", "3", "4", "5")


def steady_cases(run: Run, salted_run: Run) -> set[str]:
    """The cases that make the same calls, and get the same answers, with other random numbers."""
    return {case for case, segment in run.transcript.items() if salted_run.transcript.get(case) == segment}


def lucky_catches(targets: Targets, runs: StudentTestRuns, on_reference: Run, catches: Mapping[Bug, Catch]) -> set[Bug]:
    """Those of the caught bugs that the student's tests miss with some other random numbers."""
    if not catches:
        return set()
    with targets.context.salted(OTHER_SALTS[0]):
        steady = steady_cases(on_reference, runs.on_reference())
    doubtful = [bug for bug, catch in catches.items() if bug.by_chance or catch.case not in steady]
    confirmed = doubtful
    for salt in OTHER_SALTS:
        if not confirmed:
            break
        with targets.context.salted(salt):
            catcher = BugCatcher(targets, runs, runs.on_reference())
            catcher.try_bugs(confirmed, prerequisites={})
        confirmed = list(catcher.caught)
    return set(doubtful) - set(confirmed)
