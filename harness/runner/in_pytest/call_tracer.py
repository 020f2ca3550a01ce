"""Counts the calls from a student's tests to the student's own code, and remembers the last one."""

import contextlib
import copy
from types import CodeType, FrameType
from typing import Any, NamedTuple

from harness.runner.events import RunConfig, call_allowance
from harness.runner.explain.value_text import describe_value
from harness.runner.in_pytest.line_tracer import LineTracer
from harness.runner.in_pytest.tracing import TraceFunction, traced_files, tracing_with


class CutShort(KeyboardInterrupt):
    """A signal that a test has made as many calls as the rubric allows.

    unittest's subTest would swallow any other kind of exception.
    """


class _TracedCall(NamedTuple):
    """A function of the student's, and the arguments with which a test called it."""

    code: CodeType
    arguments: dict[str, Any]


class CallTracer:
    """A counter of calls into the traced files from outside them, which cuts a test short when it makes too many."""

    def __init__(self, config: RunConfig, line_tracer: LineTracer) -> None:
        self._files = traced_files(config)
        self._max_calls = config.max_calls
        self._switches = config.tracing_switches
        self._is_tracing = bool(config.traced_files)
        self._trace_lines = line_tracer.trace_function
        self._calls = 0  # In all the tests so far.
        self._call_limit = 0  # What that count may reach in the current test.
        self._last_call: _TracedCall | None = None
        self.cut_short = False

    def begin_test(self, case: str) -> None:
        if case in self._switches:
            self._is_tracing = not self._is_tracing
        self._call_limit = self._calls + call_allowance(self._max_calls, self._calls)
        self._last_call = None
        self.cut_short = False

    def tracing(self) -> contextlib.AbstractContextManager[None]:
        """Trace a test's body, unless tracing is switched off for this test."""
        return tracing_with(self._on_call if self._is_tracing else None)

    def _on_call(self, frame: FrameType, event: str, _: object) -> TraceFunction | None:
        code = frame.f_code
        if code.co_filename not in self._files:
            return None
        caller = frame.f_back
        is_from_outside = caller is not None and caller.f_code.co_filename not in self._files
        if is_from_outside and not code.co_name.startswith("<"):  # As in "<module>", "<lambda>" and "<genexpr>".
            self._calls += 1
            if self._calls > self._call_limit:
                self.cut_short = True
                raise CutShort
            self._last_call = _TracedCall(code, _copy_of_arguments(frame))
        return self._trace_lines

    def last_call(self) -> str:
        """The current test's last counted call, written as Python, or "" if it has made none."""
        if self._last_call is None:
            return ""
        code, values = self._last_call
        names = [name for name in code.co_varnames[: code.co_argcount] if name in values]
        function = code.co_name
        if names and names[0] == "self":
            owner = type(values[names.pop(0)]).__name__
            function = f"{owner}.{function}"
        arguments = ", ".join(describe_value(values[name]) for name in names)
        return f"{function}({arguments})".replace(".__init__(", "(")


def _copy_of_arguments(frame: FrameType) -> dict[str, Any]:
    """Lists are copied, since the function may reorder one before anything fails."""
    arguments = {}
    for name, value in frame.f_locals.items():
        arguments[name] = copy.copy(value) if type(value) is list else value
    return arguments
