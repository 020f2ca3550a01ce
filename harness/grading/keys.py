"""Fingerprints of all, on the assignment's side, that can change a part's details."""

from collections.abc import Mapping

import msgspec

from harness.assignment.model import Assignment
from harness.fingerprint import fingerprint
from harness.suites.source import SuiteSource, running_key
from harness.thoroughness.bugset import BugSet


def part_keys(assignment: Assignment, sources: Mapping[str, SuiteSource], bug_set: BugSet | None) -> dict[str, str]:
    rubric, common = assignment.rubric, running_key(assignment)
    keys = {name: fingerprint(common, source.key) for name, source in sources.items()}
    if rubric.style:
        from harness.style.key import style_key

        keys["style"] = style_key(assignment)
    if rule := rubric.student_tests:
        settings = (rule.file, rule.targets, rule.max_calls, rule.repeated_item_note)
        keys["student_tests"] = fingerprint(common, repr(settings), msgspec.json.encode(bug_set))
    return keys
