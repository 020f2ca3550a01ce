"""Finds files that are still the starter, or hold nothing of the student's own."""

import ast

from harness.assignment.syntax import FUNCTIONS
from harness.parts.style.nodes import is_text, literal
from harness.parts.style.source import Source


def why_unfinished(source: Source, starter: Source | None) -> str:
    """A sentence for the student, or nothing if the file has been written."""
    if starter:
        # Comparing takes time, and a much larger file is taken to differ.
        is_near_in_size = len(source.nodes) < 2 * len(starter.nodes) + 20
        if is_near_in_size and same_code(source, starter):
            return "This is still the starter file."
    if _is_unwritten(source):
        return "Nothing has been written in this file yet."
    return ""


def same_code(first: Source, second: Source) -> bool:
    """Whether two files differ in nothing but comments, docstrings and layout."""
    return _code(first) == _code(second)


def _code(source: Source) -> list[object]:
    """A description of each node that is no part of a docstring."""
    code: list[object] = []
    for node in source.nodes:
        if is_text(node) or is_text(source.parents.get(node, node)):
            continue
        if isinstance(node, ast.Constant):
            code.append(literal(node))
        else:
            words = [value for _, value in ast.iter_fields(node) if isinstance(value, str)]
            code.append((type(node), words))
    return code


def _is_unwritten(source: Source) -> bool:
    """Whether the file has nothing but empty functions, or no code at all."""
    top_level = source.tree.body
    functions = [node for node in source.nodes if isinstance(node, FUNCTIONS)]
    if not functions:
        return all(is_filler(node) or isinstance(node, (ast.Import, ast.ImportFrom)) for node in top_level)
    if any(isinstance(node, (ast.For, ast.While, ast.With)) for node in top_level):
        return False  # It is a script.
    return all(all(map(is_filler, function.body)) for function in functions)


def is_filler(node: ast.stmt) -> bool:
    """Whether a statement only stands in for code that is yet to be written."""
    if isinstance(node, ast.Raise):
        error = node.exc
        if isinstance(error, ast.Call):
            error = error.func
        return isinstance(error, ast.Name) and error.id.startswith("NotImplemented")
    if isinstance(node, ast.Return):
        return node.value is None or (isinstance(node.value, ast.Constant) and node.value.value is None)
    return isinstance(node, ast.Pass) or is_text(node)
