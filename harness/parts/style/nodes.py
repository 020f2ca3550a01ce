"""Small questions about one node of a student's syntax tree."""

import ast
from collections.abc import Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPERATORS = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop)


def children(node: ast.AST) -> list[ast.AST]:
    """The nodes directly under this one, without the marks for loading and storing."""
    if type(node) in (ast.Name, ast.Constant):  # Half of all nodes.
        return []
    found = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context))
    # The parser shares one object among all uses of an operator, which would then have many parents.
    return [type(child)() if isinstance(child, _OPERATORS) else child for child in found]


def line_of(node: ast.AST) -> int:
    return int(getattr(node, "lineno", 1))


def is_text(node: ast.AST) -> bool:
    """Whether this is a docstring, `...` or another constant that stands alone and does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly under a statement, in the order of the text."""
    for name in ("body", "handlers", "cases", "orelse", "finalbody"):
        block = getattr(node, name, None)
        if not block or not isinstance(block, list):
            continue
        if isinstance(block[0], ast.stmt):
            yield block
        else:
            yield from (clause.body for clause in block)


def literal(node: ast.Constant) -> str:
    """Like repr, which refuses very large integers."""
    if type(node.value) is int:
        return hex(node.value)
    return repr(node.value)
