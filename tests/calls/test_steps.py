"""When a program's outcome is as good as the reference's, and how values are written as Python."""

import collections
import datetime
from fractions import Fraction

import pytest

from harness.bridge.protocol.messages import Op
from harness.calls.python_text import PythonWriter
from harness.calls.steps import Call, Ending, Outcome, Step, agrees
from harness.calls.values import Named


def returns(value, **more):
    return Outcome(Ending.RETURNED, value, **more)


def raises(name):
    return Outcome(Ending.RAISED, Named("builtins", name))


@pytest.mark.parametrize(
    ("correct", "actual", "is_as_good"),
    [
        (returns([0.3]), returns([0.1 + 0.2]), True),
        (returns(0.3), returns(0.31), False),
        (returns([1]), returns((1,)), False),
        (returns(1), returns(1, printed="debug\n"), True),
        (returns(None, printed="1\n"), returns(None, printed="2\n"), False),
        (returns(1), returns(1, changed_args=([],)), True),
        (returns(None, changed_args=([1, 2],)), returns(None), False),
        (raises("LookupError"), raises("KeyError"), True),
        (raises("KeyError"), raises("LookupError"), False),
        (raises("KeyError"), returns(None), False),
        (returns(1), Outcome(Ending.STOPPED), False),
    ],
)
def test_an_outcome_agrees_if_a_fair_test_would_accept_it(correct, actual, is_as_good):
    assert agrees(Call(Step(Op.METHOD, Named("work"), "f", ([2, 1],)), correct), actual) is is_as_good


@pytest.mark.parametrize(
    "value",
    [
        (1,),
        set(),
        frozenset({2, 1}),
        {"it's": [None, b"\0", "line\n"]},
        float("-inf"),
        Fraction(1, 3),
        collections.Counter("aab"),
        collections.deque([(), 1]),
        [datetime.date(2027, 3, 1)],
    ],
    ids=repr,
)
def test_a_value_is_written_as_python_that_makes_it_again(value):
    writer = PythonWriter()
    text = writer.value(value)
    names = {}
    exec("\n".join([*writer.imports, f"made = {text}"]), names)
    assert names["made"] == value and type(names["made"]) is type(value)
