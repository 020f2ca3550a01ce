"""The syntax tree of a file whose code is running in this process."""

import ast
import functools
import linecache


@functools.cache
def parsed_file(path: str) -> ast.Module:
    """It is empty if the file cannot be parsed."""
    try:
        return ast.parse("".join(linecache.getlines(path)))
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])
