"""Remembers that `harness verify` failed, so that the commands which come after it can warn."""

import contextlib
from pathlib import Path

from harness.assignment.model import Assignment
from harness.atomic import write_atomically

CACHE_FOLDER = ".harness_cache"
_FAILURE_FILE = "verify-failed.txt"
_GITIGNORE = b"# Written by `harness verify`. This folder shows hidden tests and the solution.\n*\n"


def write_cache_file(path: Path, data: bytes) -> None:
    """Write a file of the cache folder, unless the assignment's folder is read-only."""
    with contextlib.suppress(OSError):
        write_atomically(path.with_name(".gitignore"), _GITIGNORE)
        write_atomically(path, data)


def remember_failure(assignment: Assignment, reason: str) -> None:
    first_line = reason.partition("\n")[0].rstrip(".:")
    write_cache_file(_failure_file(assignment), first_line.encode("utf-8", "replace"))


def forget_failure(assignment: Assignment) -> None:
    with contextlib.suppress(OSError):
        _failure_file(assignment).unlink()


def failure_warning(assignment: Assignment) -> str:
    """It is empty if the last run passed, or if there has been none."""
    try:
        reason = _failure_file(assignment).read_text("utf-8", "replace")
    except OSError:
        return ""
    return f'Warning: the last `harness verify` failed, with "{reason}". Fix that, and verify again.'


def _failure_file(assignment: Assignment) -> Path:
    return assignment.root / CACHE_FOLDER / _FAILURE_FILE
