"""Starts an assignment's folder, from the template or from another assignment."""

from pathlib import Path

from harness.assignment.bundled import TEMPLATE, assignment_files
from harness.assignment.find import find_assignment
from harness.atomic import write_atomically
from harness.errors import InputError


def start_assignment(folder: Path, source: str | None) -> list[str]:
    """Fill a new or empty folder, and return the paths written."""
    if not TEMPLATE.is_dir():
        raise InputError("this is the students' copy of the harness, which cannot start an assignment.")
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise InputError(f"{folder} is already in use, so nothing was written. Give a new or empty folder.")
    files = assignment_files(TEMPLATE)
    if source is not None:
        assignment = find_assignment(source)
        assignment.refuse_handout("Give the instructor's folder as --from.")
        files = {"pytest.ini": files["pytest.ini"]} | assignment_files(assignment.root)
    for name, data in files.items():
        write_atomically(folder / name, data)
    return sorted(files)
