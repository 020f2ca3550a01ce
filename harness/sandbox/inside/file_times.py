"""Lets `Path.touch` create a file in a confined process.

The seccomp filter answers every change to a file's times with success, and makes none. `Path.touch` first tries such a
change, and creates the file only if that fails.
"""

import functools
import os
from typing import Any


def report_missing_files_in_utime() -> None:
    real_utime = os.utime

    @functools.wraps(real_utime)
    def utime(path: Any, *times: Any, dir_fd: int | None = None, follow_symlinks: bool = True, **options: Any) -> None:
        real_utime(path, *times, dir_fd=dir_fd, follow_symlinks=follow_symlinks, **options)
        os.stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)

    os.utime = utime
