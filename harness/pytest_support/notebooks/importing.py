"""Makes `import lab` run the cells of lab.ipynb."""

import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import os
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from types import CodeType, ModuleType
from typing import Any

from .cells import SUFFIX, BrokenNotebook
from .missing_names import explain_missing_names
from .running import CellFailure, CellRunner, compile_cells
from .script import python_text

FAILURES = "__failed_cells__"  # A notebook's module has its list of CellFailure under this name.
MakeRunner = Callable[[dict[str, Any]], CellRunner]


class NotebookLoader(importlib.abc.InspectLoader):
    """The loader of one file that has cells."""

    def __init__(self, path: str, make_runner: MakeRunner = CellRunner) -> None:
        self._path = path
        self._make_runner = make_runner

    def spec(self, name: str) -> importlib.machinery.ModuleSpec | None:
        return importlib.util.spec_from_file_location(name, self._path, loader=self)

    def get_source(self, name: str) -> str:
        with open(self._path, "rb") as file:
            try:
                return python_text(self._path, file.read())
            except BrokenNotebook as error:
                raise ImportError(f"{os.path.basename(self._path)} is not a notebook: {error}.") from None

    def get_code(self, name: str) -> CodeType:
        """What `runpy` runs. A single code object of all the cells would end at the first error."""
        return compile("__loader__.run_cells(globals())", "<notebook>", "exec")

    def exec_module(self, module: ModuleType) -> None:
        self.run_cells(vars(module))

    def run_cells(self, namespace: dict[str, Any]) -> None:
        script = self.get_source("")
        # Tracebacks then quote the script, not the JSON. An entry without a time is never refreshed.
        lines = [f"{line}\n" for line in script.split("\n")]
        linecache.cache[self._path] = (len(script), None, lines, self._path)
        runner = self._make_runner(namespace)
        namespace[FAILURES] = runner.failures
        runner.run(list(compile_cells(script, self._path)))
        explain_missing_names(namespace, os.path.basename(self._path), runner.failures)


class NotebookFinder(importlib.abc.MetaPathFinder):
    """An import hook that finds the notebooks of some modules on the import path."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._names:
            return None
        if notebook := find_notebook(name, path or sys.path):
            return NotebookLoader(notebook).spec(name)
        return None


def find_notebook(module: str, folders: Iterable[str]) -> str:
    """The path of the module's notebook in the first folder that has one, or nothing."""
    file = module.rpartition(".")[2] + SUFFIX
    paths = (os.path.abspath(os.path.join(folder, file)) for folder in folders)
    return next(filter(os.path.isfile, paths), "")


def failed_cells(module: ModuleType) -> list[CellFailure]:
    """The cells that failed when this module was imported."""
    return list(vars(module).get(FAILURES, ()))
