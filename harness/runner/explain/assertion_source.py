"""What the source of a failing assertion says: the value that it expects, and what it looks at."""

import ast
import contextlib
import itertools
import linecache
from collections.abc import Iterator
from types import FrameType
from typing import NamedTuple

from harness.runner.explain.value_text import describe_value

_FRAMES_SEARCHED = 10  # The outermost ones.

# An expression that is made of these alone has no call in it, so it may be evaluated a second time.
_HARMLESS_NODES = (
    ast.Constant,
    ast.Name,
    ast.List,
    ast.Tuple,
    ast.Set,
    ast.Dict,
    ast.BinOp,
    ast.UnaryOp,
    ast.Subscript,
    ast.Slice,
    ast.operator,
    ast.unaryop,
    ast.expr_context,
)


class Assertion(NamedTuple):
    """The condition of an `assert` statement, and the frame in which it stands."""

    test: ast.expr
    frame: FrameType


def failing_assertion(frames: list[tuple[FrameType, int]]) -> Assertion | None:
    """The assertion at the innermost of a test's failing lines that has one, or the one that follows that line."""
    for frame, line in reversed(frames[:_FRAMES_SEARCHED]):
        with contextlib.suppress(Exception):
            for statement in _statements_at(frame.f_code.co_filename, line):
                if isinstance(statement, ast.Assert):
                    return Assertion(statement.test, frame)
    return None


def _statements_at(path: str, line: int) -> Iterator[ast.stmt]:
    """The simple statements at a line. After an assignment comes the next statement too, if that checks its target."""
    tree = ast.parse("".join(linecache.getlines(path)))
    for node in ast.walk(tree):
        body = getattr(node, "body", None)
        if not isinstance(body, list):
            continue
        for statement, following in itertools.zip_longest(body, body[1:]):
            is_at_line = statement.lineno <= line <= statement.end_lineno
            if is_at_line and not hasattr(statement, "body"):
                yield statement
                if isinstance(statement, ast.Assign) and _checks_target(following, statement):
                    yield following


def _checks_target(statement: ast.stmt | None, assignment: ast.Assign) -> bool:
    """Whether a statement's condition has the assignment's target on its left, as `assert x == 3` after `x = f()`."""
    condition = getattr(statement, "test", None)
    left = getattr(condition, "left", None)
    return left is not None and ast.unparse(left) == ast.unparse(assignment.targets[0])


def actual_side(test: ast.expr, *, on_the_right: bool) -> ast.expr:
    """The part of an assertion that has the actual value. The other side could give away how to compute it."""
    match test:
        case ast.Compare(left=left, comparators=[right]):
            return right if on_the_right else left
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return actual_side(operand, on_the_right=on_the_right)
    return test


def expected_by(assertion: Assertion) -> str:
    """The value that an assertion expects, or "" if that is not clear. For a checked call that never returned."""
    match assertion.test:
        case ast.Compare(ops=[ast.Eq() | ast.Is()], comparators=[right]):
            return _value_of(right, assertion.frame)
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call()):
            return "False"
        case ast.Call():
            return "True"
    return ""


def _value_of(expression: ast.expr, frame: FrameType) -> str:
    """The value of one of the test's own expressions, or "" if it is not harmless or cannot be evaluated."""
    if not all(isinstance(node, _HARMLESS_NODES) for node in ast.walk(expression)):
        return ""
    code = compile(ast.Expression(expression), "<expected>", "eval")
    try:
        return describe_value(eval(code, frame.f_globals, dict(frame.f_locals)))
    except Exception:
        return ""
