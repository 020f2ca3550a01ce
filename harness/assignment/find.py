"""Decides which assignment a command means, and loads it."""

from pathlib import Path

from harness.assignment.bundled import EXAMPLE_CLASS, INSTALLED, bundled_folders
from harness.assignment.model import RUBRIC_FILE, Assignment, Handout
from harness.assignment.rubric.top_level import read_rubric
from harness.errors import InputError
from harness.text import suggestion

_GO_TO_HANDOUT = f"Go to the handout's folder (the one that holds {RUBRIC_FILE}) and run the command there."


def find_assignment(option: str | None) -> Assignment:
    """The assignment that `--assignment` names; without it, the nearest one, or else the first bundled one."""
    if option is None:
        return load_assignment(_default_folder())
    path = Path(option).expanduser()
    if path.name == RUBRIC_FILE and path.is_file():
        return load_assignment(path.parent)
    bundled = bundled_folders()
    if option in bundled and not (path / RUBRIC_FILE).is_file():
        return load_assignment(bundled[option])
    if path.exists():
        return load_assignment(path)
    if not bundled:
        raise InputError(f"there is no folder {option!r}, and this copy bundles no assignment. {_GO_TO_HANDOUT}")
    raise InputError(f"{option!r} is neither a folder nor a bundled assignment.{suggestion(option, bundled)}")


def find_students_assignment(option: str | None, work: Path | None) -> Assignment:
    """As `find_assignment`, but a rubric at or above the student's `work` comes before the nearest one."""
    if work and not work.exists():
        raise InputError(f"{work}: no such file or folder.")
    if work and option is None:
        start = work.resolve()
        for folder in (start, *start.parents):
            if (folder / RUBRIC_FILE).is_file():
                return load_assignment(folder)
    return find_assignment(option)


def _default_folder() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / RUBRIC_FILE).is_file():
            return folder
    if bundled := list(bundled_folders().values()):
        return bundled[0]
    raise InputError(f"there is no {RUBRIC_FILE} in this folder or above it. {_GO_TO_HANDOUT}")


def load_assignment(folder: Path | str) -> Assignment:
    """The assignment in this folder. It is a Handout if its rubric says so."""
    root = Path(folder).resolve()
    if not root.is_dir():
        raise InputError(f"{folder} is not a folder. An assignment is a folder that holds {RUBRIC_FILE}.")
    if not (root / RUBRIC_FILE).is_file():
        names = sorted(path.name for path in root.iterdir())
        near = suggestion(RUBRIC_FILE, names, or_list_all=False)
        advice = near or " `harness new DIR` starts an assignment."
        raise InputError(f"{folder} has no {RUBRIC_FILE}.{advice}")
    # Errors quote the path, so give the short one where there is one.
    shown = root
    if root.is_relative_to(Path.cwd()):
        shown = root.relative_to(Path.cwd())
    rubric = read_rubric(shown)
    if rubric.handout:
        return Handout(root, rubric)
    return Assignment(root, rubric)


def example_class(assignment: Assignment) -> Path:
    """The folder of example submissions that `harness demo` grades."""
    folder = assignment.root / EXAMPLE_CLASS
    if not folder.is_dir():
        raise InputError(
            f"{assignment.rubric.name} has no example class. Put one folder for each student in {folder}, "
            "or grade real submissions with `harness grade`."
        )
    return folder


def describe_assignment(assignment: Assignment) -> str:
    """One line that says which assignment is in use."""
    place = str(assignment.root)
    if assignment.root.is_relative_to(INSTALLED):
        place = f"bundled as {assignment.root.name}"
    return f"Assignment: {assignment.rubric.name} ({place})"
