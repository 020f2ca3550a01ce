"""Top-K: `top_k(lst, k)` takes any list of integers, and a `k` from 0 to its length, on both readings.

The description says "a list of integers", so an empty list and negative items are valid although no test has them. The
reference raises if `k` is larger than the list.
"""

import random

from benchmarks.real_faults.calls import Call
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs, draw_numbers

_STRATEGIES = """\
from hypothesis import strategies as st

lists = st.lists(st.integers(-10, 10), max_size=10)
top_k = lists.flatmap(lambda lst: st.tuples(st.just(lst), st.integers(0, len(lst))))
"""


def _draw_call(chance: random.Random) -> Call:
    items = draw_numbers(chance)
    return Call("top_k", (items, chance.randint(0, len(items))))


INPUTS = ValidInputs(_draw_call, _STRATEGIES)
