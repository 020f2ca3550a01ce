"""The mutation operators that mutmut lacks: they leave something out, as real mistakes so often do."""

import ast
from collections.abc import Callable, Iterator

Change = tuple[ast.expr | ast.stmt, str]  # A node, and the text that takes its place.
Spell = Callable[[ast.AST], str]
_STATEMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Raise, ast.Delete, ast.Break)


def drop_condition(node: ast.AST, spell: Spell) -> Iterator[Change]:
    if isinstance(node, (ast.If, ast.IfExp)):
        yield from ((node.test, "True"), (node.test, "False"))
    elif isinstance(node, ast.comprehension):
        yield from ((condition, "True") for condition in node.ifs)


def drop_operand(node: ast.AST, spell: Spell) -> Iterator[Change]:
    if isinstance(node, ast.BoolOp):
        word = " and " if isinstance(node.op, ast.And) else " or "
        for dropped in node.values:
            yield node, word.join(f"({spell(value)})" for value in node.values if value is not dropped)
    elif isinstance(node, ast.BinOp):
        yield from ((node, f"({spell(side)})") for side in (node.left, node.right))
    elif isinstance(node, ast.Compare) and len(node.ops) == 2:
        middle, last = node.comparators
        for left, operator, right in ((node.left, node.ops[0], middle), (middle, node.ops[1], last)):
            yield node, ast.unparse(ast.Compare(left, [operator], [right]))


def drop_statement(node: ast.AST, spell: Spell) -> Iterator[Change]:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, (*_STATEMENTS, ast.Continue)) and not docstring:
        yield node, "pass"


def shorten_loop(node: ast.AST, spell: Spell) -> Iterator[Change]:
    if isinstance(node, (ast.For, ast.comprehension)):
        yield from ((node.iter, f"[*({spell(node.iter)})][{part}]") for part in ("1:", ":-1"))


OPERATORS = {
    drop_condition: "A condition is not checked.",
    drop_operand: "Part of a condition or a calculation is left out.",
    drop_statement: "A step is left out.",
    shorten_loop: "A loop misses its first or its last item.",
}


def own_mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutated source, with a hint about the kind of change."""
    data = source.encode()
    starts = [0, *(index + 1 for index, byte in enumerate(data) if byte == ord("\n"))]

    def spell(node: ast.AST) -> str:
        return ast.get_source_segment(source, node) or ""

    for node in _in_functions(ast.parse(source), False):
        for operator, hint in OPERATORS.items():
            for old, new in operator(node, spell):
                assert old.end_lineno is not None and old.end_col_offset is not None
                start, end = starts[old.lineno - 1] + old.col_offset, starts[old.end_lineno - 1] + old.end_col_offset
                yield (data[:start] + new.encode() + data[end:]).decode(), hint


def _in_functions(node: ast.AST, inside: bool) -> Iterator[ast.AST]:
    if inside:
        yield node
    is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
    for child in node.body if is_function else ast.iter_child_nodes(node):  # type: ignore[attr-defined]
        if child is not getattr(node, "annotation", None):
            yield from _in_functions(child, inside or is_function)
