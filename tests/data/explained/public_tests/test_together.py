import unittest

import pytest
import work
from work import Bag, twice


def add_three(number):
    return number + 3


def test_helper_function():
    result = twice(add_three, 1)
    assert result == 7


@pytest.mark.parametrize("items", [["a", "b"]])
def test_parameter(items):
    assert len(work.shout(items)) == 2


def test_output(capsys):
    work.table()
    assert capsys.readouterr().out.splitlines()[21] == "22 times seven is 154"


def test_raises():
    assert work.inverse(0) is None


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


def test_endless_loop():
    assert work.digits(10) == 2


class Together(unittest.TestCase):
    def setUp(self):
        self.bag = Bag()
        self.bag.add(1)

    def test_lambda(self):
        self.assertEqual(twice(lambda number: number + 3, 1), 7)

    def test_expected_first(self):
        self.assertEqual(4, twice(lambda number: number * 2, 1))

    def test_set_up(self):
        self.assertEqual(self.bag.take(), 1)
        self.assertEqual(self.bag.size(), 0)

    def test_not_raised(self):
        with self.assertRaises(ValueError):
            work.root(-4)
