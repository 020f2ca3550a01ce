"""Tells a full temporary folder, which is the machine's fault, from a mistake in student code."""

import errno
import os
import shutil
import sys
from pathlib import Path

from harness.errors import GraderFault
from harness.sandbox.process_config import LARGEST_FILE_BYTES

_LEAST_FREE_BYTES = 64 * 1024
_LEAST_FREE_FILES = 16


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES or _is_out_of_files(folder):
        raise _full_disk_fault(folder)


def blame_disk_for(error_text: str, folder: Path) -> None:
    """Raise GraderFault if a full disk explains this error. The file that filled it may be gone again."""
    if os.strerror(errno.ENOSPC) in error_text and shutil.disk_usage(folder).free < LARGEST_FILE_BYTES:
        raise _full_disk_fault(folder)
    if os.strerror(errno.EDQUOT) in error_text:  # A quota does not show in the free space.
        raise _full_disk_fault(folder)


def _is_out_of_files(folder: Path) -> bool:
    if sys.platform == "win32":
        return False
    system = os.statvfs(folder)
    return system.f_files > 0 and system.f_favail < _LEAST_FREE_FILES  # Some file systems count no files.


def _full_disk_fault(folder: Path) -> GraderFault:
    return GraderFault(
        f"the temporary folder {folder} is full. Free some space there, or set TMPDIR to another folder."
    )
