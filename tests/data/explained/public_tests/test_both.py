"""These run across the bridge, and again in test_together.py."""

import unittest

import pytest
import work
from work import Bag


def model(number):
    return number + number


@pytest.fixture
def filled():
    bag = Bag()
    bag.add(1)
    return bag


def test_fixture(filled):
    filled.take()
    assert filled.size() == 0


def test_model():
    assert abs(work.double(5) - model(5)) < 1


def test_class_variable():
    earlier = Bag.made
    Bag()
    assert Bag.made == earlier + 1


def test_before_and_after():
    first = Bag()
    second = Bag(first)
    old = second.size()
    first.add(1)
    new = second.size()
    assert old == new


def test_table_of_cases():
    for first, second in [(4, work.double(2)), (6, work.double(3)), (2, work.double(1))]:
        assert first == second


def test_changed_by_the_test():
    rows = work.grid(2)
    rows[0][0] = 1
    assert rows == [[1, 0], [0, 0]]


def test_separate_objects():
    rows = work.grid(2)
    assert rows[0] is not rows[1]


class Attributes(unittest.TestCase):
    def setUp(self):
        self.given = [3, 1, 2]
        self.goal = [1, 2, 3]

    def test_in_place(self):
        work.tidy(self.given)
        self.assertEqual(self.goal, self.given)
