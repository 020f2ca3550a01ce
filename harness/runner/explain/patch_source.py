"""Writes a test's patches as statements that work at Python's prompt, where there is no `monkeypatch` and no test."""

import ast
import re
from collections.abc import Iterator

from harness.runner.explain.code_site import calls_in

PATCH_IMPORT = "from unittest.mock import patch"
_MOCK_PATCH = re.compile(r"(\w+\.)*patch(\.object)?")
_ANY_PATCH = re.compile(r"(\w+\.)*(monkey)?patch(\.\w+)?")
# A patch of one of these would stay in force, and spoil the prompt itself.
_PROMPTS_OWN = re.compile(r"'?(builtins|sys)\b")


def is_patch(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and bool(_ANY_PATCH.fullmatch(ast.unparse(node.func)))


def started_patch(call: ast.expr, variable: ast.expr | None) -> ast.stmt:
    """The statement for a patch in a decorator or a `with`, whose mock the test may know by a variable."""
    if not _can_be_run(call):
        return ast.Expr(call)
    started = ast.Call(ast.Attribute(call, "start", ast.Load()), [], [])
    if variable is None:
        return ast.Expr(started)
    return ast.copy_location(ast.Assign([variable], started), call)


def decorator_patches(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[ast.stmt]:
    """Each one that makes a mock hands it to the function's next parameter, from the lowest decorator up."""
    parameters = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
    for decorator in filter(is_patch, reversed(function.decorator_list)):
        variable = None
        if parameters and _makes_a_mock(decorator):
            variable = ast.Name(parameters.pop(0), ast.Store())
        yield started_patch(decorator, variable)


def without_monkeypatch(statement: ast.stmt) -> ast.stmt:
    """The statement itself, unless it is a `monkeypatch.setattr`, which `patch` can do too."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("monkeypatch"), "setattr"), arguments, [])):
            function = "patch" if len(arguments) == 2 else "patch.object"
            call = ast.Call(ast.parse(function, mode="eval").body, arguments, [])
            return started_patch(call, None) if _can_be_run(call) else statement
    return statement


def has_patch_that_cannot_be_run(statement: ast.stmt) -> bool:
    return any(is_patch(call) and not _can_be_run(call) for call in calls_in(statement))


def _can_be_run(call: ast.expr) -> bool:
    match call:
        case ast.Call(function, [target, *_]) if _MOCK_PATCH.fullmatch(ast.unparse(function)):
            return not _PROMPTS_OWN.match(ast.unparse(target))
    return False


def _makes_a_mock(decorator: ast.expr) -> bool:
    assert isinstance(decorator, ast.Call)
    name = ast.unparse(decorator.func)
    target_arguments = 2 if name.endswith(".object") else 1
    has_replacement = len(decorator.args) > target_arguments or any(word.arg == "new" for word in decorator.keywords)
    return bool(_MOCK_PATCH.fullmatch(name)) and not has_replacement
