"""Fingerprints of all, beside the submission, that can change a part's details."""

import platform
from collections.abc import Mapping

import msgspec

from harness.assignment.model import STARTER_FOLDER, Assignment, Rubric
from harness.fingerprint import fingerprint, with_exact_data
from harness.grading.versions import versions_for
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.suites.suite_files import SuiteFiles
from harness.results import json_files


def engine_key(rubric: Rubric, shortcuts: bool) -> str:
    """Covers the harness's code and settings, and the versions of Python, pytest and the rubric's libraries."""
    return fingerprint(repr(versions_for(rubric)), platform.python_version(), repr(shortcuts))


def part_keys(
    assignment: Assignment, sources: Mapping[str, SuiteFiles], bug_set: BugSet | None, engine: str
) -> dict[str, str]:
    rubric = assignment.rubric
    common = _running_key(assignment, engine)
    keys = {name: fingerprint(common, source.key) for name, source in sources.items()}
    if rubric.style:
        from harness.parts.style.key import style_key

        keys["style"] = fingerprint(engine, style_key(assignment))
    if rule := rubric.student_tests:
        settings = (rule.file, rule.targets, rule.max_calls, rule.repeated_item_note)
        key = fingerprint(common, repr(settings), msgspec.json.encode(bug_set))
        if not rule.must_pass:  # A starter file may then take the place of a student's broken one.
            key = fingerprint(key, "must_pass: false", assignment.read([STARTER_FOLDER]))
        keys["student_tests"] = key
    return keys


def assignment_version(assignment: Assignment, keys: Mapping[str, str]) -> str:
    """Covers all on the assignment's side that can change a result. `keys` are those of its parts."""
    # The keys leave out weights, which are in the rubric and in the suites' marks.
    suites = assignment.read(suite.folder for suite in assignment.rubric.suites)
    return fingerprint(json_files.encode(assignment.rubric, exact=True), json_files.encode(keys), suites)


def recording_key(assignment: Assignment, source: SuiteFiles, engine: str) -> str:
    """Unlike a verdict, the reference's run of a suite holds the weights too."""
    weights = repr(sorted(source.rule.weights.items()))
    return fingerprint(_running_key(assignment, engine), with_exact_data(source.files), weights, *source.together)


def _running_key(assignment: Assignment, engine: str) -> str:
    """Covers what every run depends on. The overall time limit is left out: it only ever holds a submission."""
    limits = assignment.rubric.limits
    settings = (limits.call_seconds, limits.test_seconds, limits.memory_mb, limits.output_kb)
    files = (assignment.provided_files(), assignment.solution_files())
    return fingerprint(engine, repr(settings), *map(with_exact_data, files))
