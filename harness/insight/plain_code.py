"""A student's program as a learned bug stores it."""

import ast
import re
from collections.abc import Iterable, Iterator

from harness.assignment.model import Assignment
from harness.assignment.syntax import FUNCTIONS, parse_quietly, parse_valid_sources
from harness.files import Files, module_name
from harness.pytest_support.notebooks.cells import CODE, Cell, write_cells
from harness.pytest_support.notebooks.script import (
    code_cells,
    file_with,
    has_cells,
    python_text,
    script_of,
    syntax_error,
)

# These compute, and no more. With any other module a program could read the clock, or look at where it is running.
_PURE_MODULES = re.compile(
    r"__future__|abc|bisect|cmath|collections|copy|dataclasses|decimal|enum|fractions|functools|heapq|itertools|"
    r"math|numbers|operator|re|statistics|string|textwrap|typing"
)
_WAYS_OUT = re.compile(
    r"eval|exec|getattr|globals|open|vars|attrgetter|methodcaller|_?sys|"
    r"__(builtins|code|dict|file|getattribute|globals|import|loader|spec|subclasses|traceback)__"
)
_CREDITS = ("__author__", "__authors__", "__email__")


def plain_sources(assignment: Assignment, files: Files) -> tuple[tuple[str, str], ...] | None:
    """The submitted modules without their comments and docstrings, which may name their author.

    None for a program that could behave otherwise on another day or machine. It might then be right for everyone's
    tests but its author's.
    """
    solution = assignment.solution_files()
    trees = parse_valid_sources({path: data for path, data in files.items() if path in solution})
    reference = parse_valid_sources(solution).values()
    own_modules = {module_name(path).partition(".")[0] for path in (*solution, *assignment.provided_files())}
    unusual_modules = _imports(trees.values()) - _imports(reference) - own_modules
    unusual_names = set(_names(trees.values())) - set(_names(reference))
    if not all(map(_PURE_MODULES.fullmatch, unusual_modules)) or any(map(_WAYS_OUT.fullmatch, unusual_names)):
        return None
    return tuple((path, _plain_file(path, files[path])) for path in sorted(trees))


def _imports(trees: Iterable[ast.Module]) -> set[str]:
    modules: set[str] = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module or "")
    return {module.partition(".")[0] for module in modules}


def _names(trees: Iterable[ast.Module]) -> Iterator[str]:
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.name


def _plain_file(path: str, data: bytes) -> str:
    """A notebook keeps its cells apart, since one that fails must cost no other."""
    if not has_cells(path, data):
        return _without_remarks(parse_quietly(data))
    valid = [cell for cell in code_cells(python_text(path, data)) if not syntax_error(cell.code)]
    notebook = write_cells(Cell(CODE, _without_remarks(parse_quietly(cell.code))) for cell in valid)
    return file_with(path, script_of(notebook)).decode()


def _without_remarks(tree: ast.Module) -> str:
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)):
            node.body = [statement for statement in node.body if not _is_remark(statement)] or [ast.Pass()]
    return ast.unparse(tree) + "\n"


def _is_remark(statement: ast.stmt) -> bool:
    """A text that stands alone, or one such as `__author__ = "..."`."""
    if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
        return all(isinstance(target, ast.Name) and target.id in _CREDITS for target in statement.targets)
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
