"""Duplicate elimination: `remove_extras(lst)` takes any list of integers, on both readings.

The description allows other items too, but its example and the course's tests have only integers.
"""

import random

from benchmarks.real_faults.calls import Call
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs, draw_numbers

_STRATEGIES = """\
from hypothesis import strategies as st

remove_extras = st.tuples(st.lists(st.integers(-5, 10), max_size=10))
"""


def _draw_call(chance: random.Random) -> Call:
    return Call("remove_extras", (draw_numbers(chance),))


INPUTS = ValidInputs(_draw_call, _STRATEGIES)
