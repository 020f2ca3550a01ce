"""Starts an assignment's folder, from the template or from another assignment."""

from pathlib import Path

from harness.assignment.bundled import TEMPLATE, assignment_files
from harness.assignment.find import find_assignment
from harness.atomic import write_atomically
from harness.authoring.plugin_copy import PLUGIN, PLUGIN_FOLDER, plugin_files
from harness.errors import InputError


def start_assignment(folder: Path, copy_from: str | None) -> list[str]:
    """Fill a new or empty folder, and return the paths written.

    `copy_from` is another assignment's folder or bundled name. Without it, the template is used.
    """
    if not TEMPLATE.is_dir():
        raise InputError("this is the students' copy of the harness, which cannot start an assignment.")
    if _is_in_use(folder):
        raise InputError(f"{folder} is already in use, so nothing was written. Give a new or empty folder.")
    files = assignment_files(TEMPLATE)
    if copy_from is not None:
        assignment = find_assignment(copy_from)
        assignment.refuse_handout("Give the instructor's folder as --from.")
        files = {"pytest.ini": files["pytest.ini"]} | assignment_files(assignment.root)
    if PLUGIN.encode() in files["pytest.ini"]:  # Another assignment's own settings may not load it.
        files |= plugin_files(PLUGIN_FOLDER)
    for name, data in files.items():
        write_atomically(folder / name, data)
    return sorted(files)


def _is_in_use(folder: Path) -> bool:
    """Whether it is a file, or a folder with more in it than hidden files such as .git."""
    if not folder.is_dir():
        return folder.exists()
    return any(not path.name.startswith(".") for path in folder.iterdir())
