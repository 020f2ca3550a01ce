"""The values that the suites pass to one function, sorted by where in its arguments they lie."""

import enum
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from harness.calls.steps import Step
from harness.calls.values import COLLECTIONS, parts_of

_LONGEST_ROW = 6
_NEVER_HUGE = 1000
_HUGE_FACTOR = 100  # Times the median.


class Inside(enum.Enum):
    """A part of a path that stands for each item, key or value of a container."""

    ITEM = "each item"
    KEY = "each key"
    VALUE = "each value"


# An argument's position or keyword, and then the way down into it. A number there is a position in a row.
Path = tuple[int | str | Inside, ...]


class Examples:
    """The suites' values at each path.

    Where they are all short tuples of one length, or sequences whose positions hold different types, they are rows:
    each position means something of its own, as in `("Ann", 19)`.
    """

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.at: dict[Path, list[Any]] = {}  # The different values.
        self.rows: set[Path] = set()
        for key in dict.fromkeys(key for step in steps for key in step.arguments):
            self._add((key,), [step.arguments[key] for step in steps if key in step.arguments])

    def _add(self, path: Path, values: list[Any]) -> None:
        values = list({repr(value): value for value in values}.values())
        self.at[path] = values
        if _are_rows(values):
            self.rows.add(path)
        parts: dict[Path, list[Any]] = {}
        for value in values:
            for part_path, part in self.parts(path, value):
                parts.setdefault(part_path, []).append(part)
        for part_path, part_values in parts.items():
            self._add(part_path, part_values)

    def parts(self, path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
        """What the value at this path holds directly."""
        if isinstance(value, dict):
            for key, item in value.items():
                yield (*path, Inside.KEY), key
                yield (*path, Inside.VALUE), item
        elif isinstance(value, COLLECTIONS):
            for position, item in enumerate(parts_of(value)):
                yield (*path, position if path in self.rows else Inside.ITEM), item

    def walk(self, step: Step) -> Iterator[tuple[Path, Any]]:
        """Every value in the step's arguments, at any depth."""
        waiting: list[tuple[Path, Any]] = [((key,), value) for key, value in step.arguments.items()]
        while waiting:
            path, value = waiting.pop()
            yield path, value
            waiting += self.parts(path, value)


def without_huge_numbers(steps: Sequence[Step]) -> list[Step]:
    """One function's calls, without those whose number dwarfs the others'. That tests speed, and is no model."""

    def magnitude(step: Step) -> Any:
        return max((abs(value) for value in step.arguments.values() if type(value) is int), default=0)

    limit = max(_NEVER_HUGE, _HUGE_FACTOR * statistics.median_low(map(magnitude, steps)))
    return [step for step in steps if magnitude(step) <= limit]


def _are_rows(values: list[Any]) -> bool:
    if not all(type(value) in (list, tuple) for value in values):
        return False
    lengths = {len(value) for value in values}
    if len(lengths) > 1 or not 1 < max(lengths) <= _LONGEST_ROW:
        return False
    are_short_tuples = max(lengths) <= 3 and all(type(value) is tuple for value in values)
    column_types = {frozenset(map(type, column)) for column in zip(*values, strict=True)}
    has_typed_columns = len(column_types) > 1 and all(len(types) == 1 for types in column_types)
    return are_short_tuples or has_typed_columns
