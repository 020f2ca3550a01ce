"""Finds the submissions in the sources that an instructor names."""

from collections.abc import Sequence
from pathlib import Path

from harness.assignment.model import Assignment, read_files
from harness.errors import InputError
from harness.intake.model import Intake, Submission


def _expected(assignment: Assignment) -> list[str]:
    tests = assignment.rubric.student_tests
    return [*assignment.rubric.submitted, *([tests.file] if tests else [])]


def read_submission(source: Path, assignment: Assignment, student: str) -> Submission:
    """Read `source` as one student's work."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder.")
    files = read_files(source, _expected(assignment))
    return Submission(student, files=files, origins={name: str(source / name) for name in files})


def collect(
    sources: Sequence[Path], assignment: Assignment, roster: Path | None = None, skip: Sequence[Path] = ()
) -> Intake:
    """Read each source as one submission or as a folder of them."""
    found = []
    for source in sources:
        whole = read_submission(source, assignment, source.resolve().name)
        if whole.files:
            found.append(whole)
        else:
            folders = [path for path in sorted(source.iterdir()) if path.is_dir() and path not in skip]
            found += [read_submission(path, assignment, path.name) for path in folders]
    return Intake("a folder of submissions" if len(found) > 1 else "one submission", tuple(found))
