"""Finds the two sides of a check by NumPy or pandas, such as `np.allclose(a, b)` or `assert_frame_equal(a, b)`."""

import ast
import math
import traceback
from types import FrameType
from typing import Any, NamedTuple

from harness.runner.explain.assert_values import value_in_assert
from harness.runner.explain.code_site import UNKNOWN, CodeSite, called_name
from harness.runner.explain.library_diff import EXACT, Tolerance

_CLOSE = Tolerance(relative=1e-5, absolute=1e-8)
_MATH_CLOSE = Tolerance(relative=1e-9)
# Functions that say whether their first two arguments are alike, with the tolerance that they have by default.
_PREDICATES = {"array_equal": EXACT, "array_equiv": EXACT, "allclose": _CLOSE, "isclose": _CLOSE}
_ASSERTIONS = frozenset(
    {
        *(f"assert_{name}" for name in ("allclose", "equal", "almost_equal", "array_equal", "array_almost_equal")),
        *(f"assert_{name}_equal" for name in ("frame", "series", "index", "extension_array")),
    }
)


class Check(NamedTuple):
    """Two values that a library has found to differ."""

    nodes: list[ast.expr | None]
    values: list[Any]
    tolerance: Tolerance
    is_about: bool = False  # The check is meant for numbers that may differ by rounding.
    may_be_converted: bool = False  # The values are the library's own variables, which it may have made into arrays.
    message: str = ""  # The test's own.


def compared_nodes(test: ast.expr) -> list[ast.expr]:
    """The two sides, if an `assert` of this expression has one of the usual forms for arrays."""
    match _without_all(test):
        case ast.Call(args=[left, right, *_]) as call if called_name(call) in _PREDICATES:
            return [left, right]
        case ast.Call(func=ast.Attribute(value=left, attr="equals"), args=[right]):
            return [left, right]
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]) as comparison if comparison is not test:
            return [left, right]
    return []


def _without_all(test: ast.expr) -> ast.expr:
    match test:
        case ast.Call(func=ast.Attribute(value=inner, attr="all"), args=[]):
            return _without_all(inner)
        case ast.Call(args=[inner]) if called_name(test) == "all":
            return _without_all(inner)
    return test


def failed_check(error: BaseException, site: CodeSite | None) -> Check | None:
    """The check that the site's statement was making, if that is what failed or raised."""
    if site is None:
        return None
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    inner = frames[frames.index(site.frame) + 1 :]
    called = next((frame for frame in inner if _is_a_check(frame)), None)
    if called and called.f_code.co_name in _ASSERTIONS:
        return _of_assertion(called, site)
    has_both_values = called is not None or (isinstance(error, AssertionError) and not inner)
    if isinstance(site.statement, ast.Assert) and has_both_values:
        return _of_assert(site)
    return None


def _is_a_check(frame: FrameType) -> bool:
    is_of_a_library = str(frame.f_globals.get("__name__")).startswith(("numpy.", "pandas."))
    return is_of_a_library and frame.f_code.co_name in (*_PREDICATES, *_ASSERTIONS)


def _of_assert(site: CodeSite) -> Check | None:
    nodes = compared_nodes(site.statement.test)
    values = [value_in_assert(node, site) for node in nodes]
    if not nodes or any(value is UNKNOWN for value in values):
        return None
    call = _without_all(site.statement.test)
    if not isinstance(call, ast.Call) or called_name(call) == "equals":
        if not any(type(value).__module__.startswith(("numpy", "pandas")) for value in values):
            return None  # It may be a method of the student's own class.
        return Check([*nodes], values, EXACT)
    function = site.value_of(call.func)
    if function is not math.isclose and getattr(function, "__module__", "") != "numpy":
        return None
    usual = _MATH_CLOSE if function is math.isclose else _PREDICATES[called_name(call)]
    if usual == EXACT:
        return Check([*nodes], values, EXACT)
    arguments: dict[str | None, ast.expr] = dict(zip(("rtol", "atol"), call.args[2:], strict=False))
    arguments |= {keyword.arg: keyword.value for keyword in call.keywords}
    given = {name: value_in_assert(node, site) for name, node in arguments.items()}
    return Check([*nodes], values, _tolerance(given, usual), is_about=True)


def _of_assertion(frame: FrameType, site: CodeSite) -> Check:
    name = frame.f_code.co_name
    variables = frame.f_locals
    parameters = frame.f_code.co_varnames[:2]
    arguments = assertion_arguments(site, parameters)
    nodes = [arguments.get(parameter) for parameter in parameters]
    values = []
    is_known = []
    for parameter, node in zip(parameters, nodes, strict=True):
        value = site.value_of(node) if isinstance(node, ast.Name) else UNKNOWN
        is_known.append(value is not UNKNOWN)
        values.append(variables[parameter] if value is UNKNOWN else value)
    is_of_numpy = frame.f_globals["__name__"].startswith("numpy")
    return Check(
        nodes,
        values,
        _tolerance(variables, EXACT),
        is_about="close" in name or "almost" in name,
        may_be_converted=not all(is_known) and (is_of_numpy or variables.get("check_like") is True),
        message=str(variables.get("err_msg") or ""),
    )


def assertion_arguments(site: CodeSite, parameters: tuple[str, ...]) -> dict[str | None, ast.expr]:
    """What the statement passes, by parameter, if it is a plain call of one of the libraries' assertions."""
    match site.statement:
        case ast.Expr(value=ast.Call() as call) if site.function_name(call) in _ASSERTIONS:
            if not any(isinstance(argument, ast.Starred) for argument in call.args):
                arguments: dict[str | None, ast.expr] = dict(zip(parameters, call.args, strict=False))
                return arguments | {keyword.arg: keyword.value for keyword in call.keywords}
    return {}


def _tolerance(given: dict[Any, Any], usual: Tolerance) -> Tolerance:
    numbers = {name: value for name, value in given.items() if type(value) in (int, float)}
    if given.get("check_exact") is True:
        return EXACT
    if "decimal" in numbers:
        return Tolerance(absolute=1.5 * 10.0 ** -numbers["decimal"])
    relative = numbers.get("rtol", numbers.get("rel_tol", usual.relative))
    absolute = numbers.get("atol", numbers.get("abs_tol", usual.absolute))
    return Tolerance(relative, absolute)
