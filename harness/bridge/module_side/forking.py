"""Copies a module process that holds the reference, once for each bug, so that all bugs share the work done so far."""

import _thread
import ctypes
import gc
import mmap
import os

import msgspec

from harness.bridge.module_side.channel import exit_at_once
from harness.bridge.module_side.compiled_reference import written_bugs_code
from harness.bridge.protocol.messages import READY_TO_FORK, CompiledBug
from harness.sandbox.frames import FrameSocket
from harness.sandbox.process_config import MOST_OPEN_FILES

_read_bug = msgspec.msgpack.Decoder(CompiledBug | None).decode


class Forker:
    """The part of a module process that makes its copies. It must be made before any of the assignment's code runs."""

    def __init__(self, frames: FrameSocket) -> None:
        self._frames = frames
        self._own_descriptors = _open_descriptors()

    def fork_for_each_bug(self) -> CompiledBug | None:
        """Wait for the grader to send a bug, or None for the reference itself. Only a new copy returns, with that bug.

        The copies take turns on the one connection. This process ends if one of them does not end well.
        """
        if not self._can_be_copied():
            exit_at_once(1)
        # `os.fork` would run Python's handlers, which reseed `random` and close the connection.
        exact_fork = ctypes.PyDLL(None).fork
        while True:
            self._frames.send(READY_TO_FORK)
            bug: CompiledBug | None = _read_bug(self._frames.receive())
            if bug and bug.replacement:
                written_bugs_code(bug.code)
            pid = exact_fork()
            if pid == 0:
                return bug
            if pid < 0 or os.waitpid(pid, 0)[1] != 0:
                exit_at_once(1)

    def _can_be_copied(self) -> bool:
        """A copy would lack threads and child processes, and share open files and mapped memory with the others."""
        has_threads = _thread._count() > 0
        has_open_files = _open_descriptors() != self._own_descriptors
        has_mapped_memory = any(issubclass(type(value), mmap.mmap) for value in gc.get_objects())
        return not (has_threads or has_open_files or has_mapped_memory or _has_children())


def _open_descriptors() -> list[int]:
    return [descriptor for descriptor in range(MOST_OPEN_FILES) if _is_open(descriptor)]


def _is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True
