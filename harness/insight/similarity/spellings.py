"""Chooses one spelling where Python has two for the same thing."""

import ast

_MIRRORED: dict[type[ast.cmpop], ast.cmpop] = {ast.Gt: ast.Lt(), ast.GtE: ast.LtE()}


def usual_spelling(node: ast.AST) -> ast.AST:
    """The node, or a new one that means the same. An `if` loses its `not`, since its branches are not told apart."""
    match node:
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return ast.Assign([target], value)
        case ast.AugAssign(target=target, op=operator, value=value):
            return ast.Assign([target], ast.BinOp(_as_read(target), operator, value))
        case ast.If(test=ast.UnaryOp(op=ast.Not(), operand=test), orelse=[_, *_]):
            return ast.If(test, [], [])
        case ast.Compare(left=left, ops=[ast.Gt() | ast.GtE() as comparison], comparators=[right]):
            return ast.Compare(right, [_MIRRORED[type(comparison)]], [left])
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as comparison], comparators=[right]):
            if type(left).__name__ > type(right).__name__:
                return ast.Compare(right, [comparison], [left])
    return node


def _as_read(target: ast.expr) -> ast.expr:
    if isinstance(target, ast.Name):
        return ast.Name(target.id, ast.Load())
    return target
