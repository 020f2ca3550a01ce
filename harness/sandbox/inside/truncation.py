"""Lets `os.truncate` work on a process's own files where the seccomp filter refuses that system call.

It does so before Landlock's version 3, which cannot tell whose file is cut. Any version can tell who may open one
for writing.
"""

import os
from typing import Any


def truncate_through_open() -> None:
    os.truncate = _truncate


def _truncate(path: Any, length: int) -> None:
    if isinstance(path, int):
        os.ftruncate(path, length)
        return
    descriptor = os.open(path, os.O_WRONLY)
    try:
        os.ftruncate(descriptor, length)
    finally:
        os.close(descriptor)
