"""What a test would have expected, when the call that it checks never returned."""

import ast
import contextlib
import linecache
import traceback
from collections.abc import Iterator
from types import FrameType

from harness.suites.show import show

_HARMLESS = (ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.BinOp, ast.UnaryOp, ast.Subscript)
_OPERANDS = (ast.operator, ast.unaryop, ast.expr_context, ast.Slice)


def expected_by(error: BaseException, test_folder: str, modules: str, by_student: bool) -> str:
    """Read it from the assertion at the failing line, or from the one that follows."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(test_folder)
        if by_student or not frame.f_code.co_filename.startswith(modules)
    ]
    for frame, line in reversed(frames[:10]):
        with contextlib.suppress(Exception):
            for statement in _statements_at(frame.f_code.co_filename, line):
                if isinstance(statement, ast.Assert):
                    return _expected(statement.test, frame)
    return ""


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


def _expected(test: ast.expr, frame: FrameType) -> str:
    match test:
        case ast.Compare(ops=[ast.Eq() | ast.Is()], comparators=[right]):
            if all(isinstance(node, _HARMLESS + _OPERANDS) for node in ast.walk(right)):
                code = compile(ast.Expression(right), "<expected>", "eval")
                return show(eval(code, frame.f_globals, dict(frame.f_locals)))  # The test's own expression.
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call()):
            return "False"
        case ast.Call():
            return "True"
    return ""
