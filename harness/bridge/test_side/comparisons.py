"""Comparisons and arithmetic on stand-ins, where student code could decide a verdict by saying yes to anything."""

import collections
import numbers
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol.messages import Op

ALWAYS_EQUAL = "has an __eq__ that says True whatever it is given, so the test cannot trust it"


def comparison(name: str, is_expected_class: bool) -> Callable[..., Any]:
    """The stand-in's method for one binary operator.

    An object of a class that the assignment does not have may stand where a built-in value, such as a list, belongs.
    It is never shown the value that the test expects, unless it has first shown that it holds that value.
    """
    is_equality = name in ("__eq__", "__ne__")

    def compare(self: Any, other: Any, /, *more: Any) -> Any:
        codec = self._codec
        if is_expected_class or codec.is_stand_in(other) or (is_equality and _holds(self, other)):
            answer = codec.caller.request(Op.OPERATOR, self, name, (other, *more))
            if name == "__eq__" and answer is not False and answer is not NotImplemented:
                _refuse_if_always_equal(self)
            return answer
        if is_equality:
            _refuse_if_always_equal(self)
        is_surely_unequal = is_equality and (other is None or _can_convert(self, other))
        if not is_surely_unequal:
            codec.caller.doubt(
                f"{type(self).__name__}.{name} was not called, since the assignment has no such class, "
                f"and the test expected a {type(other).__name__}"
            )
        if name == "__contains__":
            return False
        return NotImplemented

    return compare


def _refuse_if_always_equal(value: Any) -> None:
    """Interrupt the test if the object's `__eq__` says True to anything. Each class is asked about once."""
    codec = value._codec
    kind = type(value)
    if kind not in codec.always_equal:
        answer = codec.caller.request(Op.ALWAYS_EQUAL, value, "")
        codec.always_equal[kind] = answer is not False
    if codec.always_equal[kind]:
        codec.caller.interrupt(ALWAYS_EQUAL)


def _holds(value: Any, expected: Any) -> bool:
    """Whether the object, converted to the type of a built-in value that it has not seen, equals that value."""
    if not _can_convert(value, expected):
        return False
    try:
        if isinstance(expected, (list, tuple, collections.deque)):
            return list(value) == list(expected)
        if isinstance(expected, (set, frozenset)):
            return set(value) == expected
        if isinstance(expected, dict):
            return {key: value[key] for key in value} == expected
        if isinstance(expected, str):
            return str(value) == expected
        if "__float__" in value._operators:
            return float(value) == float(expected)
        return bool(int(value) == expected)
    except Exception:
        return False


def _can_convert(value: Any, expected: Any) -> bool:
    """Whether the object has the operators with which it could be converted to the expected value's type."""
    operators = value._operators
    if isinstance(expected, (list, tuple, collections.deque, set, frozenset, dict)):
        is_iterator = "__next__" in operators  # Looking would use it up.
        return not is_iterator and bool(operators & {"__iter__", "__getitem__"})
    if isinstance(expected, str):
        return bool(operators & {"__str__", "__repr__"})
    return isinstance(expected, numbers.Number) and bool(operators & {"__float__", "__int__", "__index__"})
