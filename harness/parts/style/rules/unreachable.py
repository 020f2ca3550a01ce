"""Finds statements that can never run, because every way to them ends in `return`, `raise`, `break` or `continue`."""

import ast
from collections.abc import Iterator

from harness.parts.style.nodes import blocks
from harness.parts.style.rules.unfinished import is_filler
from harness.parts.style.source import Source

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def unreachable_lines(source: Source) -> Iterator[range]:
    """The lines of each such stretch. No condition is evaluated, and no call is taken to end the program."""
    jumping: set[ast.AST] = set()  # The statements that never go on to the next one.
    for node in reversed(source.nodes):  # Children come before their parents.
        if _always_jumps(node, jumping):
            jumping.add(node)
        if not isinstance(node, (ast.stmt, ast.Module)):
            continue
        if node is source.tree and source.has_cells:  # The next cell runs although one raises.
            continue
        for block in blocks(node):
            if dead := _after_first_jump(block, jumping):
                yield range(dead[0].lineno, (dead[-1].end_lineno or dead[-1].lineno) + 1)


def _always_jumps(node: ast.AST, jumping: set[ast.AST]) -> bool:
    if isinstance(node, ast.If):
        return not jumping.isdisjoint(node.body) and not jumping.isdisjoint(node.orelse)
    return isinstance(node, _JUMPS)


def _after_first_jump(block: list[ast.stmt], jumping: set[ast.AST]) -> list[ast.stmt]:
    for index, statement in enumerate(block):
        if statement in jumping:
            return [later for later in block[index + 1 :] if not _is_harmless(later)]
    return []


def _is_harmless(statement: ast.stmt) -> bool:
    """Such are a starter's leftover `pass`, and a `yield`, which makes a generator even where it never runs."""
    is_yield = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Yield)
    return is_yield or is_filler(statement)
