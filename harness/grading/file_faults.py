"""Finds the submitted files that are still the starter, or that Python cannot parse. No grade depends on this."""

import ast
import contextlib
from collections.abc import Iterator

from harness.assignment.model import Assignment
from harness.assignment.starter import starter_files
from harness.errors import InputError
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.parts.style.source import Source, TooBig, Unreadable, read_source
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.script import code_cells, is_source, syntax_error
from harness.results.model import FileFaults, ParseError
from harness.text import shorten

_LONGEST_ERROR = 100


class FileInspector:
    """Compares submissions with one assignment's starter files. It reads them as text, and runs nothing."""

    def __init__(self, assignment: Assignment) -> None:
        self._starters = dict(_starters_to_edit(assignment))
        self._trees = {name: _tree_text(name, data) for name, data in self._starters.items()}
        self._solution_names = set(assignment.solution_files())
        self.key = fingerprint(self._starters)

    def inspect(self, files: Files) -> FileFaults:
        untouched = []
        parse_errors = []
        for name, data in sorted(files.items()):
            if data == self._starters.get(name):
                untouched.append(name)
            elif name.endswith(".py") or (is_notebook(name) and name in self._solution_names):
                try:
                    source = read_source(name, data)
                except TooBig:  # Python may well accept it.
                    continue
                except Unreadable as error:
                    parse_errors.append(ParseError(file=name, line=error.line, message=str(error)))
                    continue
                if cell_errors := list(_cell_errors(source)):
                    parse_errors += cell_errors
                elif self._has_starters_tree(source):
                    untouched.append(name)
        return FileFaults(untouched=tuple(untouched), parse_errors=tuple(parse_errors))

    def _has_starters_tree(self, source: Source) -> bool:
        tree = self._trees.get(source.name)
        # Each node takes up some of the text, so this spares writing out the tree of nearly every real solution.
        if tree is None or len(source.nodes) > tree.count("(") + 2 * _count_texts(source):
            return False
        return _without_texts(source) == tree


def _cell_errors(source: Source) -> Iterator[ParseError]:
    """A notebook's script is valid even where its cells are not."""
    if not source.has_cells:
        return
    for cell in code_cells(source.text):
        if error := syntax_error(cell.code):
            message = f"Python cannot read this cell: {shorten(error.msg, _LONGEST_ERROR).rstrip('.')}."
            yield ParseError(file=source.name, line=error.lineno or 1, cell=cell.number, message=message)


def _starters_to_edit(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """Each starter file, but for those that are the solution already, such as a file of exception classes."""
    try:
        starters = starter_files(assignment)
    except InputError:  # The reference does not parse, which grading reports if it matters.
        return
    solution = assignment.solution_files()
    for name, data in starters.items():
        if name not in solution or not _is_same_code(name, data, solution[name]):
            yield name, data


def _is_same_code(name: str, first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    tree = _tree_text(name, first)
    return tree is not None and tree == _tree_text(name, second)


def _tree_text(name: str, data: bytes) -> str | None:
    """It is None for anything but valid Python."""
    if is_source(name):
        with contextlib.suppress(Unreadable):
            return _without_texts(read_source(name, data))
    return None


def _without_texts(source: Source) -> str | None:
    """The syntax tree as text, so without comments or layout. Docstrings are taken out of the tree first."""
    for node in source.nodes:
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            node.body = [statement for statement in node.body if not _is_text(statement)]
    try:
        return ast.dump(source.tree)
    except (RecursionError, ValueError):  # It is nested very deeply, or holds a number too long to write out.
        return None


def _count_texts(source: Source) -> int:
    return sum(map(_is_text, source.nodes))


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
