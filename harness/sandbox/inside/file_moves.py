"""Lets a confined process move its own files between folders, which Landlock's version 1 always refuses.

The file is copied instead. That is done without `shutil`, which is slow to import in every program that a test starts,
and calls `open`, which a test may have patched.
"""

import errno
import os
import sys
from io import FileIO
from typing import Any

_CHUNK_BYTES = 1 << 20


def move_by_copying_where_refused() -> None:
    os.rename = _Rename(os.rename)
    os.replace = _Rename(os.replace)
    accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)
    if accessor:  # In Python 3.10, pathlib keeps the functions that it found when it was imported.
        accessor.rename = os.rename
        accessor.replace = os.replace


class _Rename:
    """Stands in for `os.rename` or `os.replace`. Like those, and unlike a function, it is no method in a class."""

    def __init__(self, real_rename: Any) -> None:
        self._real_rename = real_rename
        self.__name__ = real_rename.__name__

    def __call__(self, src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None) -> None:
        try:
            self._real_rename(src, dst, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        try:
            self._move(_full_path(src, src_dir_fd), _full_path(dst, dst_dir_fd))
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(src), None, os.fspath(dst)) from None

    def _move(self, source: str, target: str) -> None:
        self._real_rename(source, source)  # This changes nothing, and fails unless the source may be removed.
        copy = os.path.join(os.path.dirname(target), f".moving-{os.urandom(8).hex()}")
        try:
            _copy(source, copy)
            self._real_rename(copy, target)  # Within one folder, so the kernel decides what may be replaced.
        finally:
            if os.path.exists(copy):
                _remove(copy)
        _remove(source)


def _full_path(path: Any, folder_descriptor: int | None) -> str:
    name = os.fsdecode(path).rstrip("/")
    if folder_descriptor is None:
        return name
    return os.path.join(os.readlink(f"/proc/self/fd/{folder_descriptor}"), name)


def _copy(source: str, target: str) -> None:
    mode = os.stat(source).st_mode
    if os.path.isdir(source):
        os.mkdir(target, mode)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
        return
    with FileIO(source) as reader, FileIO(os.open(target, os.O_WRONLY | os.O_CREAT, mode), "w") as writer:
        while os.sendfile(writer.fileno(), reader.fileno(), None, _CHUNK_BYTES):
            pass


def _remove(path: str) -> None:
    if not os.path.isdir(path):
        os.remove(path)
        return
    for name in os.listdir(path):
        _remove(os.path.join(path, name))
    os.rmdir(path)
