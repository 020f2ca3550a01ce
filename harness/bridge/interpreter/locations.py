"""Finds the line of student code at which something happened."""

import linecache
import os
import traceback
from collections.abc import Container, Iterable
from types import FrameType
from typing import NamedTuple

from harness.pytest_support.notebooks.script import place_in
from harness.text import encodable

_LONGEST_CODE = 200
_MOST_CALLERS = 5


class Location(NamedTuple):
    """A line of student code."""

    where: str  # As in "deck.py, line 12" or "lab.ipynb, cell 3, line 2".
    code: str  # The text of that line.
    callers: str = ""  # For an exception: the student's lines that led to that one, from the outermost.


NO_LOCATION = Location("", "")


def is_student_frame(frame: FrameType, folder: str, skip: Container[str]) -> bool:
    """Whether the frame's code lies in the folder, and not in a module named in `skip`."""
    return frame.f_code.co_filename.startswith(folder + os.sep) and frame.f_globals.get("__name__") not in skip


def location_in(folder: str, frames: Iterable[tuple[FrameType, int]], skip: Iterable[str] = ()) -> Location:
    """The location of the last of these frames that lies in the folder, and not in a module named in `skip`."""
    skipped = set(skip)
    lines = []
    for frame, line in frames:
        if is_student_frame(frame, folder, skipped):
            lines.append((frame.f_code.co_filename, line or frame.f_code.co_firstlineno))
    if not lines:
        return NO_LOCATION
    others = [other for other in dict.fromkeys(lines) if other != lines[-1]]
    callers = [describe_location(folder, *other) for other in others[-_MOST_CALLERS:]]
    text = "\n".join(f"{caller.where}: {caller.code}" for caller in callers)
    return describe_location(folder, *lines[-1])._replace(callers=text)


def location_of(error: BaseException, folder: str, skip: Iterable[str] = ()) -> Location:
    """The innermost line in the folder that led to this exception."""
    if isinstance(error, SyntaxError):
        path = str(error.filename)
        if path.startswith(folder + os.sep) and error.lineno:
            return describe_location(folder, path, error.lineno)
    return location_in(folder, traceback.walk_tb(error.__traceback__), skip)


def describe_location(folder: str, path: str, line: int) -> Location:
    """The location of a line in a file that lies in the folder."""
    name = path[len(folder) + 1 :].replace(os.sep, "/")
    code = linecache.getline(path, line).strip()[:_LONGEST_CODE]
    place = place_in(linecache.getlines(path), line)
    return Location(encodable(place.in_file(name)), encodable(code))
