"""Finds the lines of a student's functions that their own tests never run.

The `coverage` library counts whole statements, so it misses the untested parts of an `and` chain or a conditional
expression that spans several lines, and it lists the body of `if __name__ == "__main__":`, which no test should run.
It also needs the thread's one trace function to itself, whereas this tracer shares it with the call tracer.
"""

import contextlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType

from harness.pytest_support.notebooks.running import compile_cells
from harness.pytest_support.notebooks.script import has_cells, python_text
from harness.runner.events import RunConfig
from harness.runner.in_pytest.tracing import TraceFunction, traced_files, tracing_with


class LineTracer:
    """A record of which lines of the traced files have run. It does nothing unless the run has `trace_lines`."""

    def __init__(self, config: RunConfig) -> None:
        self._files: dict[str, str] = {}
        self._lines_run: set[tuple[str, int]] = set()  # Each is a path and a line number.
        self.trace_function: TraceFunction | None = None
        if config.trace_lines:
            self._files = traced_files(config)
            self.trace_function = self._on_event

    def tracing(self) -> contextlib.AbstractContextManager[None]:
        """Trace a block in which calls are not counted. In a test's body, the call tracer passes frames on to this."""
        return tracing_with(self.trace_function)

    def _on_event(self, frame: FrameType, event: str, _: object) -> TraceFunction | None:
        path = frame.f_code.co_filename
        if path not in self._files:
            return None
        self._lines_run.add((path, frame.f_lineno))
        return self._on_event

    def unrun_lines(self) -> dict[str, tuple[int, ...]]:
        """For each traced file or cell that can be compiled, the lines inside its functions that never ran."""
        unrun = {}
        for path, name in self._files.items():
            with contextlib.suppress(OSError, SyntaxError, ValueError):
                data = Path(path).read_bytes()
                if has_cells(name, data):
                    for cell, statements, _ in compile_cells(python_text(name, data), path):
                        codes = [statement.code for statement in statements]
                        unrun[f"{name}, cell {cell.number}"] = self._unrun_in(path, codes, cell.offset)
                else:
                    unrun[name] = self._unrun_in(path, [compile(data, path, "exec", dont_inherit=True)], offset=0)
        return unrun

    def _unrun_in(self, path: str, codes: list[CodeType], offset: int) -> tuple[int, ...]:
        lines = {line for code in codes for line in _function_lines(code)}
        return tuple(line - offset for line in sorted(lines) if (path, line) not in self._lines_run)


def _function_lines(code: CodeType) -> Iterator[int]:
    """The lines of every function defined in this code, at any depth, without the first line of each."""
    for inner in code.co_consts:
        if not isinstance(inner, CodeType):
            continue
        is_function = inner.co_flags & inspect.CO_NEWLOCALS  # As against the body of a class.
        if is_function:
            for _, _, line in inner.co_lines():
                if line and line != inner.co_firstlineno:
                    yield line
        yield from _function_lines(inner)
