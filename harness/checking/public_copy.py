"""The part of an assignment that students have, and whether their copy of it has been changed."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.assignment.deliver import HandoutRecord
from harness.assignment.model import HANDOUT_RECORD, HANDOUT_REFERENCE, Assignment, SuiteRule, read_files
from harness.assignment.starter import parse_all, starter_files
from harness.errors import InputError
from harness.fingerprint import fingerprint
from harness.intake.repair import listed
from harness.results import stored
from harness.sandbox.folders import write_files
from harness.style.baseline import baseline

_PUBLIC = ("conftest.py", "public_tests")
_RESTORE = "To undo that, copy from a fresh download of the handout."


def _as_issued(assignment: Assignment) -> dict[str, str]:
    """The fingerprints of the public tests, and of a handout's untouched copies, as they were handed out."""
    if assignment.rubric.handout:
        with contextlib.suppress(stored.DamagedFile):  # It serves only for notes, so the check can do without.
            if issued := stored.load(assignment.reference / HANDOUT_RECORD, HandoutRecord, ""):
                tops = (*_PUBLIC, HANDOUT_REFERENCE)
                return {name: mark for name, mark in issued.files.items() if name.partition("/")[0] in tops}
    return {name: fingerprint(data) for name, data in read_files(assignment.root, _PUBLIC).items()}


def changes(assignment: Assignment, folder: Path) -> list[str]:
    """Notes on what a student has changed, though the grader has its own copy."""
    issued, is_handout = _as_issued(assignment), assignment.rubric.handout
    names = [name for name in issued if not name.endswith(".whl")]
    present = read_files(assignment.root if is_handout else folder, [*names, "public_tests"])
    edited = [name for name in names if name in present and fingerprint(present[name]) != issued[name]]
    gone = [name for name in names if name not in present] if is_handout else []
    added = [name for name in present if name not in issued and name.endswith(".py")]
    notes = []
    if edited or gone:
        effect = f"so its verdicts may differ from these. {_RESTORE}" if is_handout else "and so did this check."
        notes.append(f"You have changed or removed {listed([*edited, *gone])}. The grader uses the original, {effect}")
    if added:
        tests = assignment.rubric.student_tests
        advice = f" Your own tests belong in {tests.file}." if tests else ""
        notes.append(f"Not among the public tests, and not run: {listed(added)}.{advice}")
    return notes


@contextlib.contextmanager
def public_copy(assignment: Assignment) -> Iterator[Assignment]:
    """A temporary handout. With no solution, hidden test or bug in it, a check cannot tell of them."""
    given = assignment.provided_files() | starter_files(assignment)
    issued = _as_issued(assignment)
    public = {name: data for name, data in read_files(assignment.root, _PUBLIC).items() if name in issued}
    readable = parse_all(public)
    if broken := [name for name in public if name.endswith(".py") and name not in readable]:
        raise InputError(f"Python cannot read {listed(broken)}. Was it changed by accident? {_RESTORE}")
    rubric = assignment.rubric
    suites = tuple(rule if rule.name == "public" else SuiteRule(rule.name, rule.points) for rule in rubric.suites)
    style, tests = rubric.style, rubric.student_tests
    if not rubric.handout:
        style = style and dataclasses.replace(style, files=baseline(assignment).marked)
        tests = tests and dataclasses.replace(tests, targets=tuple(name for name in tests.targets if name in given))
    rubric = dataclasses.replace(rubric, handout=True, suites=suites, style=style, student_tests=tests)
    with tempfile.TemporaryDirectory(prefix="harness-check-") as folder:
        write_files(Path(folder), public | {f"{HANDOUT_REFERENCE}/{name}": data for name, data in given.items()})
        yield Assignment(Path(folder).resolve(), rubric)
