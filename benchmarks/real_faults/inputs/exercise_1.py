"""Sequential search: `search(x, seq)` takes an integer, and a list or tuple of integers in rising order.

The description is only a title, so the order and the types come from the course's tests. Nothing forbids a repeated
item, so it is valid. The stricter reading forbids it, since no test has one and `x` could then go in several places.
"""

import random

from benchmarks.real_faults.calls import Call
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs, draw_numbers

_STRATEGIES = """\
from hypothesis import strategies as st

numbers = st.integers(-20, 20)
rising = st.lists(numbers, max_size=8).map(sorted)
search = st.tuples(numbers, rising | rising.map(tuple))
"""


def _draw_call(chance: random.Random) -> Call:
    items = sorted(draw_numbers(chance))
    if chance.random() < 0.5:
        items = sorted(set(items))
    lowest = min(items, default=0)
    highest = max(items, default=0)
    x = chance.randint(lowest - 2, highest + 2)
    container = chance.choice((list, tuple))
    return Call("search", (x, container(items)))


def _has_no_repeat(call: Call) -> bool:
    _, items = call.arguments
    return len(set(items)) == len(items)


INPUTS = ValidInputs(_draw_call, _STRATEGIES, _has_no_repeat)
