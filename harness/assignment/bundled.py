"""The assignments that come with the harness. The build imports this, so it needs only the standard library."""

from pathlib import Path

from harness.assignment.model import (
    BUG_SET_FILE,
    LEARNED_FILE,
    REFERENCE_FOLDER,
    RUBRIC_FILE,
    STARTER_FOLDER,
    SUITE_FOLDERS,
)
from harness.files import PACKAGE, read_files

# Where each lies in a checkout; an installed wheel has them under harness/bundled/. The first is the default.
BUNDLED = {"wacky-poker": ".", "video-poker": "examples/video_poker", "data-lab": "examples/data_lab"}
EXAMPLE_CLASS = "examples/submissions"

INSTALLED = PACKAGE / "bundled"
TEMPLATE = PACKAGE / "authoring" / "template"  # What `harness new` starts from.


def bundled_folders() -> dict[str, Path]:
    """The bundled assignments by name. The students' wheel has none."""
    if INSTALLED.is_dir():
        folders = {name: INSTALLED / name for name in BUNDLED}
    elif PACKAGE.parent.joinpath("pyproject.toml").is_file():
        folders = {name: PACKAGE.parent / place for name, place in BUNDLED.items()}
    else:
        folders = {}
    return {name: folder for name, folder in folders.items() if (folder / RUBRIC_FILE).is_file()}


def assignment_files(root: Path) -> dict[str, bytes]:
    """All that belongs to the assignment in `root`, and nothing else that lies there."""
    folders = [REFERENCE_FOLDER, *SUITE_FOLDERS, STARTER_FOLDER, EXAMPLE_CLASS]
    return read_files(root, [RUBRIC_FILE, BUG_SET_FILE, LEARNED_FILE, "conftest.py", "pytest.ini", *folders])
