"""The project as it was first released, against which today's speed is held."""

import shutil
import subprocess
from pathlib import Path

from benchmarks import ROOT
from benchmarks.processes import BenchmarkError

FIRST_RELEASE = "d67c27a"


def check_out_first_release(empty_folder: Path) -> Path:
    """Returns the root of its files."""
    archive = empty_folder / "project.zip"
    try:
        subprocess.run(["git", "archive", "--output", archive, FIRST_RELEASE], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise BenchmarkError(f"it needs git, and a clone that has the commit {FIRST_RELEASE}.") from None
    project = empty_folder / "project"
    shutil.unpack_archive(archive, project)
    return project
