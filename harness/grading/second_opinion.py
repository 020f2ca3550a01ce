"""The cross-check that `harness verify` makes: on the reference, the starter files and a few bugs."""

import importlib.util
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.assignment.model import Files
from harness.assignment.starter import starter_files
from harness.errors import GraderFault
from harness.grading.job import Job
from harness.grading.workshop import Workshop
from harness.results.details import SuiteDetails
from harness.sandbox.process import OutOfTime
from harness.suites.session import was_stopped
from harness.thoroughness.bugset import Edit
from harness.thoroughness.operators import own_mutants

_BUGS = 4
_MOST_CANDIDATES = 10


@dataclass
class Comparison:
    """What the cross-checks found. Each test is named once, for the first code on which it differed."""

    bugs_tried: int = 0
    unexplained: list[str] = field(default_factory=list)
    explained: list[str] = field(default_factory=list)  # Differences that are meant, or that chance can cause.
    tests: set[tuple[str, bool]] = field(default_factory=set)


def compare_with_pytest(workshop: Workshop) -> Comparison:
    comparison = Comparison()
    _compare(workshop, "the reference", workshop.bench.solution, comparison)
    _compare(workshop, "the starter files", starter_files(workshop.assignment), comparison)
    for label, files in _mutants(workshop):
        comparison.bugs_tried += _compare(workshop, label, files, comparison)
        if comparison.bugs_tried == _BUGS:
            break
    return comparison


def _compare(workshop: Workshop, label: str, files: Files, comparison: Comparison) -> bool:
    """Returns whether both gave their verdicts."""
    outcome = workshop.grade(Job(label, files, tuple(workshop.recordings)))
    if outcome.fault:
        raise GraderFault(outcome.held)
    for part, details in outcome.details.items():
        assert isinstance(details, SuiteDetails)
        try:
            differences = workshop.differences(part, files, details)
        except OutOfTime:
            comparison.explained.append(f"with {label}, plain pytest ran out of time on {part}_tests.")
            return False
        for difference in differences:
            if (key := (difference.test, bool(difference.reason))) not in comparison.tests:
                comparison.tests.add(key)
                lines = comparison.explained if difference.reason else comparison.unexplained
                lines.append(f"with {label}, {difference}.")
    return not outcome.held


def _mutants(workshop: Workshop) -> Iterator[tuple[str, Files]]:
    """Mutants of the bug set, or of the whole reference if there is none, that run into no endless loop."""
    solution = workshop.bench.solution
    sources = {name: importlib.util.decode_source(data) for name, data in solution.items() if name.endswith(".py")}
    frozen = [(bug.file, bug.edit) for bug in workshop.bug_set.bugs if bug.edit] if workshop.bug_set else []
    edits = frozen or [
        (name, Edit.between(source, mutated)) for name, source in sources.items() for mutated, _ in own_mutants(source)
    ]
    for name, edit in random.Random(0).sample(edits, min(len(edits), _MOST_CANDIDATES)):
        files = {**solution, name: edit.applied_to(sources[name]).encode()}
        if frozen or not _is_stopped(workshop, files):
            new_line = edit.inserted.strip().partition("\n")[0]
            yield f"line {edit.line} of {name} changed to `{new_line}`", files


def _is_stopped(workshop: Workshop, files: Files) -> bool:
    with workshop.bench.separate_budget(float("inf")):
        runs = (workshop.suite(name).run_live(files, enough=was_stopped) for name in workshop.recordings)
        return any(finished.was_stopped for run in runs for finished in run.endings.values())
