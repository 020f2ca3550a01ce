"""Imports a student's modules and notebooks from one folder."""

import ast
import contextlib
import importlib.abc
import importlib.machinery
import sys
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

from harness.bridge.interpreter.forgiven_input import run_forgiving
from harness.bridge.interpreter.notebook_cells import SandboxedCellRunner
from harness.pytest_support.notebooks.importing import NotebookLoader, find_notebook
from harness.pytest_support.notebooks.running import DEFINING, CellRunner
from harness.pytest_support.notebooks.script import has_cells

BeforeLoad = Callable[[dict[str, Any]], None]  # It is given a module's variables, before any of its code has run.


class _ForgivingLoader(importlib.machinery.SourceFileLoader):
    """A loader that, if a module asks for input, still defines whatever comes after the statement that asked."""

    before_load: BeforeLoad

    def exec_module(self, module: ModuleType) -> None:
        self.before_load(vars(module))
        source = self.get_data(self.path)
        code = compile(source, self.path, "exec", dont_inherit=True)
        stopped_at = run_forgiving(code, exec, vars(module))
        if not stopped_at:
            return
        for node in ast.parse(source).body:
            if node.lineno > stopped_at and isinstance(node, DEFINING):
                with contextlib.suppress(Exception):
                    statement = ast.Module([node], [])
                    code = compile(statement, self.path, "exec", dont_inherit=True)
                    run_forgiving(code, exec, vars(module))


class StudentFinder(importlib.abc.MetaPathFinder):
    """An import hook that finds the modules in one folder, before any library of the same name."""

    def __init__(self, folder: str, unforgiven: Iterable[str], before_load: BeforeLoad = lambda _: None) -> None:
        """The modules named in `unforgiven` are left to Python's own loader."""
        self.folder = folder
        self._unforgiven = set(unforgiven)
        self._before_load = before_load
        self.own_modules: set[str] = set()

    def install(self, own_modules: Iterable[str]) -> None:
        self.own_modules = set(own_modules)
        forget_modules(self.own_modules)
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
            return self._notebook_spec(name, path or [self.folder])
        file = str(spec.origin)
        if has_cells(file, spec.loader.get_data(file)):
            spec.loader = NotebookLoader(file, self._make_runner)
            return spec
        spec.loader = _ForgivingLoader(name, file)
        spec.loader.before_load = self._before_load
        return spec

    def _notebook_spec(self, name: str, folders: Sequence[str]) -> importlib.machinery.ModuleSpec | None:
        notebook = find_notebook(name, folders)
        if notebook and name in self.own_modules:  # Any other notebook is a data file.
            return NotebookLoader(notebook, self._make_runner).spec(name)
        return None

    def _make_runner(self, namespace: dict[str, Any]) -> CellRunner:
        self._before_load(namespace)
        return SandboxedCellRunner(namespace)


class _CellsOnlyFinder(StudentFinder):
    """An import hook that leaves every file without cells to Python's own loader."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = super().find_spec(name, path)
        if spec and isinstance(spec.loader, NotebookLoader):
            return spec
        return None


def install_notebook_finder(folder: str, own_modules: Iterable[str]) -> None:
    """Make the notebooks in this folder importable, in a process that otherwise imports as Python does."""
    finder = _CellsOnlyFinder(folder, unforgiven=())
    finder.own_modules = set(own_modules)
    sys.meta_path.insert(0, finder)


def forget_modules(names: Iterable[str]) -> dict[str, ModuleType]:
    """Drop these modules and their submodules from sys.modules, and return them."""
    packages = {name.partition(".")[0] for name in names} & sys.modules.keys()
    if not packages:  # In a new fork, a look at every name would copy hundreds of pages.
        return {}
    prefixes = tuple(f"{package}." for package in packages)
    dropped = {}
    for name in list(sys.modules):
        if name in packages or name.startswith(prefixes):
            dropped[name] = sys.modules.pop(name)
    return dropped
