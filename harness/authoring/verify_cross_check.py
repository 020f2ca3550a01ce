"""The cross-check that `harness verify` makes: on the reference, the starter files and a few bugs."""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.assignment.starter import starter_files
from harness.authoring.bugs.operators import own_mutants
from harness.authoring.verify_check import Check
from harness.errors import GraderFault
from harness.files import Files
from harness.grading.job import Job
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import BugSet, Edit
from harness.parts.suites.cross_check import Difference
from harness.pytest_support.notebooks.script import file_with, is_source, place_in, python_text
from harness.results.details import SuiteDetails
from harness.results.wording import count
from harness.runner.session import was_stopped
from harness.sandbox.time_budget import OutOfTime

_BUGS_WANTED = 4
_MOST_CANDIDATES = 10


class _Version(NamedTuple):
    """One version of the submitted files, and what the report calls it."""

    label: str
    files: Files


@dataclass
class _Findings:
    """What the cross-checks found. Each test is named once, for the first code on which it differed."""

    unexplained: list[str] = field(default_factory=list)
    # Differences that are meant, or that chance can cause.
    explained: list[str] = field(default_factory=list)
    # The tests named so far, each with whether its difference was explained.
    named: set[tuple[str, bool]] = field(default_factory=set)

    def add(self, label: str, difference: Difference) -> None:
        key = (difference.test, bool(difference.reason))
        if key in self.named:
            return
        self.named.add(key)
        line = f"with {label}, {difference}."
        if difference.reason:
            self.explained.append(line)
        else:
            self.unexplained.append(line)


def check_against_plain_pytest(grader: SubmissionGrader) -> Check:
    """A check that fails if plain pytest gives another verdict than ours, for no known reason."""
    findings = _Findings()
    _compare(grader, _Version("the reference", grader.context.solution), findings)
    _compare(grader, _Version("the starter files", starter_files(grader.assignment)), findings)
    bugs_compared = 0
    for version in _mutated_versions(grader):
        if _compare(grader, version, findings):
            bugs_compared += 1
        if bugs_compared == _BUGS_WANTED:
            break

    if findings.unexplained:
        advice = "Such a test looks at something that does not cross the bridge. List its file under `together`."
        return Check(False, "Plain pytest gives other verdicts:", (*findings.unexplained, advice))
    bugs = count(bugs_compared, "bug")
    summary = f"Plain pytest gives the same verdicts on the reference, the starter files and {bugs}."
    return Check(True, summary, tuple(f"Not comparable: {line}" for line in findings.explained))


def _compare(grader: SubmissionGrader, version: _Version, findings: _Findings) -> bool:
    """Add this version's differences to the findings. Returns whether both sides gave all their verdicts."""
    outcome = grader.grade(Job(version.label, version.files, tuple(grader.recordings)))
    if outcome.fault:
        raise GraderFault(outcome.held)
    for part, details in outcome.details.items():
        assert isinstance(details, SuiteDetails)
        try:
            differences = grader.differences(part, version.files, details)
        except OutOfTime:
            findings.explained.append(f"with {version.label}, plain pytest ran out of time on {part}_tests.")
            return False
        for difference in differences:
            findings.add(version.label, difference)
    return not outcome.held


def _mutated_versions(grader: SubmissionGrader) -> Iterator[_Version]:
    """Mutants of the bug set, or of the whole reference if it has none, that run into no endless loop."""
    solution = grader.context.solution
    sources = {}
    for name, data in solution.items():
        if is_source(name):
            sources[name] = python_text(name, data)
    frozen_edits = _edits_in(grader.bug_set)
    edits = frozen_edits or _own_edits(sources)
    for name, edit in random.Random(0).sample(edits, min(len(edits), _MOST_CANDIDATES)):
        files = {**solution, name: file_with(name, edit.applied_to(sources[name]))}
        if frozen_edits or not _hangs_or_crashes(grader, files):  # No bug of the set does.
            new_line = edit.inserted.strip().partition("\n")[0]
            place = place_in(sources[name].split("\n"), edit.line)
            yield _Version(f"{place} of {name} changed to `{new_line}`", files)


def _edits_in(bug_set: BugSet | None) -> list[tuple[str, Edit]]:
    if bug_set is None:
        return []
    return [(bug.file, bug.edit) for bug in bug_set.bugs if bug.edit]


def _own_edits(sources: Mapping[str, str]) -> list[tuple[str, Edit]]:
    edits = []
    for name, source in sources.items():
        for mutation in own_mutants(source):
            edits.append((name, Edit.between(source, mutation.source)))
    return edits


def _hangs_or_crashes(grader: SubmissionGrader, files: Files) -> bool:
    with grader.context.separate_budget(math.inf):
        for name in grader.recordings:
            run = grader.suite(name).run_bridged(files, stop_when=was_stopped)
            if any(end.was_stopped for end in run.endings.values()):
                return True
    return False
