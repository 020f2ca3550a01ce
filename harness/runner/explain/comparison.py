"""The expected and the actual value of a failed assertion, whether it is an `assert` or one of unittest's."""

import ast
import traceback
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any, NamedTuple

from harness.runner.explain.code_site import UNKNOWN, CodeSite, called_name, calls_in, is_stand_in, names_in
from harness.runner.explain.diff import diff_text
from harness.runner.explain.hints import hint_from_values
from harness.runner.explain.library_checks import Check, compared_nodes
from harness.runner.explain.library_diff import EXACT, Tolerance
from harness.runner.explain.sides import Evidence, Sides
from harness.runner.explain.value_text import describe_at_length, describe_value, tidy_text

# By operator: how the expected value is worded if it stands on the right, and if on the left.
_WORDING = {
    "==": ("{}", "{}"),
    "is": ("{}", "{}"),
    "!=": ("anything but {}", "anything but {}"),
    "is not": ("anything but {}", "anything but {}"),
    "is another object than": ("a separate object, not the very same {}", "a separate object, not the very same {}"),
    "<": ("less than {}", "more than {}"),
    "<=": ("at most {}", "at least {}"),
    ">": ("more than {}", "less than {}"),
    ">=": ("at least {}", "at most {}"),
    "in": ("one of {}", "something that contains {}"),
    "not in": ("none of {}", "something without {}"),
    "is about": ("about {}", "about {}"),
    "is not about": ("anything but about {}", "anything but about {}"),
    "has the items of": ("{}, in any order", "{}, in any order"),
}
_OPERATOR_NODES = {"<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE, "in": ast.In, "not in": ast.NotIn}
UNITTEST_OPERATORS = {
    **{f"assert{kind}Equal": "==" for kind in ("", "List", "Tuple", "Dict", "Set", "Sequence", "MultiLine")},
    **{"assertNotEqual": "!=", "assertIs": "is", "assertIsNot": "is not", "assertIn": "in", "assertNotIn": "not in"},
    **{"assertLess": "<", "assertLessEqual": "<=", "assertGreater": ">", "assertGreaterEqual": ">="},
    **{"assertAlmostEqual": "is about", "assertNotAlmostEqual": "is not about", "assertCountEqual": "has the items of"},
}
# For these the first argument is the actual value, and any second one goes into the wording.
_UNITTEST_WORDING = {
    "assertTrue": "True",
    "assertFalse": "False",
    "assertIsNone": "None",
    "assertIsNotNone": "anything but None",
    "assertIsInstance": "an object of {}",
    "assertNotIsInstance": "anything but an object of {}",
    "assertRegex": "text that matches {}",
    "assertNotRegex": "text that does not match {}",
}
_LONGEST_EXPRESSION = 200
_BOTH_ARE_RESULTS = "Both values come from your code, and the test compares them with each other."


class Operand(NamedTuple):
    """One side of a comparison."""

    value: Any
    node: ast.expr | None = None  # None if the test's text does not say.


@dataclass(frozen=True)
class Comparison:
    """A failed assertion, as a failure shows it. If nothing tells which side is the student's, it is only a hint."""

    expected: str = ""
    actual: str = ""
    diff: str = ""
    hint: str = ""
    operand: Operand = Operand(UNKNOWN)  # The actual value.
    actual_at_length: str | None = None
    expected_value: Any = UNKNOWN  # If one value would do, and no other.
    account: str = ""  # pytest's, which has the values of the assertion's inner expressions.
    may_be_converted: bool = (
        False  # A library may have made the actual value into an array. Its call tells what it was.
    )


def compare(
    op: str, left: Operand, right: Operand, site: CodeSite | None, sides: Sides, tolerance: Tolerance = EXACT
) -> Comparison:
    """The comparison `left op right`, which was false."""
    is_by_students_operator = op in _OPERATOR_NODES and sides.is_students(right.value)
    is_by_students_operator |= op in _OPERATOR_NODES and not op.endswith("in") and sides.is_students(left.value)
    if is_by_students_operator and left.node and right.node:
        whole = ast.Compare(left.node, [_OPERATOR_NODES[op]()], [right.node])
        return _of_one_operand("True", Operand(False, whole))
    left_rank = sides.rank(left.node, site, left.value)
    right_rank = sides.rank(right.node, site, right.value)
    if left_rank == right_rank and left_rank[0] <= Evidence.NONE:
        claim = f"{describe_value(left.value)} {op} {describe_value(right.value)}"
        return Comparison(hint=needs_to_be_true(claim))
    actual_is_right = right_rank > left_rank or (right_rank == left_rank and op.endswith("in"))
    if op == "is not" and left.value is not None and type(left.value) is not bool:
        op = "is another object than"
    actual, expected = (right, left) if actual_is_right else (left, right)
    wording = _WORDING[op][actual_is_right].format(_expected_text(expected, site))
    if op == "is about":
        diff = diff_text(expected.value, actual.value, tolerance=tolerance)
        return _of_one_operand(wording, actual, diff=diff)
    if op not in ("==", "is"):
        return _of_one_operand(wording, actual, diff=_diff_in_any_order(op, expected.value, actual.value))
    hint = hint_from_values(op, expected.value, actual.value)
    if left_rank[0] == right_rank[0] == Evidence.RESULT:
        hint = f"{_BOTH_ARE_RESULTS} {hint}".strip()
    diff = diff_text(expected.value, actual.value, tolerance=tolerance)
    return _of_one_operand(wording, actual, diff=diff, hint=hint, expected_value=expected.value)


def _expected_text(expected: Operand, site: CodeSite | None) -> str:
    """The test cannot look into an object of a class without `__repr__`, so that is shown by how it was built."""
    text = describe_value(expected.value)
    node = expected.node
    if " object>" not in text or site is None:
        return text
    if isinstance(node, ast.Name) and (assigned := site.assigned(node.id)) and assigned.is_whole:
        is_untouched = sum(node.id in names_in(statement) for statement in site.earlier_statements()) == 1
        node = assigned.expression if is_untouched else node
    calls = calls_in(node) if node else []
    if node and calls and all(f"<{called_name(call)} object>" in text for call in calls):
        return tidy_text(ast.unparse(node))
    return text


def needs_to_be_true(claim: str) -> str:
    return f"The test needs this to be true: `{tidy_text(claim)}`."


def _of_one_operand(expected: str, actual: Operand, **fields: Any) -> Comparison:
    text = describe_at_length(actual.value)
    return Comparison(expected, tidy_text(text), operand=actual, actual_at_length=text, **fields)


def _diff_in_any_order(op: str, expected: Any, actual: Any) -> str:
    if op != "has the items of" or not all(type(value) in (list, tuple, set) for value in (expected, actual)):
        return ""
    return diff_text(expected, actual, in_any_order=True)


def of_assert(
    op: str, values: tuple[object, object], site: CodeSite | None, sides: Sides, reported_before: int
) -> Comparison | None:
    """The comparison that pytest reports for an `assert`, or None if it may not be the one that failed.

    pytest reports each comparison in an `and` in turn, as far as the false one.
    """
    nodes: list[ast.expr | None] = [None, None]
    if site and isinstance(site.statement, ast.Assert):
        test = site.statement.test
        parts = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
        if not all(isinstance(part, ast.Compare) for part in parts):
            return None
        nodes = _compared_nodes(parts[reported_before % len(parts)], values[0], site)
    if not nodes:
        return None
    left, right = map(Operand, values, nodes)
    return compare(op, left, right, site, sides)


def _compared_nodes(comparison: Any, left: object, site: CodeSite) -> list[ast.expr | None]:
    """The two operands. In `0 < x < 9`, they are the first two if the left value is the first one's."""
    operands = [comparison.left, *comparison.comparators]
    if len(operands) == 2:
        return operands
    first = site.harmless_value(operands[0])
    if len(operands) > 3 or type(first) not in (int, float) or type(left) not in (int, float):
        return []
    return operands[:2] if first == left else operands[1:]


def of_claim(claim: str, site: CodeSite | None) -> Comparison:
    """Any other `assert`. `claim` is pytest's text after that word, which has values in place of expressions."""
    node = getattr(site and site.statement, "test", None)
    is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    checked = getattr(node, "operand", None) if is_negated else node
    if checked is None or isinstance(checked, (ast.Compare, ast.BoolOp, ast.UnaryOp)):
        return Comparison(hint=needs_to_be_true(claim), operand=Operand(False, node), actual_at_length="False")
    actual = tidy_text(claim.removeprefix("not ") if is_negated else claim)
    if actual in ("True", "False"):
        return _of_one_operand(str(not is_negated), Operand(is_negated, checked))
    value = site.value_of(checked) if site else UNKNOWN
    if actual.startswith("<") or is_stand_in(value):  # Its own methods say whether it is true.
        truth = ast.Call(ast.Name("bool", ast.Load()), [checked], [])
        return _of_one_operand(str(not is_negated), Operand(is_negated, truth))
    expected = "False, or something empty" if is_negated else "True, or something that is not empty"
    if actual in ("np.True_", "np.False_"):
        expected = str(not is_negated)
    if value is not UNKNOWN:
        return _of_one_operand(expected, Operand(value, checked))
    is_whole = "..." not in actual
    return Comparison(
        expected, actual, operand=Operand(UNKNOWN, checked), actual_at_length=actual if is_whole else None
    )


def of_library_check(check: Check, site: CodeSite | None, sides: Sides) -> Comparison:
    left, right = map(Operand, check.values, check.nodes)
    comparison = compare("is about" if check.is_about else "==", left, right, site, sides, check.tolerance)
    node = comparison.operand.node
    if check.may_be_converted and node is not None and not isinstance(node, ast.Name):
        return replace(comparison, operand=Operand(UNKNOWN, node), actual_at_length=None, may_be_converted=True)
    return comparison


def unittest_frame(error: BaseException) -> FrameType | None:
    """The frame of the `assert...` method that the test called, if one of unittest's raised the error."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        method = frame.f_code.co_name
        is_known = method in UNITTEST_OPERATORS or method in _UNITTEST_WORDING
        if is_known and frame.f_globals.get("__name__") == "unittest.case":
            return frame
    return None


def of_unittest(frame: FrameType, site: CodeSite | None, sides: Sides) -> Comparison:
    """The comparison that the method in this frame was making."""
    method = frame.f_code.co_name
    nodes: list[ast.expr | None] = [*unittest_arguments(site), None, None]
    names = ("first_seq", "second_seq") if method == "assertCountEqual" else frame.f_code.co_varnames[1:3]
    values = [frame.f_locals.get(name) for name in names]
    first, second = map(Operand, values, nodes)
    if method in UNITTEST_OPERATORS:
        return compare(UNITTEST_OPERATORS[method], first, second, site, sides)
    wording = _UNITTEST_WORDING[method].format(describe_value(getattr(second.value, "pattern", second.value)))
    return _of_one_operand(wording, first)


def unittest_arguments(site: CodeSite | None) -> list[ast.expr]:
    """The expressions that the statement passes to an `assert...` method."""
    for call in calls_in(site.statement) if site else []:
        is_plain = not any(isinstance(argument, ast.Starred) for argument in call.args)
        if called_name(call).startswith("assert") and is_plain:
            return call.args
    return []


def checked_nodes(site: CodeSite) -> list[ast.expr]:
    """The expressions that the statement checks or compares, if it is an assertion of either kind."""
    if isinstance(site.statement, ast.Assert):
        return asserted_nodes(site.statement)
    return unittest_arguments(site)[:2]


def asserted_nodes(statement: ast.Assert) -> list[ast.expr]:
    if isinstance(statement.test, ast.Compare):
        return [statement.test.left, *statement.test.comparators]
    return compared_nodes(statement.test) or [statement.test]


def has_own_message(site: CodeSite | None) -> bool:
    """Whether the statement passes a message to its `assert...` method, which would otherwise put its own in `msg`."""
    calls = [call for call in calls_in(site.statement) if called_name(call).startswith("assert")] if site else []
    for call in calls[:1]:
        operands = 1 if called_name(call) in ("assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone") else 2
        return len(call.args) > operands or any(keyword.arg == "msg" for keyword in call.keywords)
    return False


def looks_at(comparison: Comparison, site: CodeSite | None, sides: Sides) -> str:
    """A sentence that says what the actual value is, for when the listed calls do not give it themselves.

    It never quotes the other side, which could give away how to compute the answer.
    """
    node = comparison.operand.node
    if node is None or site is None or not comparison.actual:
        return ""
    if isinstance(node, (ast.Compare, ast.BoolOp, ast.UnaryOp)) or sides.computes_an_answer(node, site):
        return "The test looks at a value that it works out from what your code gives."
    text = f"`{tidy_text(ast.unparse(node), _LONGEST_EXPRESSION)}`"
    if isinstance(node, ast.Name) and site.assigned(node.id) is None:
        text += ", which was set up before the test began"
    for name in sorted(names_in(node)):
        assigned = site.assigned(name)
        if assigned and assigned.is_whole and sides.evidence(assigned.expression, assigned.site) is Evidence.RESULT:
            text += f", where `{name} = {tidy_text(ast.unparse(assigned.expression), _LONGEST_EXPRESSION)}`"
            break
    return f"The test looks at {text}."
