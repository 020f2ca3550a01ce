"""A lock that only one harness command holds at a time."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.errors import InputError


class StillLocked(InputError):
    """Another command has kept a lock for longer than we were to wait."""


@contextlib.contextmanager
def file_lock(path: Path, waiting: Callable[[], None] = lambda: None, seconds: float | None = None) -> Iterator[None]:
    """Hold the lock at `path`, making its folder if needed.

    `waiting` is called before any wait. With `seconds`, a longer wait raises StillLocked.
    """
    import filelock  # Slow to import, and readers of results never need it.

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        waiting()
        try:
            lock.acquire(timeout=seconds)
        except filelock.Timeout:
            raise StillLocked(f"another command is at work in {path.parent}. Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()
