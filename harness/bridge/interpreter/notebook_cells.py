"""Runs a notebook's cells in a sandbox, less the statements that the grader has had to stop."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any, ClassVar

from harness.bridge.interpreter.forgiven_input import run_forgiving
from harness.pytest_support.notebooks.running import CellRunner, CompiledCell, Statement
from harness.pytest_support.notebooks.script import CodeCell

BareCells = list[list[tuple[int, CodeType, bool]]]  # The fields of each cell's statements, which `marshal` can write.


def stops_file(notebook: str) -> str:
    """The hidden file beside a notebook that lists its stops: each is a cell, a statement's place in it, and why."""
    folder, slash, name = notebook.replace(os.sep, "/").rpartition("/")
    return f"{folder}{slash}.{name}.stops"


class SandboxedCellRunner(CellRunner):
    """A runner that ends a cell where it would hang or end the process, and that forgives an `input()`."""

    # In a survey, this is told of each statement before it runs: its file, its cell and its place there.
    announce: ClassVar[Callable[[str, CompiledCell, int], None] | None] = None

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__(namespace)
        self._path = str(namespace["__file__"])
        self._stops: dict[tuple[int, int], str] = {}
        self._has_asked_for_input = False  # In this cell.
        with contextlib.suppress(FileNotFoundError), open(stops_file(self._path), "rb") as file:
            self._stops = {(cell, position): reason for cell, position, reason in json.load(file)}

    def run_cell(self, compiled: CompiledCell) -> None:
        self._has_asked_for_input = False
        for position, statement in enumerate(compiled.statements):
            if reason := self._stops.get((compiled.cell.number, position)):
                self.fail(compiled.cell, statement, reason)
                return
            had_asked = self._has_asked_for_input
            if had_asked and not statement.is_definition:
                continue
            if announce := SandboxedCellRunner.announce:
                announce(self._path, compiled, position)
            goes_on = self.attempt(compiled.cell, statement)
            if self._has_asked_for_input and not had_asked:
                self.fail(compiled.cell, statement, "asks for input, and no test types any")
            if not (goes_on or had_asked):
                return

    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        if run_forgiving(code, super().execute, namespace):
            self._has_asked_for_input = True

    def is_interruption(self, error: BaseException) -> bool:
        """A survey ends at a MemoryError, since the cell's variables may hold on to all the memory."""
        return isinstance(error, MemoryError) and SandboxedCellRunner.announce is not None


def without_source(cells: Iterable[CompiledCell]) -> BareCells:
    """The form in which the reference's cells travel to a module process."""
    return [[(line, code, is_definition) for line, code, is_definition in cell.statements] for cell in cells]


def run_bare_cells(cells: BareCells, namespace: dict[str, Any]) -> None:
    no_source = CodeCell(number=0, offset=0, code="")
    compiled = [CompiledCell(no_source, list(map(Statement._make, statements))) for statements in cells]
    SandboxedCellRunner(namespace).run(compiled)
