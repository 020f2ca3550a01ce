"""Imports a student's modules, forgiving an `input()` that is left at the top level when the test types nothing."""

import ast
import contextlib
import importlib.abc
import importlib.machinery
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any

_DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


class _AsksForInput(BaseException):
    """The signal that ends a top-level statement which asks for input."""


def forgive_input_during_import() -> None:
    """End the top-level statement that is running, if a student's module is being imported. Otherwise do nothing.

    Call this when input is wanted and the test types none.
    """
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
    codes = [frame.f_code for frame in frames]
    if _run_forgiving.__code__ not in codes:
        return
    # A bare `except:` in a loop would ask again for ever, so the next line to run raises as well.
    frames_inside_import = frames[: codes.index(_run_forgiving.__code__)]
    for frame in frames_inside_import:
        frame.f_trace = _raise_again
    sys.settrace(lambda *_: None)
    raise _AsksForInput


def _raise_again(frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise _AsksForInput
    return _raise_again


def _run_forgiving(code: Any, module: ModuleType) -> int:
    """Run top-level code. Returns the line at which it asked for input, or 0."""
    tracer = sys.gettrace()
    try:
        exec(code, vars(module))
    except _AsksForInput as asked:
        sys.settrace(tracer)
        steps = traceback.walk_tb(asked.__traceback__)
        lines = [line for frame, line in steps if frame.f_code is code]
        return lines[0] or 1
    return 0


class _ForgivingLoader(importlib.machinery.SourceFileLoader):
    """A loader that, if a module asks for input, still defines whatever comes after the statement that asked."""

    before_load: Callable[[ModuleType], None]

    def exec_module(self, module: ModuleType) -> None:
        self.before_load(module)
        source = self.get_data(self.path)
        code = compile(source, self.path, "exec", dont_inherit=True)
        stopped_at = _run_forgiving(code, module)
        if not stopped_at:
            return
        for node in ast.parse(source).body:
            if node.lineno > stopped_at and isinstance(node, _DEFINING):
                with contextlib.suppress(Exception):
                    statement = ast.Module([node], [])
                    code = compile(statement, self.path, "exec", dont_inherit=True)
                    _run_forgiving(code, module)


class StudentFinder(importlib.abc.MetaPathFinder):
    """An import hook that finds the modules in one folder, before any library of the same name."""

    def __init__(
        self, folder: str, unforgiven: Iterable[str], before_load: Callable[[ModuleType], None] = lambda _: None
    ) -> None:
        """The modules named in `unforgiven` are left to Python's own loader."""
        self.folder = folder
        self._unforgiven = set(unforgiven)
        self._before_load = before_load

    def install(self, own_modules: Iterable[str]) -> None:
        forget_modules(own_modules)
        sys.dont_write_bytecode = True
        sys.path.insert(0, self.folder)
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name in self._unforgiven:
            return None
        if path and not all(entry.startswith(self.folder) for entry in path):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path or [self.folder])
        if spec is None or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        spec.loader = _ForgivingLoader(name, str(spec.origin))
        spec.loader.before_load = self._before_load
        return spec


def forget_modules(names: Iterable[str]) -> dict[str, ModuleType]:
    """Drop these modules and their submodules from sys.modules, and return them."""
    packages = {name.partition(".")[0] for name in names}
    prefixes = tuple(f"{package}." for package in packages)
    dropped = {}
    for name in list(sys.modules):
        if name in packages or name.startswith(prefixes):
            dropped[name] = sys.modules.pop(name)
    return dropped
