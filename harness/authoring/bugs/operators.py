"""The mutation operators that mutmut lacks: they leave something out, as real mistakes so often do."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from harness.assignment.syntax import FUNCTIONS
from harness.authoring.bugs.mutation import Mutation

TextOf = Callable[[ast.AST], str]  # Gives a node's text in the source.

_DROPPABLE_STATEMENTS = (
    ast.Assign,
    ast.AugAssign,
    ast.AnnAssign,
    ast.Expr,
    ast.Return,
    ast.Raise,
    ast.Delete,
    ast.Break,
    ast.Continue,
)


class Change(NamedTuple):
    """A node, and the text that takes its place."""

    node: ast.expr | ast.stmt
    text: str


def drop_condition(node: ast.AST, text_of: TextOf) -> Iterator[Change]:
    if isinstance(node, (ast.If, ast.IfExp)):
        yield Change(node.test, "True")
        yield Change(node.test, "False")
    elif isinstance(node, ast.comprehension):
        for condition in node.ifs:
            yield Change(condition, "True")


def drop_operand(node: ast.AST, text_of: TextOf) -> Iterator[Change]:
    if isinstance(node, ast.BoolOp):
        word = " and " if isinstance(node.op, ast.And) else " or "
        for dropped in node.values:
            kept = [value for value in node.values if value is not dropped]
            yield Change(node, word.join(f"({text_of(value)})" for value in kept))
    elif isinstance(node, ast.BinOp):
        yield Change(node, f"({text_of(node.left)})")
        yield Change(node, f"({text_of(node.right)})")
    elif isinstance(node, ast.Compare) and len(node.ops) == 2:  # As in `a < b < c`.
        middle, last = node.comparators
        yield Change(node, ast.unparse(ast.Compare(node.left, [node.ops[0]], [middle])))
        yield Change(node, ast.unparse(ast.Compare(middle, [node.ops[1]], [last])))


def drop_statement(node: ast.AST, text_of: TextOf) -> Iterator[Change]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, _DROPPABLE_STATEMENTS) and not is_docstring:
        yield Change(node, "pass")


def shorten_loop(node: ast.AST, text_of: TextOf) -> Iterator[Change]:
    if isinstance(node, (ast.For, ast.comprehension)):
        items = f"[*({text_of(node.iter)})]"
        yield Change(node.iter, f"{items}[1:]")
        yield Change(node.iter, f"{items}[:-1]")


OPERATORS = {
    drop_condition: "A condition is not checked.",
    drop_operand: "Part of a condition or a calculation is left out.",
    drop_statement: "A step is left out.",
    shorten_loop: "A loop misses its first or its last item.",
}


def own_mutants(source: str) -> Iterator[Mutation]:
    """Each mutation that these operators make inside the source's functions."""
    data = source.encode()  # A node's columns count bytes of UTF-8.
    line_starts = [0]
    line_starts += [index + 1 for index, byte in enumerate(data) if byte == ord("\n")]

    def text_of(node: ast.AST) -> str:
        return ast.get_source_segment(source, node) or ""

    def changed_source(change: Change) -> str:
        node = change.node
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = line_starts[node.lineno - 1] + node.col_offset
        end = line_starts[node.end_lineno - 1] + node.end_col_offset
        return (data[:start] + change.text.encode() + data[end:]).decode()

    for node in _nodes_in_functions(ast.parse(source), is_in_function=False):
        for operator, hint in OPERATORS.items():
            for change in operator(node, text_of):
                yield Mutation(changed_source(change), hint)


def _nodes_in_functions(node: ast.AST, is_in_function: bool) -> Iterator[ast.AST]:
    """The nodes from this one down that lie in a function's body, but for annotations."""
    if is_in_function:
        yield node
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, FUNCTIONS):
        children = node.body
        is_in_function = True
    annotation = getattr(node, "annotation", None)
    for child in children:
        if child is not annotation:
            yield from _nodes_in_functions(child, is_in_function)
