"""Finds the line of student code at which something happened."""

import linecache
import os
import traceback
from collections.abc import Iterable
from types import FrameType

from harness.text import encodable


def location_in(folder: str, frames: Iterable[tuple[FrameType, int]], skip: Iterable[str] = ()) -> tuple[str, str]:
    """Where the last of these frames that lies in the folder is, and the text of its line."""
    last, skipped = None, set(skip)
    for frame, line in frames:
        path = frame.f_code.co_filename
        if path.startswith(folder + os.sep) and frame.f_globals.get("__name__") not in skipped:
            last = (path, line or frame.f_code.co_firstlineno)
    return describe_location(folder, *last) if last else ("", "")


def location_of(error: BaseException, folder: str, skip: Iterable[str] = ()) -> tuple[str, str]:
    if isinstance(error, SyntaxError) and str(error.filename).startswith(folder + os.sep) and error.lineno:
        return describe_location(folder, str(error.filename), error.lineno)
    return location_in(folder, traceback.walk_tb(error.__traceback__), skip)


def describe_location(folder: str, path: str, line: int) -> tuple[str, str]:
    name = path[len(folder) + 1 :].replace(os.sep, "/")
    return encodable(f"{name}, line {line}"), encodable(linecache.getline(path, line).strip()[:200])
