"""What a test would have expected of a call that never returned."""

import ast

from harness.runner.explain.code_site import UNKNOWN, CodeSite, called_name, calls_in, inner_variables, names_in
from harness.runner.explain.comparison import UNITTEST_OPERATORS, checked_nodes, unittest_arguments
from harness.runner.explain.library_checks import assertion_arguments, compared_nodes
from harness.runner.explain.sides import Sides
from harness.runner.explain.value_text import describe_value

EXPECTS_AN_EXCEPTION = ("raises", "assertRaises", "assertRaisesRegex")
_CONSTANT_EXPECTATIONS = {"assertTrue": "True", "assertFalse": "False", "assertIsNone": "None"}


def expected_of(function: str, site: CodeSite, sides: Sides) -> str:
    """What the statement, or the assertion after it, expects of its one call of this function; or "" if unclear."""
    statement = site.statement
    for item in (item for node in site.path if isinstance(node, ast.With) for item in node.items):
        match item.context_expr:
            case ast.Call(args=[exception, *_]) as call if called_name(call) in EXPECTS_AN_EXCEPTION:
                return f"raises {ast.unparse(exception)}"
    calls = [call for call in calls_in(statement) if sides.is_student_call(call, site)]
    calls = [call for call in calls if site.function_name(call) == function]
    if len(calls) != 1:
        return ""
    if not isinstance(statement, ast.Assign) or statement.value is not calls[0]:
        return _expected_by(site, calls[0])
    never_assigned: set[str] = set()  # The statements before the assertion did not run.
    following = site.following()
    while following and isinstance(following.statement, ast.Assign):
        never_assigned |= inner_variables(following.statement)
        following = following.following()
    if following is None or any(never_assigned & names_in(node) for node in checked_nodes(following)):
        return ""
    return _expected_by(following, statement.targets[0])


def _expected_by(site: CodeSite, checked: ast.expr) -> str:
    operands: list[ast.expr] = []
    constant = ""
    match site.statement:
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right])):
            operands = [left, right]
        case ast.Assert(test=test) if compared_nodes(test):
            operands = compared_nodes(test)
        case ast.Expr() if arguments := assertion_arguments(site, ("left", "right")):
            operands = list(arguments.values())[:2]
        case ast.Assert(test=ast.UnaryOp(op=ast.Not(), operand=operand)):
            operands = [operand]
            constant = "False"
        case ast.Assert(test=test):
            operands = [test]
            constant = "True"
        case ast.Expr(value=ast.Call() as call) if UNITTEST_OPERATORS.get(called_name(call)) in ("==", "is"):
            operands = unittest_arguments(site)[:2]
        case ast.Expr(value=ast.Call() as call) if called_name(call) in _CONSTANT_EXPECTATIONS:
            operands = unittest_arguments(site)[:1]
            constant = _CONSTANT_EXPECTATIONS[called_name(call)]
    others = [operand for operand in operands if ast.unparse(operand) != ast.unparse(checked)]
    if len(others) != len(operands) - 1:
        return ""
    if constant:
        return constant
    value = site.harmless_value(others[0])
    return "" if value is UNKNOWN else describe_value(value)
