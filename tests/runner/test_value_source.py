"""A value that is written as Python comes out the same when that is run."""

import collections
import datetime
import decimal
import enum
import fractions
import pathlib

import pytest

from harness.runner.explain.listing import Listing
from harness.runner.explain.value_source import SourceWriter
from harness.runner.explain.value_text import describe_at_length
from harness.runner.recipe import Effect, LastLine, Recipe


class Node:
    def __init__(self, label, rest=None):
        self.label = label
        self.rest = rest


class Unusual:
    def __init__(self, size):
        self.cells = [0] * size


class Colour(enum.Enum):
    RED = 1


def chain(length):
    node = None
    for label in range(length):
        node = Node(label, node)
    return node


def written_and_run(value):
    writer = SourceWriter(lambda module: module == __name__)
    statement = writer.statement(f"outcome = {writer.write(value)}")
    everything = frozenset(range(len(writer.statements)))
    last_line = LastLine(statement=statement, effect=Effect.RETURNS, after=len(everything), related=everything)
    listing = Listing(Recipe(statements=writer.statements, last_lines=[]), last_line, everything)
    assert listing.is_complete
    namespace = {}
    exec(listing.program(), namespace)
    return namespace["outcome"]


@pytest.mark.parametrize(
    "value",
    [
        [(), (1,), set(), {2, 10}, frozenset({1}), {}, {"a": [None]}, b"\0", "\0'\"\n", -0.0, 1j, range(2, 9, 3)],
        [float("inf"), float("nan"), "a" * 500, list(range(50, 0, -2)), [7] * 99],
        [fractions.Fraction(1, 3), decimal.Decimal("1.10"), datetime.date(2027, 3, 1), pathlib.Path("a/b")],
        [collections.deque([1], 4), collections.defaultdict(list, a=[1]), collections.Counter("aab")],
        [collections.namedtuple("Pair", "x y")(1, 2), collections.OrderedDict(a=1), int, ValueError("no")],
        [Node("a", Node("b")), Unusual(2), Colour.RED],
    ],
)
def test_values_come_out_the_same(value):
    assert describe_at_length(written_and_run(value)) == describe_at_length(value)


def test_a_list_that_occurs_twice_stays_one_list():
    row = [0]
    first, second = written_and_run([row, row])
    assert first is second


def test_a_ring_stays_a_ring():
    ring = Node("a", Node("b"))
    ring.rest.rest = ring
    copy = written_and_run(ring)
    assert (copy.label, copy.rest.label) == ("a", "b")
    assert copy.rest.rest is copy


def test_a_chain_may_be_deeper_than_python_can_parse():
    node = written_and_run(chain(300))
    labels = []
    while node:
        labels.append(node.label)
        node = node.rest
    assert labels == list(range(299, -1, -1))
