"""Writes a path that a test passed as a file that the listed calls make for themselves."""

import os
import re
from pathlib import Path
from typing import NamedTuple

_LARGEST_FILE = 1500  # Bytes.
_PREFIX = "example_"  # So that pasting the calls overwrites no file of the student's.
# Inside the working folder: pytest's `tmp_path`, and the copies of a suite's data files.
_TEMPORARY = re.compile(r"harness-\w+[/\\]tmp\w+[/\\]reference[/\\]\.(?:tmp|data\w+)[/\\]")


class ExampleFile(NamedTuple):
    """The name under which the listed calls know a test's temporary file, and its text if it has one."""

    name: str
    text: str | None


def example_file(path: str) -> ExampleFile | None:
    """None unless the path is that of a temporary file, which is small and holds text or does not exist."""
    if not _TEMPORARY.search(path):
        return None
    name = _PREFIX + os.path.basename(path)
    try:
        if not os.path.lexists(path):
            return ExampleFile(name, None)
        # Student code may have chosen the path, and this process can read what that code must not.
        is_plain_file = os.path.realpath(path) == path and os.path.isfile(path)
        if is_plain_file and _is_in_own_folder(path) and os.path.getsize(path) <= _LARGEST_FILE:
            return ExampleFile(name, Path(path).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        pass
    return None


def _is_in_own_folder(path: str) -> bool:
    return Path(path).is_relative_to(os.environ.get("HOME", os.devnull))
