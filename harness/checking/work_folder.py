"""Reads the folder that a student works in, which holds more than a submission does, and packs what counts."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from harness.assignment.model import Assignment, Handout
from harness.atomic import write_atomically
from harness.errors import InputError
from harness.files import Files, covers, read_files, zipped
from harness.intake.collect import read_submission
from harness.intake.files.archives import is_archive
from harness.intake.files.expected_files import ExpectedFiles, has_form_of
from harness.intake.files.listing import EntryKind, FileEntry, list_folder, without_junk
from harness.intake.files.repair import repair, without_handout
from harness.intake.model import Submission
from harness.pytest_support.notebooks.script import is_source
from harness.results.tokens import TOKEN_REQUEST_FILE
from harness.text import listed

_TOKEN_REQUEST_TEXT = b"This file asks the autograder to spend a release token on this upload.\n"


@functools.singledispatch
def find_work(assignment: Assignment, named: Path | None) -> Path:
    """The folder or archive to check: the one that the user named, or else the current folder."""
    source = named or Path.cwd()
    if source.resolve() == assignment.root:
        raise InputError(f"{source} is the assignment's own folder. Name the work, as in: harness check reference")
    return source


@find_work.register
def _find_work_in_handout(handout: Handout, named: Path | None) -> Path:
    if named:
        return named
    here = Path.cwd()
    if not here.resolve().is_relative_to(handout.root):
        return here
    has_work = any((here / name).exists() for name in handout.rubric.submitted)
    if has_work and not here.resolve().is_relative_to(handout.sources_folder):
        return here
    return handout.root  # The student has wandered into a subfolder of the handout.


def read_work(source: Path, assignment: Assignment) -> Submission:
    """The files to submit, as grading would read them, with its notes."""
    if not source.is_dir():
        return read_submission(source, assignment, "")
    expected = ExpectedFiles(assignment)
    entries = [entry for entry in without_junk(list_folder(source, ""))[0] if entry.kind is not EntryKind.FOLDER]
    entries = _without_ours(without_handout(entries, expected), assignment)
    if any(expected.locate_student_file(entry.path) for entry in entries):
        # Archives are then earlier submissions, or the download.
        entries = [entry for entry in entries if expected.locate(entry.path) or not is_archive(entry.path[-1])]
    copies = _spare_copies(entries, expected)
    work = repair(Submission(""), [entry for entry in entries if entry not in copies], expected)
    strays = _stray_data(work.files, expected)
    notes = [*work.notes]
    if copies:
        notes.append(f"Left out, as spare copies: {listed(sorted(entry.shown for entry in copies))}.")
    if strays:
        notes.append(f"Left out, as your code does not mention them: {listed(strays)}.")
    files = {name: data for name, data in work.files.items() if name not in (*strays, TOKEN_REQUEST_FILE)}
    return dataclasses.replace(work, files=files, notes=tuple(notes))


def _without_ours(entries: Sequence[FileEntry], assignment: Assignment) -> list[FileEntry]:
    """A student needs no note about the settings that came with the handout."""
    ours = {"pytest.ini", *read_files(assignment.root, ["conftest.py"])}
    return [entry for entry in entries if entry.shown not in ours]


def _spare_copies(entries: Sequence[FileEntry], expected: ExpectedFiles) -> set[FileEntry]:
    """`old/deck.py` and `deck (1).py`, where `deck.py` itself is in its place."""
    paths = {entry.shown for entry in entries}
    copies = set()
    for entry in entries:
        place = expected.locate(entry.path)
        # Between `deck.py` and `deck.ipynb`, the choice is the one that grading makes.
        if place and place.target in paths - {entry.shown} and has_form_of(entry, place.target):
            copies.add(entry)
    return copies


def _stray_data(files: Files, expected: ExpectedFiles) -> list[str]:
    """Notes and screenshots: data files that the code names neither whole, nor by their folder or extension."""
    code = "\n".join(data.decode(errors="replace") for name, data in files.items() if is_source(name))

    def is_wanted(path: PurePosixPath) -> bool:
        clues = list(path.parts)
        if path.suffix:
            clues += [f"{path.suffix}'", f'{path.suffix}"']
        is_listed = any(covers(name, str(path)) for name in expected.names)
        return path.suffix == ".py" or is_listed or any(clue in code for clue in clues)

    return [name for name in files if not is_wanted(PurePosixPath(name))]


def missing_files(files: Files, assignment: Assignment) -> list[str]:
    return [name for name in ExpectedFiles(assignment).names if not any(covers(name, path) for path in files)]


def pack(files: Files, path: Path, token: bool) -> None:
    if token:
        files = {**files, TOKEN_REQUEST_FILE: _TOKEN_REQUEST_TEXT}
    write_atomically(path, zipped(files))
