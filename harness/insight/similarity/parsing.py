"""Parses code that may have syntax errors, so that a typo does not hide the rest of a file."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from harness.assignment.syntax import parse_quietly
from harness.pytest_support.notebooks.script import UNPARSABLE, syntax_error

_MOST_ERRORS = 20


class Parsed(NamedTuple):
    """A syntax tree, in which a placeholder stands for each line that Python refused."""

    tree: ast.Module
    refused_lines: frozenset[int]


def parse_leniently(lines: Sequence[str]) -> Parsed | None:
    """None if there are too many errors, or one that no single line is to blame for."""
    lines = list(lines)
    refused: set[int] = set()
    while error := syntax_error("\n".join(lines)):
        number = error.lineno or 0
        if number in refused or len(refused) == _MOST_ERRORS or not 1 <= number <= len(lines):
            return None
        refused.add(number)
        lines[number - 1] = _placeholder(lines, number - 1, error)
    try:
        return Parsed(parse_quietly("\n".join(lines)), frozenset(refused))
    except UNPARSABLE:
        return None


def _placeholder(lines: Sequence[str], index: int, error: SyntaxError) -> str:
    """A valid line that fits between its neighbours."""
    margin = _margin(lines[index])
    if isinstance(error, IndentationError):
        margin = _margin_after(_first_code(lines[:index][::-1]))
    if len(_margin(_first_code(lines[index + 1 :]))) > len(margin):
        return f"{margin}if refused():"
    return f"{margin}refused()"


def _first_code(lines: Sequence[str]) -> str:
    return next((line for line in lines if line.partition("#")[0].strip()), "")


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip())


def _margin_after(line: str) -> str:
    if line.partition("#")[0].rstrip().endswith(":"):
        return _margin(line) + "    "
    return _margin(line)
