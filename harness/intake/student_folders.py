"""Reads a folder of submissions: a subfolder, an archive or a git clone for each student."""

from collections.abc import Sequence

from harness.intake.files.archives import archive_stem, is_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry, by_first_name, inside, is_folder, is_junk
from harness.intake.lms.downloads import is_lms_name
from harness.intake.model import Submission
from harness.intake.raw_submissions import RawSubmission, SourceContents

_IN_NO_FOLDER = "it is in no student's folder."
_RESULTS_FOLDER_NAMES = {"grades.csv", "students"}


def _why_not_a_student(contents: Sequence[FileEntry], expected: ExpectedFiles) -> str:
    """Why a folder with these contents is nobody's work, or "" if it may be."""
    names = {entry.path[0] for entry in contents}
    if names >= _RESULTS_FOLDER_NAMES:
        return "it is a results folder."
    if "pyvenv.cfg" in names and not expected.holds_work(contents):
        return "it is a virtual environment."
    return ""


def _from_folder(name: str, entries: Sequence[FileEntry], expected: ExpectedFiles) -> RawSubmission:
    contents = inside(entries)
    held = ""
    if not expected.holds_work(contents) and any(is_lms_name(entry.path[0]) for entry in contents):
        held = "This folder seems to hold an LMS's download, not one student's work. Name it as a SOURCE of its own."
    # If the folder itself cannot be read, its own entry is kept, so that the student is held.
    unreadable = [entry for entry in entries if len(entry.path) == 1 and entry.kind is EntryKind.UNREADABLE]
    person = Submission(name, held=held)
    return RawSubmission(person, contents + unreadable, name, possible_groups=(name,))


def _submission(name: str, entries: Sequence[FileEntry], expected: ExpectedFiles) -> RawSubmission | None:
    """The submission at one top-level name, or None if that is a stray file."""
    kind = entries[0].kind
    if is_folder(entries) or (kind is EntryKind.UNREADABLE and "." not in name):
        return _from_folder(name, entries, expected)
    student = archive_stem(name)
    if kind is EntryKind.LINK and not expected.locate((name,)):
        held = f"{name} is a link, and links are not followed. To grade what it leads to, name it as a SOURCE."
        return RawSubmission(Submission(student, held=held), (), name)
    if is_archive(name):
        return RawSubmission(Submission(student), entries, name, possible_groups=(student,))
    return None


def read_student_folders(
    entries: Sequence[FileEntry], expected: ExpectedFiles, strays: Sequence[Sequence[FileEntry]] = ()
) -> SourceContents:
    """One submission for each top-level folder or archive, with its name as the student's id.

    `strays` are the files that lay beside the folders that wrap this one.
    """
    found = SourceContents("a folder of submissions")
    for stray in strays:
        found.add_unmatched(stray, _IN_NO_FOLDER)
    for name, child in by_first_name(entries).items():
        if is_junk(name):
            if name.startswith(".") and name != ".git" and is_folder(child):
                found.add_unmatched(child, "hidden folders are passed over.")
        elif reason := _why_not_a_student(inside(child), expected):
            found.add_unmatched(child, reason)
        elif submission := _submission(name, child, expected):
            found.submissions.append(submission)
        else:
            found.add_unmatched(child, _IN_NO_FOLDER)
    if len(found.submissions) == 1:
        found.warnings.append(
            f"This was read as a class of one: {found.submissions[0].person.student}. "
            "If that holds the whole class, name it as the SOURCE."
        )
    return found
