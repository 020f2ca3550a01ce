"""The `@pytest.mark.weight(...)` lines in a test file's source text."""

import ast

from harness.assignment.syntax import parse_sources


def marked_weight(test: ast.FunctionDef) -> str:
    """The text of the weight that a test is marked with, or "1"."""
    for decorator in test.decorator_list:
        if not (isinstance(decorator, ast.Call) and decorator.args):
            continue
        if ast.unparse(decorator.func).endswith("mark.weight"):
            return ast.unparse(decorator.args[0])
    return "1"


def without_weights(path: str, source: bytes) -> bytes:
    """A test file's syntax tree, less its `@pytest.mark.weight(NUMBER)` lines and the import that they need."""
    tree = parse_sources({path: source})[path]
    tree.body = [statement for statement in tree.body if not _imports_pytest(statement)]
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            marks = node.decorator_list
            node.decorator_list = [mark for mark in marks if not _is_constant_weight(mark)]
    return ast.dump(tree).encode("utf-8", "surrogatepass")


def _imports_pytest(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import) and ast.unparse(statement) == "import pytest"


def _is_constant_weight(decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(func=function, args=[ast.Constant()], keywords=[]):
            return ast.unparse(function) == "pytest.mark.weight"
    return False
