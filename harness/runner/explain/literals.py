"""Writes plain values as Python, with long regular ones abbreviated."""

import math
from typing import Any

from harness.runner.explain.loop_folding import as_range
from harness.runner.explain.value_text import without_scratch_folders

_LONG_RUN = 20  # From this length, a list of evenly spaced numbers or a text of one character is abbreviated.
_LARGEST_DECIMAL = 10**4000  # Python refuses to write or read much longer ones.


def atom_source(value: Any) -> str:
    """The Python for None, a boolean, a number or a text."""
    if type(value) is float and not math.isfinite(value):
        return f"float('{value}')"
    if type(value) is int and abs(value) > _LARGEST_DECIMAL:
        return hex(value)
    if type(value) is str and len(value) > _LONG_RUN and len(set(value)) == 1:
        return f"({value[0]!r} * {len(value)})"
    if type(value) is str:
        return repr(without_scratch_folders(value)) if "harness-" in value else repr(value)
    return repr(value)


def abbreviated_list(items: list[Any]) -> str:
    """As in "list(range(1000))", or "" if the list is short or has no such pattern."""
    if len(items) < _LONG_RUN or any(type(item) is not int for item in items):
        return ""
    if len(set(items)) == 1:
        return f"([{atom_source(items[0])}] * {len(items)})"
    numbers = as_range(items)
    return f"list({numbers})" if numbers else ""
