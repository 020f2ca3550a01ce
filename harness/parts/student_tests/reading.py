"""Reads a student's test file for the notes on it.

Reading cannot tell all that a test does. So such notes change no score, and are left out where there is doubt.
"""

import ast

from harness.assignment.syntax import FUNCTIONS, parse_quietly

DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


def parse_or_none(source: bytes) -> ast.Module | None:
    try:
        return parse_quietly(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def mentioned_names(node: ast.AST) -> set[str]:
    """The variables, attributes, parameters and imports in it. A test's parameters name its fixtures."""
    names = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            names.add(inner.id)
        elif isinstance(inner, ast.Attribute):
            names.add(inner.attr)
        elif isinstance(inner, ast.arg):
            names.add(inner.arg)
        elif isinstance(inner, ast.alias):
            names.add(inner.name)
    return names
