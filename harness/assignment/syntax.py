"""Parses an instructor's Python files and notebooks."""

import ast
import warnings

from harness.errors import GraderFault
from harness.files import Files
from harness.pytest_support.notebooks.script import is_source, python_of

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def parse_sources(files: Files) -> dict[str, ast.Module]:
    """The syntax tree of each of an instructor's Python files, by path."""
    try:
        return {path: ast.parse(python_of(path, data), path) for path, data in files.items() if is_source(path)}
    except SyntaxError as error:
        raise GraderFault(f"{error.filename}:{error.lineno}: {error.msg}") from None


def parse_valid_sources(files: Files) -> dict[str, ast.Module]:
    """The trees of the instructor's source files. A file that does not parse is for `verify` to report."""
    trees = {}
    for name, data in files.items():
        try:
            if is_source(name):
                trees[name] = parse_quietly(python_of(name, data))
        except (SyntaxError, ValueError):
            continue
    return trees


def parse_quietly(source: str | bytes) -> ast.Module:
    """Parse without printing warnings about someone else's code."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)
