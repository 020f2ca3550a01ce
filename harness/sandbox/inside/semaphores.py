"""Lets `multiprocessing` work in a confined process.

Its locks, queues and pools rest on named semaphores, which live in /dev/shm, where one run could reach another's.
Processes that are forked need no name: a semaphore in anonymous shared memory does the same for them.
"""

import _multiprocessing
import mmap
import traceback
from typing import Any

_NamedSemaphore: Any = _multiprocessing.SemLock
_NEED_NAMES_OR_SOCKETS = {
    f"multiprocessing.{name}" for name in ("connection", "forkserver", "heap", "shared_memory", "synchronize")
}
REFUSED = "a part of multiprocessing that the sandbox forbids (a manager, shared memory, or a start method but fork)"
_SEMAPHORE_BYTES = 64  # At least the size of a sem_t.
_memory: list[mmap.mmap] = []  # Never freed, as the semaphores that live in it know nothing of it.


def use_anonymous_semaphores() -> None:
    _multiprocessing.SemLock = _AnonymousSemaphore


def is_refusal(error: BaseException) -> bool:
    """Whether this error means that `multiprocessing` asked for what the sandbox forbids: a socket, or a name."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = {frame.f_globals.get("__name__") for frame in frames}
    if isinstance(error, EOFError):  # A manager's process ends when it gets no socket.
        return "multiprocessing.managers" in modules
    return isinstance(error, PermissionError) and not modules.isdisjoint(_NEED_NAMES_OR_SOCKETS)


class _AnonymousSemaphore:
    """Stands in for the class `_multiprocessing.SemLock`, and makes real instances of it."""

    SEM_VALUE_MAX = _NamedSemaphore.SEM_VALUE_MAX
    _rebuild = _NamedSemaphore._rebuild

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        if not unlink:  # A process that is spawned would look for the name. The sandbox refuses that.
            return _NamedSemaphore(kind, value, maxvalue, name, unlink)
        import ctypes

        memory = mmap.mmap(-1, _SEMAPHORE_BYTES)
        _memory.append(memory)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        is_shared = 1
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), is_shared, ctypes.c_uint(value)) != 0:
            raise ValueError("a semaphore's value is out of range")
        return _NamedSemaphore._rebuild(address, kind, maxvalue, None)
