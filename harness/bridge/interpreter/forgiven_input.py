"""Forgives an `input()` that is left at the top level of a student's module, when the test types nothing."""

import sys
import traceback
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any


class _AsksForInput(BaseException):
    """The signal that ends a top-level statement which asks for input."""


def forgive_input_during_import() -> None:
    """End the top-level statement that is running, if a student's module is being imported. Otherwise do nothing.

    Call this when input is wanted and the test types none.
    """
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
    codes = [frame.f_code for frame in frames]
    if run_forgiving.__code__ not in codes:
        return
    # A bare `except:` in a loop would ask again for ever, so the next line to run raises as well.
    frames_inside_import = frames[: codes.index(run_forgiving.__code__)]
    for frame in frames_inside_import:
        frame.f_trace = _raise_again
    sys.settrace(lambda *_: None)
    raise _AsksForInput


def _raise_again(frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise _AsksForInput
    return _raise_again


def run_forgiving(code: CodeType, execute: Callable[[CodeType, dict[str, Any]], Any], namespace: dict[str, Any]) -> int:
    """Run top-level code with `execute`. Returns the line at which it asked for input, or 0."""
    tracer = sys.gettrace()
    try:
        execute(code, namespace)
    except _AsksForInput as asked:
        sys.settrace(tracer)
        steps = traceback.walk_tb(asked.__traceback__)
        lines = [line for frame, line in steps if frame.f_code is code]
        return next(filter(None, lines), 1)
    return 0
