"""The expected and the actual value of a failed assertion, in words."""

import traceback
from dataclasses import dataclass

from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import StandInType
from harness.runner.explain.value_text import describe_value, tidy_text

# The words that go before the expected value, by operator. `==` and `is` need none.
_BEFORE_RIGHT_OPERAND = {
    "!=": "anything but ",
    "is not": "anything but ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
    "in": "one of ",
    "not in": "none of ",
}
_BEFORE_LEFT_OPERAND = {
    "!=": "anything but ",
    "is not": "anything but ",
    "<": "more than ",
    "<=": "at least ",
    ">": "less than ",
    ">=": "at most ",
    "in": "something that contains ",
    "not in": "something without ",
}

# What unittest's assertions name the two values that they compare.
_UNITTEST_OPERANDS = (("first", "second"), ("expr1", "expr2"))


@dataclass(frozen=True)
class Comparison:
    """The two sides of a failed assertion, as a failure shows them."""

    expected: str
    actual: str
    on_the_right: bool = False  # Where the actual value stands.
    of_objects: bool = False  # Two of the module's own objects were meant to be equal.

    @classmethod
    def of(cls, op: str, left: object, right: object, client: Client) -> "Comparison":
        """The comparison `left op right`.

        The actual value is taken to be on the left, unless the right one is the result of the last call or is the
        container of an `in`. If the left one is that result, it always is the actual value.
        """
        left_is_result = id(left) == client.last_result
        right_is_result = id(right) == client.last_result
        of_objects = op == "==" and type(left) is type(right) and isinstance(type(left), StandInType)
        if not left_is_result and (right_is_result or op.endswith("in")):
            expected = _BEFORE_LEFT_OPERAND.get(op, "") + describe_value(left)
            return cls(expected, describe_value(right), on_the_right=True, of_objects=of_objects)
        expected = _BEFORE_RIGHT_OPERAND.get(op, "") + describe_value(right)
        return cls(expected, describe_value(left), of_objects=of_objects)

    @classmethod
    def of_truth(cls, claim: str) -> "Comparison":
        """The comparison in `assert value` or `assert not value`. `claim` is pytest's text after `assert`."""
        if claim.startswith("not "):
            return cls("False", tidy_text(claim.removeprefix("not ")))
        return cls("True", tidy_text(claim))

    @classmethod
    def of_unittest(cls, error: AssertionError, client: Client) -> "Comparison | None":
        """The comparison that one of unittest's `assert...` methods was making, if that is what raised the error."""
        for frame, _ in traceback.walk_tb(error.__traceback__):
            method = frame.f_code.co_name
            values = frame.f_locals
            if frame.f_globals.get("__name__") != "unittest.case" or not method.startswith("assert"):
                continue
            if method in ("assertTrue", "assertFalse"):
                return cls(method.removeprefix("assert"), describe_value(values["expr"]))
            op = "!=" if "Not" in method else "=="
            for left, right in _UNITTEST_OPERANDS:
                if left in values:
                    return cls.of(op, values[left], values[right], client)
        return None
