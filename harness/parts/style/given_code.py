"""Keeps the given functions of a file out of its style marks."""

import ast
import dataclasses
from collections.abc import Collection, Iterator

from harness.assignment.given import members_of
from harness.assignment.syntax import FUNCTIONS
from harness.parts.style.source import Source, Unreadable, read_source

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_STUB = b"raise NotImplementedError"


class GivenFunctions:
    """The functions and methods of one starter file that students receive whole."""

    def __init__(self, starter: Source, names: Collection[str]) -> None:
        self.starter = starter
        self._names = names

    def _definitions(self, source: Source) -> Iterator[tuple[str, _Function]]:
        for name, statements in members_of(source.tree).items():
            for statement in statements:
                if name in self._names and isinstance(statement, FUNCTIONS):
                    yield name, statement

    def lines_in(self, source: Source) -> set[int]:
        """The numbers of the lines that the given functions take up in a student's version of the file."""
        numbers: set[int] = set()
        for _, function in self._definitions(source):
            numbers.update(range(function.lineno, (function.end_lineno or function.lineno) + 1))
        return numbers

    def unchanged_lines_in(self, source: Source) -> set[int]:
        """Those of them that hold none of the student's own code, whatever their layout is now."""
        originals = {
            (name, _shape(statement))
            for name, function in self._definitions(self.starter)
            for statement in _statements(function)
        }
        numbers = self.lines_in(source)
        for name, function in self._definitions(source):
            for statement in _statements(function):
                if (name, _shape(statement)) not in originals:
                    numbers -= {getattr(node, "lineno", 0) for node in _own_nodes(statement)}
        return numbers

    def are_all_functions_of(self, source: Source) -> bool:
        lines = self.lines_in(source)
        return all(node.lineno in lines for node in source.nodes if isinstance(node, FUNCTIONS))

    def with_stubs(self, source: Source) -> Source:
        """The file with a stub in place of each given function's code. Every other line keeps its number."""
        lines = [line.encode() for line in source.lines]  # Columns count bytes.
        for _, function in self._definitions(source):
            code = function.body[1:] if ast.get_docstring(function) is not None else function.body
            if code:
                first = min(node.lineno for node in [code[0], *getattr(code[0], "decorator_list", [])]) - 1
                end = function.end_lineno or first + 1
                lines[first:end] = [lines[first][: code[0].col_offset] + _STUB] + [b""] * (end - first - 1)
        try:
            return dataclasses.replace(read_source("stubs.py", b"\n".join(lines)), name=source.name)
        except Unreadable:  # As when a backslash joined the last line to an empty one.
            return source


def _statements(function: _Function) -> list[ast.stmt]:
    return [node for node in ast.walk(function) if isinstance(node, ast.stmt)]


def _own_nodes(statement: ast.stmt) -> list[ast.AST]:
    """A statement's nodes, without those of the statements under it."""
    nodes: list[ast.AST] = [statement]
    for node in nodes:  # It grows.
        nodes += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)]
    return nodes


def _shape(statement: ast.stmt) -> str:
    """The statement's kinds of node and its names. A changed constant, such as a file's name, is no new code."""
    words = []
    for node in _own_nodes(statement):
        words.append(type(node).__name__)
        if not isinstance(node, ast.Constant):
            words += [value for _, value in ast.iter_fields(node) if isinstance(value, str)]
    return " ".join(words)
