"""Runs a script's cells in order. As in Jupyter, an error ends its cell, and what ran before it stays."""

import __future__

import ast
import inspect
import re
import traceback
import warnings
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

from . import kernel
from .script import UNPARSABLE, CodeCell, code_cells, syntax_error

_LONGEST_REASON = 300
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DEFINING = (*_DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
_DEFINED_NAME = re.compile(r"\b(?:def|class|import|as) +(\w+)|^ *(\w+) *[:=,]", re.MULTILINE)


class Statement(NamedTuple):
    """A statement at the top level of a cell."""

    line: int  # In the cell.
    code: CodeType
    is_definition: bool  # Or an import, or an assignment.


class CompiledCell(NamedTuple):
    """A cell that is ready to run, or that says why it cannot."""

    cell: CodeCell
    statements: list[Statement]
    error: SyntaxError | None = None


class CellFailure(NamedTuple):
    """Why a cell did not run to its end."""

    cell: int
    line: int  # In the cell.
    code: str  # The text of that line.
    reason: str  # As in "raised ZeroDivisionError: division by zero".
    names: tuple[str, ...]  # Those that the rest of the cell seems to define. Only messages depend on them.

    @classmethod
    def at(cls, cell: CodeCell, line: int, reason: str, *, not_run_from: int) -> "CellFailure":
        lines = cell.code.split("\n")
        code = "".join(lines[line - 1 : line]).strip()[:_LONGEST_REASON]
        reason = reason[:_LONGEST_REASON].encode("utf-8", "replace").decode()
        return cls(cell.number, line, code, reason, _names_defined(cell.code, not_run_from))

    def describe(self, file: str) -> str:
        """As in "cell 2 of lab.ipynb failed: line 1 raised KeyError: 'age'." """
        text = f"cell {self.cell} of {file} failed: line {self.line} {self.reason}"
        if text.endswith((".", "?", "!")):
            return text
        return f"{text}."


def compile_cells(script: str, path: str) -> Iterator[CompiledCell]:
    """The cells, with the script's line numbers in their code."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for cell in code_cells(script):
        if error := syntax_error(cell.code):
            yield CompiledCell(cell, [], error)
            continue
        statements = []
        try:
            for node in _parse(cell):
                code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & __future__.annotations.compiler_flag  # It holds for the later cells too.
                statements.append(Statement(node.lineno - cell.offset, code, isinstance(node, DEFINING)))
        except SyntaxError as error:  # Such as a `return` outside any function.
            error.lineno = (error.lineno or 0) - cell.offset
            yield CompiledCell(cell, [], error)
        else:
            yield CompiledCell(cell, statements)


def _parse(cell: CodeCell) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse("\n" * cell.offset + cell.code)
    if any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in ast.walk(tree)):
        kernel.OptionalDisplayImports().visit(tree)
    return tree.body


class CellRunner:
    """One run of a notebook's cells in a namespace."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.failures: list[CellFailure] = []
        self._loop: Any = None  # For `await` outside any function.

    def run(self, cells: Sequence[CompiledCell]) -> None:
        kernel.prepare(self.namespace)
        for compiled in cells:
            if error := compiled.error:
                reason = f"is not valid Python ({type(error).__name__}: {error.msg})"
                self.failures.append(CellFailure.at(compiled.cell, max(error.lineno or 1, 1), reason, not_run_from=1))
            else:
                self.run_cell(compiled)
                kernel.end_cell()

    def run_cell(self, compiled: CompiledCell) -> None:
        for statement in compiled.statements:
            if not self.attempt(compiled.cell, statement):
                return

    def attempt(self, cell: CodeCell, statement: Statement) -> bool:
        """Run a statement, and return whether its cell goes on."""
        try:
            self.execute(statement.code, self.namespace)
        except BaseException as error:
            if self.is_interruption(error):
                raise
            self.fail(cell, statement, f"raised {_describe(error)}")
            return False
        return True

    def is_interruption(self, error: BaseException) -> bool:
        """Whether this ends the whole import. Someone who presses Ctrl-C wants pytest to stop."""
        return isinstance(error, KeyboardInterrupt)

    def fail(self, cell: CodeCell, statement: Statement, reason: str) -> None:
        self.failures.append(CellFailure.at(cell, statement.line, reason, not_run_from=statement.line))

    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        result = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio  # It is slow to import, and few notebooks need it.

            self._loop = self._loop or asyncio.new_event_loop()
            self._loop.run_until_complete(result)


def _describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return traceback.format_exception_only(error)[0].strip().partition("\n")[0]


def _names_defined(code: str, first_line: int) -> tuple[str, ...]:
    """The global names that a cell binds from this line on. For a cell that cannot be parsed, a likely list."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            waiting: list[ast.AST] = [node for node in ast.parse(code).body if node.lineno >= first_line]
    except UNPARSABLE:
        return tuple(defined or assigned for defined, assigned in _DEFINED_NAME.findall(code))
    names = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, _DEFINITIONS):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        else:
            waiting += ast.iter_child_nodes(node)
    return tuple(dict.fromkeys(names))
