"""A temporary handout for a check to run in. With no solution, hidden test or bug in it, none can be given away."""

import contextlib
import dataclasses
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.assignment.model import HANDOUT_GRADER_FOLDER, Assignment, Handout, Rubric, SuiteRule
from harness.assignment.starter import starter_files
from harness.assignment.syntax import parse_valid_sources
from harness.authoring.plugin_copy import LOADING_CONFTEST
from harness.checking.changed_files import HOW_TO_RESTORE, PUBLIC_FILES, issued_fingerprints
from harness.errors import InputError
from harness.files import Files, read_files, write_files
from harness.fingerprint import fingerprint
from harness.parts.style.baseline import baseline
from harness.text import listed


@contextlib.contextmanager
def public_copy(assignment: Assignment) -> Iterator[Handout]:
    given = assignment.provided_files() | starter_files(assignment)
    files = _public_tests(assignment)
    for name, data in given.items():
        files[f"{HANDOUT_GRADER_FOLDER}/{name}"] = data
    rubric = _students_rubric(assignment, given)
    with tempfile.TemporaryDirectory(prefix="harness-check-") as folder:
        write_files(Path(folder), files)
        yield Handout(Path(folder).resolve(), rubric)


def _public_tests(assignment: Assignment) -> dict[str, bytes]:
    """Without any file that a student has added to them."""
    issued = issued_fingerprints(assignment)
    present = read_files(assignment.root, PUBLIC_FILES)
    public = {name: data for name, data in present.items() if name in issued}
    if issued.get("conftest.py") == fingerprint(LOADING_CONFTEST):  # It is for plain pytest alone.
        public.pop("conftest.py", None)
    readable = parse_valid_sources(public)
    broken = [name for name in public if name.endswith(".py") and name not in readable]
    if broken:
        raise InputError(f"Python cannot read {listed(broken)}. Was it changed by accident? {HOW_TO_RESTORE}")
    return public


@functools.singledispatch
def _students_rubric(assignment: Assignment, given: Files) -> Rubric:
    """Without the rules of the hidden suites, and with those settled that take the reference to work out."""
    rubric = assignment.rubric
    style = rubric.style
    if style:
        style = dataclasses.replace(style, files=baseline(assignment).marked)
    tests = rubric.student_tests
    if tests:
        tests = dataclasses.replace(tests, targets=tuple(name for name in tests.targets if name in given))
    suites = tuple(map(_public_rule, rubric.suites))
    return dataclasses.replace(rubric, handout=True, suites=suites, style=style, student_tests=tests)


@_students_rubric.register
def _handouts_rubric(handout: Handout, given: Files) -> Rubric:
    return handout.rubric


def _public_rule(rule: SuiteRule) -> SuiteRule:
    if rule.name == "public":
        return rule
    return SuiteRule(rule.name, rule.points)
