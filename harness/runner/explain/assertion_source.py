"""What the source of a failing assertion says: the value that it expects, and what it looks at."""

import ast
import contextlib
import linecache
from collections.abc import Iterator
from types import FrameType

from harness.runner.explain.value_text import describe_value

_HARMLESS = (ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.BinOp, ast.UnaryOp, ast.Subscript)
_OPERANDS = (ast.operator, ast.unaryop, ast.expr_context, ast.Slice)


def failing_assertion(frames: list[tuple[FrameType, int]]) -> tuple[ast.expr, FrameType] | None:
    """The assertion at the innermost of a test's failing lines that has one, or the one that follows that line."""
    for frame, line in reversed(frames[:10]):
        with contextlib.suppress(Exception):
            for statement in _statements_at(frame.f_code.co_filename, line):
                if isinstance(statement, ast.Assert):
                    return statement.test, frame
    return None


def looked_at(test: ast.expr, *, on_the_right: bool) -> ast.expr:
    """The part of an assertion that has the actual value. The other side could give away how to compute it."""
    match test:
        case ast.Compare(left=left, comparators=[right]):
            return right if on_the_right else left
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return looked_at(operand, on_the_right=on_the_right)
    return test


def _statements_at(path: str, line: int) -> Iterator[ast.stmt]:
    for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
        body = getattr(node, "body", None)
        for index, statement in enumerate(body if isinstance(body, list) else ()):
            if statement.lineno <= line <= statement.end_lineno and not hasattr(statement, "body"):
                yield statement
                if isinstance(statement, ast.Assign) and body and index + 1 < len(body):
                    checked = getattr(getattr(body[index + 1], "test", None), "left", None)
                    if checked and ast.unparse(checked) == ast.unparse(statement.targets[0]):
                        yield body[index + 1]


def expected_by(test: ast.expr, frame: FrameType) -> str:
    """For when the call that is checked never returned."""
    match test:
        case ast.Compare(ops=[ast.Eq() | ast.Is()], comparators=[right]):
            if all(isinstance(node, _HARMLESS + _OPERANDS) for node in ast.walk(right)):
                code = compile(ast.Expression(right), "<expected>", "eval")
                with contextlib.suppress(Exception):
                    return describe_value(
                        eval(code, frame.f_globals, dict(frame.f_locals))
                    )  # The test's own expression.
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call()):
            return "False"
        case ast.Call():
            return "True"
    return ""
