"""Tells a student which public tests they have changed or added, since the grader has its own copy of them."""

import contextlib
import functools
from collections.abc import Mapping
from pathlib import Path

from harness.assignment.model import HANDOUT_GRADER_FOLDER, HANDOUT_RECORD, Assignment, Handout, Rubric
from harness.authoring.handout_folder import HandoutRecord
from harness.files import Files, read_files
from harness.fingerprint import fingerprint
from harness.results import json_files
from harness.text import listed

PUBLIC_FILES = ("conftest.py", "public_tests")
HOW_TO_RESTORE = "To undo that, copy from a fresh download of the handout."


@functools.singledispatch
def issued_fingerprints(assignment: Assignment) -> dict[str, str]:
    """By path, the fingerprints of the public tests, and of a handout's untouched copies, as they were handed out."""
    return _public_fingerprints(assignment)


@issued_fingerprints.register
def _recorded_fingerprints(handout: Handout) -> dict[str, str]:
    record = handout_record(handout)
    if record is None:
        return _public_fingerprints(handout)
    folders = (*PUBLIC_FILES, HANDOUT_GRADER_FOLDER)
    return {name: digest for name, digest in record.files.items() if name.partition("/")[0] in folders}


def handout_record(assignment: Assignment) -> HandoutRecord | None:
    with contextlib.suppress(json_files.DamagedFile):  # It decides no verdict, so students can do without.
        return json_files.load(assignment.root / HANDOUT_GRADER_FOLDER / HANDOUT_RECORD, HandoutRecord, "")
    return None


def _public_fingerprints(assignment: Assignment) -> dict[str, str]:
    return {name: fingerprint(data) for name, data in read_files(assignment.root, PUBLIC_FILES).items()}


@functools.singledispatch
def notes_on_changes(assignment: Assignment, work_folder: Path) -> list[str]:
    """The check runs the assignment's own tests, so a copy of them among the work has no effect."""
    issued = issued_fingerprints(assignment)
    present = read_files(work_folder, [*issued, "public_tests"])
    notes = _note_on_edits(_edited(present, issued), "and so did this check.")
    return notes + _note_on_additions(present, issued, assignment.rubric)


@notes_on_changes.register
def _notes_on_changes_to_handout(handout: Handout, work_folder: Path) -> list[str]:
    issued = {name: digest for name, digest in issued_fingerprints(handout).items() if not name.endswith(".whl")}
    present = read_files(handout.root, [*issued, "public_tests"])
    removed = [name for name in issued if name not in present]
    effect = f"so its verdicts may differ from these. {HOW_TO_RESTORE}"
    notes = _note_on_edits(_edited(present, issued) + removed, effect)
    return notes + _note_on_additions(present, issued, handout.rubric)


def _edited(present: Files, issued: Mapping[str, str]) -> list[str]:
    return [name for name in issued if name in present and fingerprint(present[name]) != issued[name]]


def _note_on_edits(names: list[str], effect: str) -> list[str]:
    if not names:
        return []
    return [f"You have changed or removed {listed(names)}. The grader uses the original, {effect}"]


def _note_on_additions(present: Files, issued: Mapping[str, str], rubric: Rubric) -> list[str]:
    added = [name for name in present if name not in issued and name.endswith(".py")]
    if not added:
        return []
    note = f"Not among the public tests, and not run: {listed(added)}."
    if rubric.student_tests:
        note += f" Your own tests belong in {rubric.student_tests.file}."
    return [note]
