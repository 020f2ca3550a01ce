"""Finds the loop in which student code is stuck, by letting it run on for a moment and watching its lines."""

import ast
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NoReturn

from harness.bridge.interpreter.locations import NO_LOCATION, Location, describe_location, is_student_frame
from harness.bridge.interpreter.loop_choice import is_sure_to_end, loops_around

WATCHING_SECONDS = 0.15  # On the clock, for code that waits or that runs few lines.
_LINES_WATCHED = 30_000
_GENERATOR_FLAG = 0x20  # `inspect.CO_GENERATOR`. Every program that a test starts would have to import that module.


class LoopFinder:
    """A watcher of the student's frames that were on the stack when a time limit ran out.

    A helper's frame soon returns. The loop is in the innermost frame that stays and that repeats lines, and it begins
    at the first of those lines. If that one is sure to end, a `while` around it is to blame; and if it is no `while`,
    then one in a generator that it reads.
    """

    def __init__(self, folder: str, skip: Iterable[str], report: Callable[[Location], NoReturn]) -> None:
        """`skip` names modules that are not the student's. `report` must end the process."""
        self._folder = folder
        self._skipped = set(skip)
        self._report = report
        self._lines: dict[FrameType, Counter[int]] = {}  # For each frame that is still running, the innermost first.
        self._first_lines: dict[FrameType, int] = {}
        self._generator_lines: Counter[tuple[str, int]] = Counter()  # By file and line.
        self._innermost = NO_LOCATION
        self._lines_seen = 0

    def watch(self, interrupted: FrameType | None) -> None:
        """Call this in a signal's handler, and then return from the handler."""
        for frame, line in traceback.walk_stack(interrupted):
            if is_student_frame(frame, self._folder, self._skipped):
                self._lines[frame] = Counter()
                self._first_lines[frame] = line or frame.f_code.co_firstlineno
                frame.f_trace = self._on_event
        if not self._lines:
            self._report(NO_LOCATION)
        frame, line = next(iter(self._first_lines.items()))
        self._innermost = describe_location(self._folder, frame.f_code.co_filename, line)
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, lambda *_: self._finish())
            signal.setitimer(signal.ITIMER_REAL, WATCHING_SECONDS)
        sys.settrace(self._on_call)

    def report_without_watching(self, interrupted: FrameType | None) -> NoReturn:
        """For code that waits for a callback, and so cannot run on. The innermost `while` is taken to be the loop."""
        places = []
        for frame, line in traceback.walk_stack(interrupted):
            if is_student_frame(frame, self._folder, self._skipped):
                places.append((frame.f_code.co_filename, line or frame.f_code.co_firstlineno))
        loops = [(path, loop) for path, line in places for loop in loops_around(path, line)]
        whiles = [(path, loop.lineno) for path, loop in loops if isinstance(loop, ast.While)]
        for place in (*whiles, *places):
            self._report(describe_location(self._folder, *place))
        self._report(NO_LOCATION)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        if _is_generator(frame) and is_student_frame(frame, self._folder, self._skipped):
            return self._on_event
        return None

    def _on_event(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self._lines_seen += 1
            if frame in self._lines:
                self._lines[frame][frame.f_lineno] += 1
            if _is_generator(frame):
                self._generator_lines[frame.f_code.co_filename, frame.f_lineno] += 1
        elif event == "return":
            self._lines.pop(frame, None)
        if self._lines_seen > _LINES_WATCHED or not (self._lines or _is_generator(frame)):
            self._finish()
        return self._on_event

    def _finish(self) -> NoReturn:
        sys.settrace(None)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)
        location = self._innermost
        try:
            if place := self._place():
                location = describe_location(self._folder, *place)
        finally:
            self._report(location)

    def _place(self) -> tuple[str, int] | None:
        places = []  # For each frame that stayed: its file, and its first repeated line or else its present one.
        is_looping = []
        for frame, counts in self._lines.items():
            repeated = [line for line, times in counts.items() if line and times > 1]
            places.append((frame.f_code.co_filename, min(repeated, default=frame.f_lineno or self._first_lines[frame])))
            is_looping.append(bool(repeated))
        if not any(is_looping):
            return self._generator_loop() or next(iter(places), None)
        places = places[is_looping.index(True) :]
        loops = [(path, loop) for path, line in places for loop in loops_around(path, line)]
        if loops and isinstance(loops[0][1], ast.While):
            return loops[0][0], loops[0][1].lineno
        if not loops or not is_sure_to_end(loops[0][1]):
            return self._generator_loop() or places[0]
        return next(((path, loop.lineno) for path, loop in loops if isinstance(loop, ast.While)), places[0])

    def _generator_loop(self) -> tuple[str, int] | None:
        for path, line in sorted(place for place, times in self._generator_lines.items() if place[1] and times > 1):
            if any(isinstance(loop, ast.While) and loop.lineno == line for loop in loops_around(path, line)):
                return path, line
        return None


def _is_generator(frame: FrameType) -> bool:
    return bool(frame.f_code.co_flags & _GENERATOR_FLAG)
