"""Finds the loop in which student code is stuck, by letting it run on for a moment and watching its lines."""

import os
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NoReturn

from harness.bridge.interpreter.locations import NO_LOCATION, Location, describe_location

WATCHING_SECONDS = 0.15  # On the clock, for code that waits or that runs few lines.
_LINES_WATCHED = 30_000


class LoopFinder:
    """A watcher of the student's frames that were on the stack when a time limit ran out.

    A helper's frame soon returns. The loop is in the innermost frame that stays and that repeats lines, and it begins
    at the first of those lines.
    """

    def __init__(self, folder: str, skip: Iterable[str], report: Callable[[Location], NoReturn]) -> None:
        """`skip` names modules that are not the student's. `report` must end the process."""
        self._folder = folder
        self._skipped = set(skip)
        self._report = report
        self._lines: dict[FrameType, Counter[int]] = {}  # For each frame that is still running, the innermost first.
        self._first_lines: dict[FrameType, int] = {}
        self._innermost = NO_LOCATION
        self._lines_seen = 0

    def watch(self, interrupted: FrameType | None) -> None:
        """Call this in a signal's handler, and then return from the handler."""
        for frame, line in traceback.walk_stack(interrupted):
            is_in_folder = frame.f_code.co_filename.startswith(self._folder + os.sep)
            if is_in_folder and frame.f_globals.get("__name__") not in self._skipped:
                self._lines[frame] = Counter()
                self._first_lines[frame] = line or frame.f_code.co_firstlineno
                frame.f_trace = self._on_event
        if not self._lines:
            self._report(NO_LOCATION)
        self._innermost = self._location(*next(iter(self._first_lines.items())))
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, lambda *_: self._finish())
            signal.setitimer(signal.ITIMER_REAL, WATCHING_SECONDS)
        sys.settrace(lambda *_: None)

    def _on_event(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and frame in self._lines:
            self._lines[frame][frame.f_lineno] += 1
            self._lines_seen += 1
        elif event == "return":
            self._lines.pop(frame, None)
        if not self._lines or self._lines_seen > _LINES_WATCHED:
            self._finish()
        return self._on_event

    def _finish(self) -> NoReturn:
        sys.settrace(None)
        for frame, counts in self._lines.items():
            if repeated := [line for line, times in counts.items() if line and times > 1]:
                self._report(self._location(frame, min(repeated)))
        for frame in self._lines:
            self._report(self._location(frame, frame.f_lineno or self._first_lines[frame]))
        self._report(self._innermost)

    def _location(self, frame: FrameType, line: int) -> Location:
        return describe_location(self._folder, frame.f_code.co_filename, line)
