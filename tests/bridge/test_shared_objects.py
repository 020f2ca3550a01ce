"""An object stays shared for just as long as something outside the table can still reach it."""

import numpy as np
import pytest

from harness.bridge.protocol.shared_objects import SharedObjects
from harness.bridge.protocol.value_types import contents


def circle():
    first = []
    first.append([first])
    return [first, first[0]]


def array_and_view():
    array = np.arange(4)
    return [array, array[1:]]


def two_views():
    array = np.arange(4)
    return [array[:1], array[1:]]


# What is shared, what of that something else holds, and the numbers of those that must stay shared.
CASES = [
    (circle, lambda objects: None, []),
    (circle, lambda objects: objects[1], [0, 1]),
    (array_and_view, lambda objects: None, []),
    (array_and_view, lambda objects: objects[0], [0]),
    (array_and_view, lambda objects: objects[1], [0, 1]),
    (array_and_view, lambda objects: objects[0][::2], [0]),
    (two_views, lambda objects: None, []),
    (two_views, lambda objects: objects[0].base, [0, 1]),
]


def table_of(make, hold):
    objects = make()
    table = SharedObjects()
    for value in objects:
        table.add(value).agreed = contents(value)
    return table, hold(objects)


@pytest.mark.parametrize(("make", "hold", "kept"), CASES)
def test_what_stays_shared_after_an_exchange(make, hold, kept):
    table, _held = table_of(make, hold)
    assert list(table.held_elsewhere()) == kept


@pytest.mark.parametrize(("make", "hold", "kept"), CASES)
def test_what_stays_shared_after_a_test(make, hold, kept):
    table, _held = table_of(make, hold)
    table.finish([(0, "0"), (1, "1")])
    table.forget_unused()
    assert [number for number in (0, 1) if table.knows(str(number))] == kept
