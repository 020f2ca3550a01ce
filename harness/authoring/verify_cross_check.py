"""The cross-check that `harness verify` makes: on the reference, the starter files and a few bugs."""

import importlib.util
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.assignment.starter import starter_files
from harness.authoring.bugs.operators import own_mutants
from harness.errors import GraderFault
from harness.files import Files
from harness.grading.job import Job
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import Edit
from harness.results.details import SuiteDetails
from harness.runner.session import was_stopped
from harness.sandbox.time_budget import OutOfTime

_BUGS = 4
_MOST_CANDIDATES = 10


@dataclass
class CrossCheckFindings:
    """What the cross-checks found. Each test is named once, for the first code on which it differed."""

    bugs_tried: int = 0
    unexplained: list[str] = field(default_factory=list)
    explained: list[str] = field(default_factory=list)  # Differences that are meant, or that chance can cause.
    tests: set[tuple[str, bool]] = field(default_factory=set)


def compare_with_pytest(grader: SubmissionGrader) -> CrossCheckFindings:
    comparison = CrossCheckFindings()
    _compare(grader, "the reference", grader.context.solution, comparison)
    _compare(grader, "the starter files", starter_files(grader.assignment), comparison)
    for label, files in _mutants(grader):
        comparison.bugs_tried += _compare(grader, label, files, comparison)
        if comparison.bugs_tried == _BUGS:
            break
    return comparison


def _compare(grader: SubmissionGrader, label: str, files: Files, comparison: CrossCheckFindings) -> bool:
    """Returns whether both gave their verdicts."""
    outcome = grader.grade(Job(label, files, tuple(grader.recordings)))
    if outcome.fault:
        raise GraderFault(outcome.held)
    for part, details in outcome.details.items():
        assert isinstance(details, SuiteDetails)
        try:
            differences = grader.differences(part, files, details)
        except OutOfTime:
            comparison.explained.append(f"with {label}, plain pytest ran out of time on {part}_tests.")
            return False
        for difference in differences:
            if (key := (difference.test, bool(difference.reason))) not in comparison.tests:
                comparison.tests.add(key)
                lines = comparison.explained if difference.reason else comparison.unexplained
                lines.append(f"with {label}, {difference}.")
    return not outcome.held


def _mutants(grader: SubmissionGrader) -> Iterator[tuple[str, Files]]:
    """Mutants of the bug set, or of the whole reference if there is none, that run into no endless loop."""
    solution = grader.context.solution
    sources = {name: importlib.util.decode_source(data) for name, data in solution.items() if name.endswith(".py")}
    selection = [(bug.file, bug.edit) for bug in grader.bug_set.bugs if bug.edit] if grader.bug_set else []
    edits = selection or [
        (name, Edit.between(source, mutated)) for name, source in sources.items() for mutated, _ in own_mutants(source)
    ]
    for name, edit in random.Random(0).sample(edits, min(len(edits), _MOST_CANDIDATES)):
        files = {**solution, name: edit.applied_to(sources[name]).encode()}
        if selection or not _is_stopped(grader, files):
            new_line = edit.inserted.strip().partition("\n")[0]
            yield f"line {edit.line} of {name} changed to `{new_line}`", files


def _is_stopped(grader: SubmissionGrader, files: Files) -> bool:
    with grader.context.separate_budget(float("inf")):
        runs = (grader.suite(name).run_bridged(files, stop_when=was_stopped) for name in grader.recordings)
        return any(finished.was_stopped for run in runs for finished in run.endings.values())
