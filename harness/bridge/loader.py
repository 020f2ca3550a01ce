"""Imports a student's modules, forgiving the prints and the `input()` that beginners leave at the top level."""

import ast
import contextlib
import importlib.abc
import importlib.machinery
import io
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any, NoReturn

from harness.bridge.messages import clean

_DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


class _AsksForInput(BaseException):
    pass


class _NoInput(io.StringIO):
    def readline(self, size: int | None = -1, /) -> NoReturn:
        # A bare `except:` in a loop would ask again for ever, so the next line to run raises as well.
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code is not _run_forgiving.__code__:
            frame.f_trace, frame = _raise_again, frame.f_back
        sys.settrace(lambda *_: None)
        raise _AsksForInput

    read = readlines = readline


def _raise_again(frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise _AsksForInput
    return _raise_again


class _Discard(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def _run_forgiving(code: Any, module: ModuleType) -> int:
    """Run top-level code. Returns the line at which it asked for input, or 0."""
    streams, tracer = (sys.stdin, sys.stdout, sys.stderr), sys.gettrace()
    sys.stdin, sys.stdout, sys.stderr = _NoInput(), *(io.TextIOWrapper(_Discard(), "utf-8") for _ in range(2))  # type: ignore[type-var]
    try:
        exec(code, vars(module))
    except _AsksForInput as asked:
        sys.settrace(tracer)
        lines = [line for frame, line in traceback.walk_tb(asked.__traceback__) if frame.f_code is code]
        return lines[0] or 1
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
    return 0


class _ForgivingLoader(importlib.machinery.SourceFileLoader):
    on_load: Callable[[ModuleType], None]

    def exec_module(self, module: ModuleType) -> None:
        source = self.get_data(self.path)
        stopped_at = _run_forgiving(compile(source, self.path, "exec", dont_inherit=True), module)
        if stopped_at:  # Still define whatever comes after the statement that asked.
            for node in ast.parse(source).body:
                if node.lineno > stopped_at and isinstance(node, _DEFINING):
                    with contextlib.suppress(Exception):
                        _run_forgiving(compile(ast.Module([node], []), self.path, "exec", dont_inherit=True), module)
        self.on_load(module)


class StudentFinder(importlib.abc.MetaPathFinder):
    """Finds the modules in one folder, before any library of the same name."""

    def __init__(
        self, folder: str, unforgiven: Iterable[str], on_load: Callable[[ModuleType], None] = lambda _: None
    ) -> None:
        self.folder, self._unforgiven, self._on_load = folder, set(unforgiven), on_load

    def install(self, own_modules: Iterable[str]) -> None:
        forget_modules(own_modules)
        sys.dont_write_bytecode = True
        sys.path.insert(0, self.folder)
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name in self._unforgiven or (path and not all(entry.startswith(self.folder) for entry in path)):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path or [self.folder])
        if spec is None or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        spec.loader = _ForgivingLoader(name, str(spec.origin))
        spec.loader.on_load = self._on_load
        return spec


def forget_modules(names: Iterable[str]) -> dict[str, ModuleType]:
    """Drop these modules and their submodules from sys.modules, and return them."""
    tops = {name.partition(".")[0] for name in names}
    prefixes = tuple(f"{top}." for top in tops)
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name in tops or name.startswith(prefixes)}


def place_in(folder: str, frames: Iterable[tuple[FrameType, int]], skip: Iterable[str] = ()) -> tuple[str, str]:
    """Where the last of these frames that lies in the folder is, and the text of its line."""
    last, skipped = None, set(skip)
    for frame, line in frames:
        path = frame.f_code.co_filename
        if path.startswith(folder + os.sep) and frame.f_globals.get("__name__") not in skipped:
            last = (path, line or frame.f_code.co_firstlineno)
    return _place(folder, *last) if last else ("", "")


def place_of(error: BaseException, folder: str, skip: Iterable[str] = ()) -> tuple[str, str]:
    if isinstance(error, SyntaxError) and str(error.filename).startswith(folder + os.sep) and error.lineno:
        return _place(folder, str(error.filename), error.lineno)
    return place_in(folder, traceback.walk_tb(error.__traceback__), skip)


def _place(folder: str, path: str, line: int) -> tuple[str, str]:
    name = path[len(folder) + 1 :].replace(os.sep, "/")
    return clean(f"{name}, line {line}"), clean(linecache.getline(path, line).strip()[:200])
