"""Compares students' programs with the reference, probe by probe. Pool workers run these functions."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.calls.steps import Ending
from harness.calls.values import Named
from harness.grading.submission_grader import SubmissionGrader
from harness.insight.programs import Program
from harness.probing.runner import CannotImport, Difference, Probe, ProbeRunner
from harness.sandbox.time_budget import OutOfTime, TimeBudget

_TIME_FACTOR = 4  # Times the rubric's test_seconds, for one program and one topic.


class Task(NamedTuple):
    """One program, to be compared with the reference."""

    program: Program
    unchecked: frozenset[Named] = frozenset()


class Comparison(NamedTuple):
    """What came of a task."""

    differences: dict[int, Difference]  # By the probe's index.
    # The callees that it answers otherwise than the reference in tests that it passes. The suites allow that.
    unchecked: frozenset[Named]

    @property
    def was_stopped(self) -> bool:
        return any(difference.outcome.ending is Ending.STOPPED for difference in self.differences.values())


def compare_all(probes: Sequence[Probe], tasks: Sequence[Task], grader: SubmissionGrader) -> list[Comparison | None]:
    """Each task's comparison, or None if the program cannot be imported or takes too long."""
    comparisons: list[Comparison | None] = []
    for task in tasks:
        grader.context.budget = TimeBudget(_TIME_FACTOR * grader.context.limits.test_seconds)
        try:
            with ProbeRunner.of_files(grader.context, task.program.files) as runner:
                comparisons.append(_compare(runner, task, probes))
        except (CannotImport, OutOfTime):
            comparisons.append(None)
    grader.context.budget = TimeBudget()
    return comparisons


def _compare(runner: ProbeRunner, task: Task, probes: Sequence[Probe]) -> Comparison:
    unchecked = task.unchecked
    while True:
        differences = runner.differences(probes, unchecked)
        allowed = set()
        for index, difference in differences.items():
            probe = probes[index]
            if probe.tests and probe.tests.isdisjoint(task.program.failed_tests):
                allowed.add(probe.steps[difference.position].callee)
        if allowed <= unchecked:
            return Comparison(differences, unchecked)
        unchecked |= allowed
        runner.end_process()
