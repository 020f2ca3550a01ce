"""New inputs are made from the suites' calls, and keep every property that all of those have."""

import random

import pytest

from harness.bridge.protocol.messages import Op
from harness.calls.signatures import Signature
from harness.calls.steps import Step
from harness.calls.values import Named
from harness.probing.assumptions import Assumptions
from harness.probing.examples import Examples, without_huge_numbers
from harness.probing.generation import new_scenarios
from harness.probing.variations import Variations

CASES = {
    "a is sorted": ([([1, 4, 9],), ([2, 2, 7],)], lambda a: a == sorted(a)),
    "a has no item twice": ([([4, 1, 9],), ([7, 2],)], lambda a: len(set(a)) == len(a)),
    "a is not empty": ([([4, 4, 1],), ([7],)], lambda a: a),
    "b is an index of a": ([([5, 3, 5], 2), ([8], 0)], lambda a, b: b < len(a)),
    "b is in a": ([([15, 13, 15], 13), ([18], 18)], lambda a, b: b in a),
    "a is less than b": ([(1, 5), (7, 30)], lambda a, b: a < b),
    "a is as long as b": ([([1, 1], [2, 0]), ([3], [4])], lambda a, b: len(a) == len(b)),
    "a is a multiple of 5": ([(5,), (20,), (35,), (500,)], lambda a: a % 5 == 0),
    "no two items of a have the same value at position 1": (
        [([("F", 19), ("M", 30), ("F", 22)],), ([("M", 19)],)],
        lambda a: len({age for _, age in a}) == len(a) and {letter for letter, _ in a} <= {"F", "M"},
    ),
}


def steps_of(calls):
    return [Step(Op.METHOD, Named("work"), "f", args) for args in calls]


def assumptions_of(steps):
    return Assumptions(Examples(steps), Signature("work.py", "f", ("a", "b")))


def generated(calls, seed):
    steps = steps_of(calls)
    assumptions = assumptions_of(steps)
    rng = random.Random(seed)
    variations = {steps[0].callee: Variations(assumptions, [], rng)}
    scenarios = new_scenarios([(step,) for step in steps], variations, assumptions.allow, 40, rng)
    return [step.args for (step,) in scenarios]


@pytest.mark.parametrize("words", CASES)
def test_a_property_of_all_the_suites_calls_is_stated_and_kept(words):
    calls, holds = CASES[words]
    assert words in [assumption.words for assumption in assumptions_of(steps_of(calls)).all]
    for seed in range(3):
        inputs = generated(calls, seed)
        assert len(inputs) > 10 and not any(args in calls for args in inputs)
        assert [args for args in inputs if not holds(*args)] == []


def test_a_property_that_one_call_lacks_is_not_kept():
    inputs = generated([([1, 4, 9],), ([7, 2, 2],), ([],)], seed=0)
    assert any(a != sorted(a) for (a,) in inputs) and any(a.count(item) > 2 for (a,) in inputs for item in a)


@pytest.mark.parametrize(
    ("numbers", "kept"),
    [([1, 2, 6, 10001], [1, 2, 6]), ([0, 1, 1000], [0, 1, 1000]), ([1900, 2000, 2400], [1900, 2000, 2400])],
)
def test_a_number_that_dwarfs_the_others_is_no_model(numbers, kept):
    assert [step.args[0] for step in without_huge_numbers(steps_of(zip(numbers)))] == kept


def test_one_seed_gives_the_same_inputs():
    calls = [({"ann", "bo", "cy"}, {"ann": 3}), ({"di"}, {"bo": 1, "di": 9})]
    assert generated(calls, seed=1) == generated(calls, seed=1) != generated(calls, seed=2)
