"""Whose turn it is in the module process: student code's, or the bridge's."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator

from harness.bridge.module_side.refusal import Refused

_cpu_time = time.process_time  # Student code may replace the name.
_FRAMES_OF_A_CALLBACK = 40  # Ours, from a proxy to the code that its callback calls, with room to pack a message.
_REPORTED_SECONDS = 0.01


class CallTime:
    """The CPU time that student code has used in one call, without its callbacks."""

    def __init__(self) -> None:
        self._resumed_at = _cpu_time()
        self._seconds = 0.0
        self._reported = 0.0

    def resume(self) -> None:
        self._resumed_at = _cpu_time()

    def pause(self) -> float | None:
        """Returns the time so far, if it has grown enough to be worth a message."""
        self._seconds += _cpu_time() - self._resumed_at
        if self._seconds < self._reported + _REPORTED_SECONDS:
            return None
        self._reported = self._seconds
        return self._seconds


class Turn:
    """A lock that the bridge holds except while student code runs. Callbacks from several threads so take turns."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._lock.acquire()
        self._process = os.getpid()
        self._is_students = False
        self._depth = 0  # How many callbacks are waiting for their answers.

    def move_to_this_process(self) -> None:
        """Let a copy that the bridge has made of the module process make callbacks."""
        self._process = os.getpid()

    @property
    def is_in_callback(self) -> bool:
        return bool(self._depth) and not self._is_students

    def give_to_student_code(self) -> None:
        self._is_students = True
        self._lock.release()

    def take_back(self) -> None:
        self._lock.acquire()
        self._is_students = False

    @contextlib.contextmanager
    def for_callback(self) -> Iterator[None]:
        """Interrupt student code. The frames that the bridge adds do not count against its recursion limit."""
        if os.getpid() != self._process:
            raise Refused("a callback from another process")
        with self._lock:
            if not self._is_students:
                raise Refused("a callback while a value is being copied")
            self._depth += 1
            self._is_students = False
            sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES_OF_A_CALLBACK)
            streams = sys.stdin, sys.stdout, sys.stderr
            try:
                self._require_room()
                yield
            finally:
                sys.stdin, sys.stdout, sys.stderr = streams
                with contextlib.suppress(RecursionError):  # Python refuses a limit that this frame has reached.
                    sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES_OF_A_CALLBACK)
                self._is_students = True
                self._depth -= 1

    def _require_room(self) -> None:
        """In one process, each level would take a frame of student code and one of the test's."""
        limit_without_ours = sys.getrecursionlimit() - self._depth * _FRAMES_OF_A_CALLBACK
        if 2 * self._depth > limit_without_ours:
            raise RecursionError("maximum recursion depth exceeded")

    @contextlib.contextmanager
    def for_input(self) -> Iterator[None]:
        with self._lock:
            yield
