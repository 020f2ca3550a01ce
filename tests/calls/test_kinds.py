"""Kinds of call. Stored bug sets name them, so what each includes must never change."""

import pytest

from harness.bridge.protocol.messages import Op
from harness.calls.history import Histories
from harness.calls.kinds import Kind, Place
from harness.calls.steps import Call, Ending, Outcome, Step
from harness.calls.values import Named, Variable

A = Place("a", 0)
B = Place("b", 1)
STACK = Variable(1, Named("work", "Stack"))


def call(*args, **kwargs):
    return Call(Step(Op.METHOD, Named("work"), "f", args, kwargs), Outcome(Ending.RETURNED, None))


def method_call(name, *args):
    return Call(Step(Op.METHOD, STACK, name, args), Outcome(Ending.RETURNED, None))


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("empty", [""], [0]),
        ("one item", [{3: 4}], [[1, 2]]),
        ("many items", [[0] * 6], [[0] * 5]),
        ("repeat", [[[1], 2, [1]]], [[1, 2]]),
        ("no repeat", [(1, 2)], [(1,)]),
        ("three times", [[1, 2, 1, 1]], [[1, 1, 2, 2]]),
        ("two repeats", [[1, 1, 2, 2]], [[1, 1, 1]]),
        ("negative item", [[2, -1]], [["a"]]),
        ("zero item", [[0.0]], [[False]]),
        ("rising", [[1, 1, 2]], [[1, 1]]),
        ("unordered", [[1, 3, 2]], [[3, 2, 1]]),
        ("repeat apart", [[1, 2, 1]], [[1, 1, 2]]),
        ("largest last", [[1, 2]], [[]]),
        ("fraction", [1.5], [2.0]),
        ("outer space", ["a "], ["a b"]),
        ("absent", [[1], 2], [[], 2]),
        ("inner", [[1, 2, 3], 2], [[1, 2, 3], 3]),
        ("between", [[1, 3], 2], [[1, 2, 3], 2]),
        ("the length", [[7, 7], 2], [[], 0]),
        ("nothing shared", [[1], [2]], [[1], []]),
    ],
)
def test_a_kind_includes_just_its_calls(name, inside, outside):
    kind = Kind(name, *[A, B][: len(inside)])
    assert kind.includes(call(*inside), None)
    assert not kind.includes(call(*outside), None)


def test_an_argument_is_found_by_keyword_too_and_may_be_missing():
    assert Kind("empty", A).includes(call(a=[]), None)
    assert not Kind("empty", A).includes(call(), None)


def test_a_kind_can_look_at_one_field_of_each_item():
    kind = Kind("repeat", Place("a", 0, field=1))
    assert kind.includes(call([("F", 19), ("M", 19)]), None)
    assert not kind.includes(call([("F", 19), ("F", 20)]), None)
    assert kind.words == "some second value of an item of `a` appears more than once"


@pytest.mark.parametrize(
    ("pushed", "kinds"),
    [([], {"new"}), ([5], {"after one", "given"}), ([4, 5], {"after several", "given", "given last"})],
)
@pytest.mark.parametrize("wrapped", [int, lambda number: (0, number), lambda number: [number]])
def test_a_kind_can_look_at_the_objects_past(pushed, kinds, wrapped):
    histories = Histories()
    for value in pushed:
        histories.add(method_call("push", wrapped(value)))
    last = method_call("has", wrapped(5))
    candidates = [Kind(name, detail="push") for name in ("new", "after one", "after several")]
    candidates += [Kind(name, A, detail="push") for name in ("given", "not given", "given first", "given last")]
    assert {kind.name for kind in candidates if kind.includes(last, histories.before(last.step))} == kinds
