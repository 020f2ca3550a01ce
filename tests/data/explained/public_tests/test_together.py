import unittest

import pytest
import work
from test_both import *  # noqa: F403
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
