"""Watches a student's tests call the student's own code: how often, with what, and which lines run."""

import contextlib
import copy
import inspect
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from harness.runner.events import RunConfig, call_allowance
from harness.runner.explain.value_text import describe_value


class CutShort(KeyboardInterrupt):
    """A test has made as many calls as the rubric allows. unittest's subTest would swallow any other exception."""


class CallTracer:
    def __init__(self, config: RunConfig) -> None:
        self._names = {os.path.join(config.modules, *name.split("/")): name for name in config.traced_files}
        self._max_calls, self._trace_lines = config.max_calls, config.trace_lines
        self._switches, self._is_tracing = config.tracing_switches, bool(config.traced_files)
        self._lines: set[tuple[str, int]] = set()
        self._used = self._stop_at = 0
        self._last: tuple[CodeType, dict[str, Any]] | None = None
        self.cut_short = False

    def begin_test(self, case: str) -> None:
        if case in self._switches:
            self._is_tracing = not self._is_tracing
        self._stop_at = self._used + call_allowance(self._max_calls, self._used)
        self._last, self.cut_short = None, False

    def running(self) -> contextlib.AbstractContextManager[None]:
        return _tracing(self._on_call if self._is_tracing else None)

    def lines_only(self, wanted: bool) -> contextlib.AbstractContextManager[None]:
        return _tracing(self._on_line if wanted and self._trace_lines else None)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._names:
            return None
        if frame.f_back and frame.f_back.f_code.co_filename not in self._names and code.co_name[0] != "<":
            self._used += 1
            if self._used > self._stop_at:
                self.cut_short = True
                raise CutShort
            # The function may reorder a list before anything fails.
            self._last = code, {name: copy.copy(v) if type(v) is list else v for name, v in frame.f_locals.items()}
        return self._on_line if self._trace_lines else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename not in self._names:
            return None
        self._lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._on_line

    def last_call(self) -> str:
        if self._last is None:
            return ""
        code, values = self._last
        names = [name for name in code.co_varnames[: code.co_argcount] if name in values]
        owner = f"{type(values[names.pop(0)]).__name__}." if names[:1] == ["self"] else ""
        return f"{owner}{code.co_name}({', '.join(describe_value(values[name]) for name in names)})".replace(
            ".__init__(", "("
        )

    def unrun_lines(self) -> dict[str, tuple[int, ...]]:
        """For each watched file, the lines inside its functions that never ran."""
        unrun = {}
        for path, name in self._names.items() if self._trace_lines else ():
            with contextlib.suppress(OSError, SyntaxError, ValueError):
                lines = set(_function_lines(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)))
                unrun[name] = tuple(sorted(line for line in lines if (path, line) not in self._lines))
        return unrun


def _function_lines(code: CodeType) -> Iterator[int]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            if inner.co_flags & inspect.CO_NEWLOCALS:
                yield from (line for _, _, line in inner.co_lines() if line and line != inner.co_firstlineno)
            yield from _function_lines(inner)


@contextlib.contextmanager
def _tracing(tracer: Any) -> Iterator[None]:
    if tracer is None:
        yield
        return
    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(before)
