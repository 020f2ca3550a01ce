"""Sorting tuples: `sort_age(lst)` takes a list of (gender, age) pairs, on both readings.

The description says that no two people are of the same age.
"""

import random

from benchmarks.real_faults.calls import Call
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs, draw_length

_AGE_RANGES = (range(17, 36), range(1, 91))

_STRATEGIES = """\
from hypothesis import strategies as st

people = st.tuples(st.sampled_from(["M", "F"]), st.integers(1, 90))
sort_age = st.tuples(st.lists(people, max_size=8, unique_by=lambda person: person[1]))
"""


def _draw_call(chance: random.Random) -> Call:
    ages = chance.sample(chance.choice(_AGE_RANGES), draw_length(chance))
    people = [(chance.choice("MF"), age) for age in ages]
    return Call("sort_age", (people,))


INPUTS = ValidInputs(_draw_call, _STRATEGIES)
