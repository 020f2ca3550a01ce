"""Fingerprints of all, on the assignment's side, that can change a part's details."""

import sys
from collections.abc import Mapping

import msgspec

from harness import __version__
from harness.assignment.model import Assignment
from harness.fingerprint import fingerprint
from harness.suites.source import SuiteSource
from harness.thoroughness.bugset import BugSet


def part_keys(assignment: Assignment, sources: Mapping[str, SuiteSource], bug_set: BugSet | None) -> dict[str, str]:
    rubric, limits = assignment.rubric, assignment.rubric.limits
    # A submission that runs out of its overall time is held and tried again, so that limit changes no details.
    running = (limits.call_seconds, limits.test_seconds, limits.memory_mb, limits.output_kb, rubric.libraries)
    common = fingerprint(__version__, repr(running), assignment.provided_files(), assignment.solution_files())
    keys = {name: fingerprint(common, source.key) for name, source in sources.items()}
    if rubric.style:
        from harness.style.key import style_key

        keys["style"] = style_key(assignment)
    if rule := rubric.student_tests:
        settings = (rule.file, rule.targets, rule.max_calls, rule.repeated_item_note)
        keys["student_tests"] = fingerprint(common, repr(settings), msgspec.json.encode(bug_set))
    return keys


def recording_key(source: SuiteSource, part_key: str) -> str:
    """A recording also holds weights, and belongs to one Python."""
    return fingerprint(part_key, source.files, repr(sorted(source.rule.weights.items())), sys.version)
