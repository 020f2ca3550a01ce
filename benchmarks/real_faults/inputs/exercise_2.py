"""Unique dates and months: each function takes a day or a month, and a tuple of (month, day) pairs of strings.

The description only names the functions, so the types come from the course's tests. Nothing forbids a pair that appears
twice, so it is valid. The stricter reading forbids it, since no test has one and the pairs are a set of candidates.
"""

import random

from benchmarks.real_faults.calls import Call
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs, draw_length

_MONTHS = ("January", "February", "March", "April", "May", "June", "July", "August", "December")
_DAYS = ("1", "2", "3", "5", "10", "11", "14", "15", "16", "17", "21", "28")

_STRATEGIES = """\
from hypothesis import strategies as st

months = st.sampled_from(["January", "February", "March", "May", "June"])
days = st.sampled_from(["1", "2", "3", "10", "15", "21"])
birthdays = st.lists(st.tuples(months, days), max_size=8).map(tuple)
unique_day = st.tuples(days, birthdays)
unique_month = st.tuples(months, birthdays)
contains_unique_day = st.tuples(months, birthdays)
"""


def _draw_call(chance: random.Random) -> Call:
    months = chance.sample(_MONTHS, chance.randint(2, 4))
    days = chance.sample(_DAYS, chance.randint(2, 5))
    birthdays = [(chance.choice(months), chance.choice(days)) for _ in range(draw_length(chance))]
    if chance.random() < 0.5:
        birthdays = list(dict.fromkeys(birthdays))
    function = chance.choice(("unique_day", "unique_month", "contains_unique_day"))
    choices = days if function == "unique_day" else months
    return Call(function, (chance.choice(choices), tuple(birthdays)))


def _has_no_repeat(call: Call) -> bool:
    _, birthdays = call.arguments
    return len(set(birthdays)) == len(birthdays)


INPUTS = ValidInputs(_draw_call, _STRATEGIES, _has_no_repeat)
