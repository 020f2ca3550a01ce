"""What a request for a release token needs from the assignment."""

import dataclasses
from collections.abc import Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from harness.assignment.model import Assignment, Rubric
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.results.tokens import TokenRequest


def suites_only(assignment: Assignment) -> Assignment:
    """A token involves neither style nor bugs, so it needs no bug set."""
    rubric = dataclasses.replace(assignment.rubric, style=None, student_tests=None)
    return dataclasses.replace(assignment, rubric=rubric)


def course_time(when: datetime, rubric: Rubric) -> datetime:
    """In whole seconds and on the course's clocks. Without a deadline, a naive time is in this machine's zone."""
    when = when.replace(microsecond=0)
    if rubric.deadline is None:
        return when if when.tzinfo else when.astimezone()
    zone = ZoneInfo(rubric.deadline.timezone)
    return when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone)


def request_for(assignment: Assignment, keys: Mapping[str, str], files: Files, at: datetime) -> TokenRequest:
    rule = assignment.rubric.suite("release")
    assert rule is not None
    # A part's key leaves out the weights, and a weight of 0 changes the answer.
    settings = repr((sorted(rule.weights.items()), assignment.rubric.tokens.reveal))
    suite = fingerprint(keys["release"], assignment.read([rule.folder]), settings)
    return TokenRequest(course_time(at, assignment.rubric), fingerprint(files), suite)
